//! What a seat's bytes must not depend on.

use crate::plain::{brawl, rain};
use crate::{crowded_map, seeded, text_map};
use agon_games::ants::map::Map;
use agon_games::ants::{Ants, Bits, Cell, Engine, Order};
use agon_games::{Game, Observation, Seed, Setup};
use proptest::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Every observation of a game, by seat. Orders depend on the observation alone.
fn views(map: &Map, seed: u64) -> Vec<Vec<String>> {
    let setup = Setup {
        options: Default::default(),
        seats: map.players,
        seed: seed.into(),
        turns: Some(120),
        map: Some(map.to_source()),
    };
    let mut play = Ants.start(&setup).unwrap();
    let (mut seen, mut view) = (vec![Vec::new(); map.players], Observation::default());
    while play.outcome().is_none() {
        for (seat, seen) in seen.iter_mut().enumerate() {
            if play.to_move(seat) {
                play.observe(seat, &mut view).unwrap();
                let mut dice = Seed(Sha256::digest(&view.json).into())
                    .derive("turn", &[seen.len() as u32])
                    .dice();
                let orders: Vec<_> =
                    view.ids.iter().map(|_| Order::ALL[dice.below(4)].letter()).collect();
                play.submit(seat, &json!(orders).to_string()).unwrap().unwrap();
                seen.push(view.json.clone());
            }
        }
        play.advance().unwrap();
    }
    seen
}

fn assert_renumbering_is_invisible(map: &Map, new_number: &[usize], seed: u64) {
    let mut renumbered = map.clone();
    renumbered.hills.iter_mut().for_each(|hill| hill.owner = new_number[hill.owner]);
    if map.shift.is_some() {
        renumbered
            .hills
            .chunks_mut(map.players)
            .for_each(|round| round.sort_by_key(|hill| hill.owner));
    }
    let (before, after) = (views(map, seed), views(&renumbered, seed));
    for (seat, &new_seat) in new_number.iter().enumerate() {
        assert_eq!(before[seat], after[new_seat], "seat {seat}, renumbered as {new_number:?}");
    }
}

fn sight(view: &Observation, map: &Map) -> Bits {
    let view: Value = serde_json::from_str(&view.json).unwrap();
    let runs: Vec<usize> = serde_json::from_value(view["vis"]["rle"].clone()).unwrap();
    let flags = runs.chunks(2).flat_map(|run| std::iter::repeat_n(run[0] == 1, run[1]));
    Bits::from_cells(map.size, map.size.cells().zip(flags).filter(|cell| cell.1).map(|cell| cell.0))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn renumbering_the_seats_changes_no_byte(
        new_number in (2..7_usize).prop_flat_map(|players| Just(Vec::from_iter(0..players)).prop_shuffle()),
        seed in 0..10_000_u64,
    ) {
        let map = crowded_map(new_number.len(), seed);
        assert_renumbering_is_invisible(&map, &new_number, seed);
        assert_renumbering_is_invisible(&Map::parse(&map.to_text()).unwrap(), &new_number, seed);
    }

    /// Open land has many symmetries, so the choice among them is tested too.
    #[test]
    fn renumbering_a_mirrored_board_changes_no_byte(new_number in Just(vec![0, 1, 2, 3]).prop_shuffle(), row in 2..8_usize, col in 2..6_usize) {
        let corners = [(row, col, '0'), (row, 23 - col, '1'), (23 - row, col, '2'), (23 - row, 23 - col, '3')];
        let inner = corners.map(|(row, at, owner)| (row, if at == col { at + 3 } else { at - 3 }, owner));
        let map = Map::parse(&text_map(24, 24, 4, &[corners, inner].concat())).unwrap();
        assert_renumbering_is_invisible(&map, &new_number, 5);
    }

    /// A twin game differs in water, food, an enemy ant and an enemy's hive, all out of sight.
    #[test]
    fn changing_what_is_hidden_changes_no_byte(seed in 0..10_000_u64) {
        let map = agon_games::ants::map::Blueprint::for_players(2).generate(seed.into()).unwrap();
        let turns = 6;
        let (homes, mut dice) = (map.listed_homes(), Seed::from(seed).dice());
        let far = |at: Cell, reach: usize| homes[0].iter().all(|&home| map.size.distance2(home, at) > reach * reach);
        let hidden = |at: Cell| far(at, 10 + turns);
        prop_assume!(homes[1].iter().all(|&home| far(home, 10 + 2 * turns)));
        let mut twin_map = map.clone();
        for at in map.size.cells().filter(|&at| hidden(at) && !homes[1].contains(&at) && dice.below(9) == 0) {
            twin_map.water.insert(at);
        }
        let mut games = [&map, &twin_map].map(|map| Engine::new(map, &homes, 1000));
        let mut views = [Observation::default(), Observation::default()];
        for _ in 0..turns {
            let (own_orders, food) = (brawl(&map, &games[0], 0, &mut dice), rain(&map, &mut dice));
            for (game, view) in games.iter_mut().zip(&mut views) {
                game.command(0, &own_orders);
                game.command(1, &brawl(&map, game, 1, &mut dice));
                let own_rain = rain(&map, &mut dice).into_iter().filter(|&at| hidden(at));
                game.advance(|game| food.iter().copied().chain(own_rain).for_each(|at| _ = game.drop_food(at)));
                game.observe(0, view);
            }
            prop_assert!(sight(&views[0], &map).cells().into_iter().all(|at| !hidden(at)));
            prop_assert_eq!(&views[0], &views[1]);
        }
        prop_assert_ne!(games[0].state(), games[1].state());
    }
}

#[test]
fn opening_ids_follow_the_images_of_the_first_seats_hills() {
    // The lake rules out every symmetry but the left-right mirror.
    let symbols = [(2, 2, '1'), (2, 5, '1'), (2, 14, '0'), (2, 17, '0'), (9, 1, '%'), (9, 18, '%')];
    let map = Map::parse(&text_map(16, 20, 2, &symbols)).unwrap();
    let first = |seat: usize| serde_json::from_str::<Value>(&views(&map, 1)[seat][0]).unwrap();
    assert_eq!((&first(1)["mine"], &first(1)["ids"]), (&json!([[2, 2], [2, 5]]), &json!([0, 1])));
    assert_eq!((&first(0)["mine"], &first(0)["ids"]), (&json!([[2, 14], [2, 17]]), &json!([1, 0])));
}
