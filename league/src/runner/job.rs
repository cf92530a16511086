//! One match to play, and what came of it. Playing needs no database.

use super::stable::Stable;
use crate::Result;
use agon_games::{Game, Setup};
use agon_runtime::batch::Halt;
use agon_runtime::{Match, Pace, Replay, Terms, play};
use std::time::Instant;

/// For each seat. Past it, only faults are kept, and past twice that nothing is.
const MAX_LOG: usize = 128 << 10;

pub struct Job {
    pub setup: Setup,
    /// Each seat's bundle and terms.
    pub seats: Vec<(String, Terms)>,
}

pub struct Played {
    pub replay: Replay,
    /// The replay's file.
    pub bytes: Vec<u8>,
    /// By seat: its own CPU time, and an even share of the rest.
    pub seconds: Vec<f64>,
    /// By seat.
    pub logs: Vec<String>,
}

impl Job {
    pub fn play(&self, game: &dyn Game, stable: &Stable, halt: &Halt) -> Result<Played> {
        let agents: Vec<_> =
            self.seats.iter().map(|(bundle, _)| stable.load(bundle)).collect::<Result<_>>()?;
        let (start, rules) = (Instant::now(), game.rules());
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        let mut referee = Match::new(game, &self.setup, &self.seats[0].1, entrants)?;
        self.seats.iter().enumerate().for_each(|(seat, (_, terms))| referee.set_terms(seat, terms));

        let (mut seconds, mut logs) = (vec![0.0; agents.len()], vec![String::new(); agents.len()]);
        let replay = play(stable.sandbox, referee, &agents, Pace::InTurn, |called| {
            seconds[called.seat] += called.call.usage.cpu.as_secs_f64();
            let log = &mut logs[called.seat];
            let room = MAX_LOG.saturating_sub(log.len());
            let printed = &called.call.log[..called.call.log.floor_char_boundary(room)];
            if !printed.is_empty() || called.fault.is_some() && log.len() < 2 * MAX_LOG {
                *log += &called.log_line(&rules, printed);
            }
            halt.check(called)
        })?;
        let (bytes, own) = (replay.to_bytes(), seconds.iter().sum::<f64>());
        // On a busy machine the rest is mostly waiting, which is nobody's cost.
        let rest =
            (start.elapsed().as_secs_f64() - own).clamp(0.0, own.min(0.1)) / agents.len() as f64;
        seconds.iter_mut().for_each(|seconds| *seconds += rest);
        Ok(Played { replay, bytes, seconds, logs })
    }
}
