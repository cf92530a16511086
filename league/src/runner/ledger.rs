//! What a league keeps of a match's calls, beside its replay.

use agon_games::Rules;
use agon_runtime::{Called, Replay};
use serde::{Deserialize, Serialize};

/// For each seat. Past it, only faults are kept, and past twice that nothing is.
const MAX_LOG: usize = 128 << 10;

/// By seat.
#[derive(Serialize, Deserialize)]
pub struct Ledger {
    /// Of CPU time.
    pub seconds: Vec<f64>,
    pub logs: Vec<String>,
}

pub struct Played {
    pub replay: Replay,
    /// The replay's file.
    pub bytes: Vec<u8>,
    pub ledger: Ledger,
}

impl Ledger {
    pub fn new(seats: usize) -> Ledger {
        Ledger { seconds: vec![0.0; seats], logs: vec![String::new(); seats] }
    }

    pub fn note(&mut self, called: &Called, rules: &Rules) {
        self.seconds[called.seat] += called.call.usage.cpu.as_secs_f64();
        let (log, printed) = (&mut self.logs[called.seat], &called.call.log);
        let printed = &printed[..printed.floor_char_boundary(MAX_LOG.saturating_sub(log.len()))];
        if !printed.is_empty() || called.fault.is_some() && log.len() < 2 * MAX_LOG {
            *log += &called.log_line(rules, printed);
        }
    }

    /// Whether `note` could have made it. Escaping can make a text six times as long.
    pub(super) fn is_sound(&self, seats: usize) -> bool {
        [self.seconds.len(), self.logs.len()] == [seats; 2]
            && self.seconds.iter().all(|seconds| (0.0..1e6).contains(seconds))
            && self.logs.iter().all(|log| log.len() < 8 * MAX_LOG)
    }

    /// What else of the `elapsed` seconds the match took is shared evenly.
    pub fn close(mut self, replay: Replay, elapsed: f64) -> Played {
        let own: f64 = self.seconds.iter().sum();
        // On a busy machine the rest is mostly waiting, which is nobody's cost.
        let rest = (elapsed - own).clamp(0.0, own.min(0.1)) / self.seconds.len() as f64;
        self.seconds.iter_mut().for_each(|seconds| *seconds += rest);
        Played { bytes: replay.to_bytes(), replay, ledger: self }
    }
}
