//! One match to play. Playing needs no database.

use super::ledger::{Ledger, Played};
use super::stable::Stable;
use crate::Result;
use agon_games::{Game, Setup};
use agon_runtime::batch::Halt;
use agon_runtime::{Match, Pace, Terms, play};
use std::time::Instant;

pub struct Job {
    pub setup: Setup,
    /// Each seat's bundle and terms.
    pub seats: Vec<(String, Terms)>,
}

impl Job {
    pub fn play(&self, game: &dyn Game, stable: &Stable, halt: &Halt) -> Result<Played> {
        let agents: Vec<_> =
            self.seats.iter().map(|(bundle, _)| stable.load(bundle)).collect::<Result<_>>()?;
        let (start, rules) = (Instant::now(), game.rules());
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        let mut referee = Match::new(game, &self.setup, &self.seats[0].1, entrants)?;
        self.seats.iter().enumerate().for_each(|(seat, (_, terms))| referee.set_terms(seat, terms));

        let mut ledger = Ledger::new(agents.len());
        let replay = play(stable.sandbox, referee, &agents, Pace::InTurn, |called| {
            ledger.note(&called, &rules);
            halt.check(called)
        })?;
        Ok(ledger.close(replay, start.elapsed().as_secs_f64()))
    }
}
