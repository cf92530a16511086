//! Positions for admission: the ones that an author's own short matches never reach.

use super::engine::Engine;
use super::map::{Blueprint, Map, PLAYERS, SIDE};
use super::orders::Order;
use crate::{Boards, Dice, GameError, Observation, Sample, Seed, Setup, Trial};

/// Odd sides catch a network that halves the board, and 90x110 seats ten. 128x128 is the largest
/// board with unscaled limits.
const SIDES: [[usize; 2]; 5] =
    [[*SIDE.start(); 2], [45, 75], [90, 110], [128; 2], [*SIDE.end(); 2]];
const MATCH_TURNS: u32 = 40;

pub fn on(boards: Boards) -> Result<Trial, GameError> {
    let mut setup = Setup { turns: Some(MATCH_TURNS), ..Setup::new(2, Seed::from(0)) };
    let mut maps: Vec<Map> = match boards {
        Boards::Any => SIDES.into_iter().map(generate).collect::<Result<_, _>>()?,
        Boards::Sides(sides) => vec![generate(sides)?],
        Boards::Maps(texts) => {
            texts.iter().map(|text| Map::parse(text)).collect::<Result<_, _>>()?
        }
    };
    maps.sort_by_key(|map| (map.size.area(), map.size.rows, std::cmp::Reverse(map.players)));
    maps.dedup_by_key(|map| map.size);
    let (smallest, largest) = (&maps[0], &maps[maps.len() - 1]);
    if !matches!(boards, Boards::Any) {
        (setup.seats, setup.map) = (smallest.players, Some(smallest.to_source()));
    }
    let dice = &mut Seed::from(0).derive("trial", &[]).dice();
    let mut samples = Vec::from_iter(maps.iter().map(|map| opening(map, dice)));
    samples.insert(1, lone_ant(largest, dice));
    // Beside the ends, those that are hardest for their limits: the most seats, and no scaling yet.
    let unscaled = maps.iter().rfind(|map| map.size.area() <= 128 * 128);
    let fullest = maps.iter().max_by_key(|map| map.players);
    let is_hard =
        |map: &&Map| [Some(smallest), Some(largest), unscaled, fullest].contains(&Some(map));
    samples.extend(maps.iter().filter(is_hard).map(|map| late_game(map, dice)));
    Ok(Trial { samples, setup, rounds: super::DEFAULT_TURNS })
}

/// With as many seats as the sides allow.
fn generate([rows, cols]: [usize; 2]) -> Result<Map, GameError> {
    let with = |players| {
        Blueprint { rows: Some(rows), cols: Some(cols), ..Blueprint::for_players(players) }
            .generate(Seed::from(0))
    };
    PLAYERS.rev().find_map(|players| with(players).ok()).map_or_else(|| with(2), Ok)
}

fn opening(map: &Map, dice: &mut Dice) -> Sample {
    let mut engine = Engine::new(map, &map.listed_homes(), u32::MAX);
    for hill in &map.hills {
        engine.drop_food(map.size.step(hill.at, (2, 1)));
    }
    watch("the opening", engine, 1, 2, dice)
}

/// Every list but `mine` and `ids` is empty.
fn lone_ant(map: &Map, dice: &mut Dice) -> Sample {
    let mut homes = vec![Vec::new(); map.players];
    homes[0].push(map.hills[0].at);
    let mut engine = Engine::new(map, &homes, u32::MAX);
    engine.hills.clear();
    watch("a lone ant with no food, foe or hill in sight", engine, 500, 2, dice)
}

/// The colony is spread over two thirds of the board, and meets the others' ants at its edges. On
/// each turn some of its ants die and some are born.
fn late_game(map: &Map, dice: &mut Dice) -> Sample {
    let mut engine = Engine::new(map, &map.listed_homes(), u32::MAX);
    let is_free = |at: &_| !map.water.contains(*at) && !engine.ants.contains(*at);
    let mut land = Vec::from_iter(map.size.cells().filter(is_free));
    let ants = (land.len() / 10).min(if map.size.area() > 128 * 128 { 900 } else { 600 });
    let border = land.len() * 2 / 3;
    let (own, theirs) = land.split_at_mut(border);
    dice.shuffle(own);
    dice.shuffle(theirs);
    own[..ants].iter().for_each(|&at| engine.hatch(0, at));
    for (&at, seat) in theirs[..ants / 2].iter().zip((1..map.players).cycle()) {
        engine.hatch(seat, at);
    }
    own[ants..][..ants / 4].iter().for_each(|&at| _ = engine.drop_food(at));
    engine.colonies[0].hive = ants;
    engine.settle();
    watch(&format!("a late game with about {ants} ants"), engine, 900, 3, dice)
}

/// Seat 0's views while its ants move at random.
fn watch(what: &str, mut engine: Engine, round: u32, turns: usize, dice: &mut Dice) -> Sample {
    let mut views = Vec::new();
    while views.len() < turns && engine.is_alive(0) {
        let mut view = Observation::default();
        engine.observe(0, &mut view);
        let orders = Vec::from_iter(view.ids.iter().map(|_| Order::ALL[dice.below(5)]));
        engine.command(0, &orders);
        engine.advance(|_| ());
        views.push(view);
    }
    Sample { name: format!("{what} on {}x{}", engine.size.rows, engine.size.cols), round, views }
}
