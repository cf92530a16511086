//! Ants: colonies on a wrapping grid gather food, fight and raze hills, under fog.

mod ending;
mod engine;
mod food;
mod grid;
pub mod map;
mod observe;
mod orders;
mod ranges;
mod schemas;
pub mod script;
mod trial;

pub use engine::{Ant, Engine, State};
pub use grid::{Bits, Cell, Size};
pub use orders::Order;

use crate::{
    Boards, Dice, Game, GameError, Manual, Observation, Options, Outcome, Play, Provenance,
    Rejection, Rules, Setup, Trial,
};
use food::Supply;
use map::{Blueprint, Map};
use serde::Deserialize;

const DEFAULT_TURNS: u32 = 1000;
/// Also keeps ids below 2^24, where they are exact as `f32`.
const MAX_TURNS: u32 = 100_000;

pub struct Ants;

impl Game for Ants {
    fn rules(&self) -> Rules<'_> {
        Rules {
            name: "ants",
            component: None,
            version: 1,
            seats: map::PLAYERS,
            repairs: 0,
            strikes: Some(5),
            shuffles_seats: false,
            turns_per_round: 1,
            options: &[],
        }
    }

    fn seat(&self, setup: &Setup, _: &[String]) -> Result<Box<dyn Play>, GameError> {
        let map = match &setup.map {
            Some(text) => Map::parse(text)?,
            None => Blueprint::for_players(setup.seats).generate(setup.seed)?,
        };
        let symmetry = map.symmetry()?;
        if map.players != setup.seats {
            let (players, seats) = (map.players, setup.seats);
            return Err(map::problem(format!(
                "the map is for {players} players, not {seats}; give {players} agents or choose another map"
            )));
        }
        let mut engine = Engine::new(&map, symmetry.homes(), turn_limit(setup.turns)?);
        let dice = setup.seed.derive("food", &[]).dice();
        let supply = Supply::open(&map, &symmetry, dice, &mut engine);
        let setup =
            Setup { turns: Some(engine.max_turns), map: Some(map.to_source()), ..setup.clone() };
        Ok(Box::new(AntsPlay { setup, engine, supply, orders: Vec::new(), record: String::new() }))
    }

    fn read_observation(&self, json: String) -> Result<Observation, GameError> {
        #[derive(Deserialize)]
        struct Saved {
            size: (u16, u16),
            mine: Vec<(u8, u8)>,
            ids: Option<Vec<u32>>,
        }
        let unusable = |why: String| GameError::not_an_observation("Ants", why);
        let Saved { size, mine, ids } =
            serde_json::from_str(&json).map_err(|error| unusable(error.to_string()))?;
        let ids = ids.unwrap_or_else(|| (0..mine.len() as u32).collect());
        if ids.len() != mine.len() {
            return Err(unusable(format!(
                "it has {} `ids` for {} ants in `mine`",
                ids.len(),
                mine.len()
            )));
        }
        let (rows, cols) = (usize::from(size.0), usize::from(size.1));
        if rows.max(cols) > *map::SIDE.end() {
            return Err(unusable(format!("no side of a board exceeds {}", map::SIDE.end())));
        }
        Ok(Observation { json, cells: rows * cols, ids })
    }

    fn manual(&self) -> Manual {
        schemas::manual()
    }

    fn trial(&self, boards: Boards, _: &Options) -> Result<Trial, GameError> {
        trial::on(boards)
    }

    fn check_alone(
        &self,
        view: &Observation,
        orders: &str,
    ) -> Result<Result<(), Rejection>, GameError> {
        Ok(orders::read(orders, view.ids.len(), &mut Vec::new()))
    }

    fn orders_in(&self, record: &str) -> Result<String, GameError> {
        Ok(serde_json::json!(Vec::from_iter(record.chars())).to_string())
    }

    fn moves(&self) -> &[&str] {
        &[r#""N""#, r#""E""#, r#""S""#, r#""W""#, r#""-""#]
    }

    fn events(&self) -> &[&str] {
        &["food", "births", "deaths", "kills", "hills_razed", "hills_lost"]
    }

    fn board(&self, setup: &Setup, sides: Option<[usize; 2]>) -> Result<Option<String>, GameError> {
        let usual = [64, 96].map(|side: usize| side - side % setup.seats.max(1));
        let [rows, cols] = sides.unwrap_or(usual).map(Some);
        let blueprint = Blueprint { rows, cols, ..Blueprint::for_players(setup.seats) };
        Ok(Some(blueprint.generate(setup.seed)?.to_source()))
    }

    fn seats_on(&self, map: &str) -> Result<usize, GameError> {
        let map = Map::parse(map)?;
        map.symmetry().map(|_| map.players)
    }
}

