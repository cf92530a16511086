//! One match to play, here or on a worker. It needs no database.

use super::ledger::{Ledger, Played};
use super::stable::Stable;
use crate::store::Shelf;
use crate::{Error, Result};
use agon_games::Setup;
use agon_runtime::batch::Halt;
use agon_runtime::replay::{Entrant, Playback};
use agon_runtime::{Match, Pace, Replay, Terms, play};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Instant;

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    /// Its [id](agon_games::Rules::id).
    pub game: String,
    /// Without its map.
    pub setup: Setup,
    /// The map's hash.
    pub map: Option<String>,
    pub seats: Vec<Chair>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chair {
    /// Its hash.
    pub bundle: String,
    pub entrant: Entrant,
    pub terms: Terms,
}

impl Job {
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.seats.iter().map(|seat| &seat.bundle).chain(&self.map)
    }

    pub fn open(&self, shelf: &dyn Shelf) -> Result<Match> {
        let setup = Setup {
            map: self.map.as_ref().map(|hash| shelf.text(hash)).transpose()?,
            ..self.setup.clone()
        };
        let first = self.seats.first().ok_or_else(|| Error::host("a job has no seats"))?;
        let entrants = self.seats.iter().map(|seat| seat.entrant.clone()).collect();
        let mut referee = Match::new(shelf.game(&self.game)?, &setup, &first.terms, entrants)?;
        self.seats
            .iter()
            .enumerate()
            .for_each(|(number, seat)| referee.set_terms(number, &seat.terms));
        Ok(referee)
    }

    pub fn play(&self, stable: &Stable, halt: &Halt) -> Result<Played> {
        let agents: Vec<_> =
            self.seats.iter().map(|seat| stable.load(&seat.bundle)).collect::<Result<_>>()?;
        let (start, rules, mut ledger) =
            (Instant::now(), stable.shelf.game(&self.game)?.rules(), Ledger::new(agents.len()));
        let replay =
            play(stable.sandbox, self.open(stable.shelf)?, &agents, Pace::InTurn, |called| {
                ledger.note(&called, &rules);
                halt.check(called)
            })?;
        Ok(ledger.close(replay, start.elapsed().as_secs_f64()))
    }

    /// Takes another's word for the orders alone: the terms must be this job's, and the result must
    /// follow by the rules.
    pub fn verify(&self, shelf: &dyn Shelf, bytes: Vec<u8>, ledger: Ledger) -> Result<Played> {
        let (replay, referee) =
            (Replay::from_bytes(&bytes, Path::new("its replay"))?, self.open(shelf)?);
        if replay.header != *referee.header() || !ledger.is_sound(self.seats.len()) {
            return Err(Error::host("it is not of the match that was asked for"));
        }
        Playback::from_opening(&replay, referee).finish()?;
        Ok(Played { replay, bytes, ledger })
    }
}
