//! What a match needs from a game.
//!
//! Only plain data crosses these traits and every call that does work can fail, so a game can
//! live in a sandbox of its own.

use crate::{Dice, Seed};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A game's rules, with no match under way.
pub trait Game: Send + Sync {
    fn rules(&self) -> Rules<'_>;

    /// The opening position. The same setup and public names always give the same play.
    fn seat(&self, setup: &Setup, names: &[String]) -> Result<Box<dyn Play>, GameError>;

    /// The same with seats that are named by their numbers.
    fn start(&self, setup: &Setup) -> Result<Box<dyn Play>, GameError> {
        self.seat(setup, &Vec::from_iter((0..setup.seats).map(|seat| format!("seat {seat}"))))
    }

    /// Reads an observation that was saved, so that its turn can be run alone.
    fn read_observation(&self, json: String) -> Result<Observation, GameError>;

    /// What an author needs to know.
    fn manual(&self) -> Manual;

    /// What admission tries an agent on. An error if the game has no such boards.
    fn trial(&self, boards: Boards, options: &Options) -> Result<Trial, GameError>;

    /// Checks orders as far as that observation alone allows.
    fn check_alone(
        &self,
        view: &Observation,
        orders: &str,
    ) -> Result<Result<(), Rejection>, GameError>;

    /// The JSON orders that [`Play::submit`] made a record of.
    fn orders_in(&self, record: &str) -> Result<String, GameError> {
        Ok(crate::record::play(record).to_owned())
    }

    /// Where orders are an array with one move for each piece: each move's JSON, in a policy's order.
    fn moves(&self) -> &[&str] {
        &[]
    }

    /// The names of a [`Tally`]'s events.
    fn events(&self) -> &[&str] {
        &[]
    }

    /// A map with these sides, or else with the same ones for every seed. `None` if it takes no map.
    fn board(&self, _: &Setup, _sides: Option<[usize; 2]>) -> Result<Option<String>, GameError> {
        Ok(None)
    }

    /// How many seats a map is for. Only the game can read it, so it is asked with each number.
    fn seats_on(&self, map: &str) -> Result<usize, GameError> {
        let mut refusal = None;
        for seats in self.rules().seats {
            match self.start(&Setup { map: Some(map.to_owned()), ..Setup::new(seats, 0.into()) }) {
                Ok(_) => return Ok(seats),
                Err(failure @ GameError::Failed(_)) => return Err(failure),
                Err(why) => _ = refusal.get_or_insert(why),
            }
        }
        Err(refusal.expect("a game has some number of seats"))
    }
}

/// One match's position. Seats that are to move answer in any order; then the game advances.
pub trait Play: Send {
    /// The setup with its defaults filled in, as a replay stores it.
    fn setup(&self) -> Setup;

    /// The board's size, which scales a class's limits.
    fn cells(&self) -> usize;

    /// Whether `seat` is asked for orders this turn.
    fn to_move(&self, seat: usize) -> bool;

    /// Overwrites `view` with what `seat` knows. Other seats' orders for this turn never show.
    fn observe(&mut self, seat: usize, view: &mut Observation) -> Result<(), GameError>;

    /// Checks an agent's JSON orders. Legal ones are kept for this turn and returned as a
    /// [record](crate::record).
    fn submit(&mut self, seat: usize, orders: &str) -> Result<Result<&str, Rejection>, GameError>;

    /// Keeps orders that [`Play::submit`] once returned. They come from a file, so they are checked.
    fn resubmit(&mut self, seat: usize, record: &str) -> Result<(), GameError>;

    /// Forgets the orders that a seat has given this turn.
    fn withdraw(&mut self, seat: usize) -> Result<(), GameError>;

    /// Legal JSON orders for a seat that is to move, by chance.
    fn random_orders(&mut self, seat: usize, dice: &mut Dice) -> Result<String, GameError>;

    /// Resolves the turn. A seat that is to move and has no orders plays the game's fallback.
    fn advance(&mut self) -> Result<(), GameError>;

    fn tally(&self, seat: usize) -> Result<Tally, GameError>;

    /// The result, once the game is over.
    fn outcome(&self) -> Option<Outcome>;

    /// The referee's view, as one JSON object. `calls` are those of the round that led to it.
    fn state(&mut self, calls: Vec<Provenance>) -> Result<String, GameError>;

