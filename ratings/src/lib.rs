//! What results say about strength. Nothing here does I/O or knows a game.

mod fit;
mod sequential;

pub use fit::{Meetings, Strength};
pub use sequential::{Tally, Test, Verdict};

/// Elo points for each unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// What stands for an unbounded difference, as after a clean sweep. JSON has no infinity.
pub const MAX_ELO: f64 = 1200.0;

/// The difference at which this score is expected.
pub fn elo(score: f64) -> f64 {
    (ELO * (score / (1.0 - score)).ln()).clamp(-MAX_ELO, MAX_ELO)
}

/// 1, a half or 0, for the seat with the first rank against the one with the second.
pub fn points(rank: usize, other: usize) -> f64 {
    (other.cmp(&rank) as i8 + 1) as f64 / 2.0
}
