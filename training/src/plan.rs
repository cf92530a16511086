//! What every match of a batch has in common.

use crate::{Error, Result};
use agon_games::{Game, Seed, Setup};
use agon_runtime::{Agent, Match, Problem, Sandbox, Terms};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Plan<'a> {
    pub sandbox: &'a Sandbox,
    pub game: &'a dyn Game,
    /// Its adapters serve each of the trainer's seats.
    pub trainee: Arc<Agent>,
    /// As `agon match` takes its agents. `None` is the trainer.
    pub players: Vec<Option<Arc<Agent>>>,
    pub boards: Boards,
    pub turns: Option<u32>,
    pub options: BTreeMap<String, String>,
    pub terms: Terms,
    /// A fault of the trainer's is an error, and not a fallback.
    pub strict: bool,
    /// A match that ends is followed by another.
    pub restarts: bool,
}

pub enum Boards {
    /// A new one for each match, all of one size: the manifest's if it fixes one.
    Alike,
    Sides([usize; 2]),
    /// Those of `agon match`, whose sizes vary.
    Any,
    /// The seed picks one of these: a name for messages, and a map's text.
    Maps(Vec<(String, String)>),
}

/// A match that has just begun.
pub(crate) struct Opening {
    pub referee: Match,
    /// By seat.
    pub agents: Vec<Arc<Agent>>,
    /// The trainer's, in the order of the players.
    pub seats: Vec<usize>,
}

impl Plan<'_> {
    /// How many seats of each match are the trainer's.
    pub fn rows_each(&self) -> usize {
        self.players.iter().filter(|player| player.is_none()).count()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.rows_each() == 0 {
            return Err(Error::Usage(
                "the opponents take every seat; leave one for the trainer".to_owned(),
            ));
        }
        for agent in self.players.iter().flatten().chain([&self.trainee]) {
            agent.check_game(self.game.rules().name)?;
            if agent.llm().is_some() {
                let help = "play it with `agon match --llms FILE`, and learn from the replays";
                let cause = "it needs a language model, and a batch grants none";
                return Err(Problem::new(agent.name(), cause, help).into());
            }
        }
        let Boards::Maps(maps) = &self.boards else { return self.open(Seed::from(0)).map(drop) };
        if maps.is_empty() {
            return Err(Error::Usage("the list of maps is empty; give one or more".to_owned()));
        }
        maps.iter().try_for_each(|(name, map)| {
            let setup = Setup { map: Some(map.clone()), ..self.setup(Seed::from(0)) };
            self.seat(&setup).map(drop).map_err(|why| Error::Usage(format!("{name}: {why}")))
        })
    }

    pub(crate) fn open(&self, seed: Seed) -> Result<Opening> {
        let setup = self.setup(seed);
        let map = match &self.boards {
            Boards::Any => None,
            Boards::Alike => {
                let fixed = self.trainee.manifest.fixed_sides().map(|(_, sides)| sides);
                self.game.board(&setup, fixed)?
            }
            Boards::Sides(sides) => {
                Some(self.game.board(&setup, Some(*sides))?.ok_or_else(|| {
                    let game = self.game.rules().name;
                    Error::Usage(format!("the boards of {game} have one size; leave it out"))
                })?)
            }
            Boards::Maps(maps) => {
                Some(maps[seed.derive("maps", &[]).dice().below(maps.len())].1.clone())
            }
        };
        self.seat(&Setup { map, ..setup })
    }

    fn setup(&self, seed: Seed) -> Setup {
        let (turns, options) = (self.turns, self.options.clone());
        Setup { turns, options, ..Setup::new(self.players.len(), seed) }
    }

    fn seat(&self, setup: &Setup) -> Result<Opening> {
        let mut by_seat = Vec::from_iter(0..self.players.len());
        self.game.rules().seat(&mut by_seat, setup.seed);
        let agent =
            |&player: &usize| self.players[player].as_ref().unwrap_or(&self.trainee).clone();
        let agents = Vec::from_iter(by_seat.iter().map(agent));
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        let mut seats = Vec::from_iter(0..by_seat.len());
        seats.retain(|&seat| self.players[by_seat[seat]].is_none());
        seats.sort_by_key(|&seat| by_seat[seat]);
        Ok(Opening { referee: Match::new(self.game, setup, &self.terms, entrants)?, agents, seats })
    }
}