    /// The position as JSON shapes, as one seat or the referee knows it. `None` for a game that has
    /// a viewer of its own.
    fn picture(&mut self, _seat: Option<usize>) -> Result<Option<String>, GameError> {
        Ok(None)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Manual {
    /// In Markdown. `None` for a game whose rules are in the specification.
    pub text: Option<String>,
    pub observation_schema: serde_json::Value,
    pub orders_schema: serde_json::Value,
}

/// Where one seat's orders came from: its `seat`, `source`, `label`, `fuel` and so on.
pub type Provenance = serde_json::Map<String, serde_json::Value>;

/// The facts that a match needs before play.
#[derive(Clone, Debug)]
pub struct Rules<'a> {
    pub name: &'a str,
    /// The hash of an organizer's own game. `None` for one that is built in.
    pub component: Option<&'a str>,
    /// Rises whenever the same setup and orders would play out differently.
    pub version: u32,
    pub seats: RangeInclusive<usize>,
    /// Further calls in the same turn for a seat whose answer was unreadable or illegal.
    pub repairs: u32,
    /// The fallback that forfeits a seat, or `None` if no number of them does.
    pub strikes: Option<u32>,
    /// Whether the seed decides who gets which seat.
    pub shuffles_seats: bool,
    /// In a round, all seats answer at once. The game calls that 1 turn, or gives each its own.
    pub turns_per_round: u32,
    /// The keys that [`Setup::options`] may have.
    pub options: &'a [&'a str],
}

impl<'a> Rules<'a> {
    /// Tells it from every other game.
    pub fn id(&self) -> &'a str {
        self.component.unwrap_or(self.name)
    }

    /// Puts entrants in the order of their seats.
    pub fn seat<T>(&self, entrants: &mut [T], seed: Seed) {
        if self.shuffles_seats {
            seed.derive("seats", &[]).dice().shuffle(entrants);
        }
    }

    /// Rounds and turns count from 1.
    pub fn turn_of(&self, round: u32, seat: usize) -> u32 {
        (round - 1) * self.turns_per_round + seat as u32 % self.turns_per_round + 1
    }

    /// What its players call a round.
    pub fn round_name(&self) -> &'static str {
        if self.turns_per_round == 1 { "turn" } else { "round" }
    }

    pub fn round_of(&self, turn: u32) -> u32 {
        turn.div_ceil(self.turns_per_round)
    }
}

/// Everything that decides the opening position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub seats: usize,
    pub seed: Seed,
    /// The turn limit, or `None` for the game's own.
    pub turns: Option<u32>,
    /// A map file's text, or `None` for a board made from the seed.
    pub map: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: Options,
}

/// A game's own settings.
pub type Options = BTreeMap<String, String>;

impl Setup {
    /// With the game's defaults.
    pub fn new(seats: usize, seed: Seed) -> Setup {
        Setup { seats, seed, turns: None, map: None, options: BTreeMap::new() }
    }
}

/// What one seat is shown on one turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// One JSON object, on one line.
    pub json: String,
    /// The board's size, which scales the memory cap.
    pub cells: usize,
    /// The seat's own pieces, in the order of their `ant_memory` rows.
    pub ids: Vec<u32>,
}

/// The boards that an agent is to play on.
#[derive(Clone, Copy, Debug)]
pub enum Boards<'a> {
    /// Any that the rules allow.
    Any,
    /// Any with these rows and columns.
    Sides([usize; 2]),
    /// These map files' texts, of which there is at least one.
    Maps(&'a [String]),
}

/// Positions that bring out an agent's faults, and a short match.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The cheapest first.
    pub samples: Vec<Sample>,
    pub setup: Setup,
    /// How long a real match may be.
    pub rounds: u32,
}

/// One seat's views of a few turns in a row.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Such as `a late game on 128x128`.
    pub name: String,
    /// That of the first view.
    pub round: u32,
    pub views: Vec<Observation>,
}

/// How one seat stands, for a trainer's rewards. No agent sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub score: i64,
    /// How often each of [`Game::events`] has happened so far.
    pub events: Vec<i64>,
    /// It will never move again, though the game may go on.
    pub is_out: bool,
}

/// How a game ended, by seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub end: String,
    pub scores: Vec<i64>,
    pub ranks: Vec<usize>,
    /// Whatever else a summary should say.
    pub details: serde_json::Map<String, serde_json::Value>,
}

/// Why orders are illegal: one sentence for each fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejection(pub Vec<String>);

/// A failure that is no seat's fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GameError {
    #[error("{}{problem}", .line.map_or(String::new(), |line| format!("line {line}: ")))]
    Map { line: Option<usize>, problem: String },
    /// A setup, script, observation or recorded order that the game cannot use.
    #[error("{0}")]
    Input(String),
    /// A game's own code broke, which voids the match.
    #[error("{0}")]
    Failed(String),
}

impl GameError {
    pub fn not_an_observation(game: &str, why: impl std::fmt::Display) -> GameError {
        GameError::Input(format!(
            "this is no {game} observation: {why}; `agon inspect REPLAY --seat N` prints real ones"
        ))
    }
}

/// For each key, one more than the number of strictly greater keys. Ties stay ties.
pub fn rank_by<K: PartialOrd>(keys: &[K]) -> Vec<usize> {
    let rank = |key| 1 + keys.iter().filter(|other| *other > key).count();
    keys.iter().map(rank).collect()
}