fn turn_limit(turns: Option<u32>) -> Result<u32, GameError> {
    match turns.unwrap_or(DEFAULT_TURNS) {
        turns @ 1..=MAX_TURNS => Ok(turns),
        turns => Err(GameError::Input(format!(
            "a game of Ants cannot last {turns} turns; choose from 1 to {MAX_TURNS}"
        ))),
    }
}

struct AntsPlay {
    setup: Setup,
    engine: Engine,
    supply: Supply,
    orders: Vec<Order>,
    record: String,
}

impl Play for AntsPlay {
    fn setup(&self) -> Setup {
        self.setup.clone()
    }

    fn cells(&self) -> usize {
        self.engine.size.area()
    }

    fn to_move(&self, seat: usize) -> bool {
        self.engine.is_alive(seat)
    }

    fn observe(&mut self, seat: usize, view: &mut Observation) -> Result<(), GameError> {
        self.engine.observe(seat, view);
        Ok(())
    }

    fn submit(&mut self, seat: usize, orders: &str) -> Result<Result<&str, Rejection>, GameError> {
        let read = orders::read(orders, self.engine.ants(seat).len(), &mut self.orders);
        Ok(read.map(|()| {
            self.engine.command(seat, &self.orders);
            self.record.clear();
            self.record.extend(self.orders.iter().map(|order| order.letter()));
            self.record.as_str()
        }))
    }

    fn resubmit(&mut self, seat: usize, record: &str) -> Result<(), GameError> {
        let ants = self.engine.ants(seat).len();
        self.orders.clear();
        self.orders.extend(record.bytes().map_while(Order::from_letter));
        if record.len() != ants || self.orders.len() != ants {
            return Err(GameError::Input(format!(
                "its orders are not one move for each of its {ants} ants"
            )));
        }
        self.engine.command(seat, &self.orders);
        Ok(())
    }

    fn withdraw(&mut self, seat: usize) -> Result<(), GameError> {
        self.engine.command(seat, &[]);
        Ok(())
    }

    fn random_orders(&mut self, seat: usize, dice: &mut Dice) -> Result<String, GameError> {
        let moves = self.engine.ants(seat).iter().map(|_| Ants.moves()[dice.below(5)]);
        Ok(format!("[{}]", Vec::from_iter(moves).join(",")))
    }

    fn advance(&mut self) -> Result<(), GameError> {
        self.engine.advance(|engine| self.supply.feed(engine));
        Ok(())
    }

    fn tally(&self, seat: usize) -> Result<crate::Tally, GameError> {
        Ok(self.engine.tally(seat))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.engine.outcome()
    }

    fn state(&mut self, calls: Vec<Provenance>) -> Result<String, GameError> {
        #[derive(serde::Serialize)]
        struct Line {
            turn: u32,
            calls: Vec<Provenance>,
            #[serde(flatten)]
            state: State,
        }
        let line = Line { turn: self.engine.turn(), calls, state: self.engine.state() };
        Ok(serde_json::to_string(&line).expect("a state is plain data"))
    }
}
