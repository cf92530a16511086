//! What results say about strength, and who should play next. Nothing here does I/O or knows a game.

mod finals;
mod fit;
mod pairing;
mod sequential;
mod shares;
mod skill;

pub use finals::{Sitting, schedule};
pub use fit::{Meetings, Strength};
pub use pairing::{Contender, Field, Pairing};
pub use sequential::{Tally, Test, Verdict};
pub use skill::{Skill, rate};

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

/// The 95% Wilson interval of a mean of `count` independent scores from 0 to 1. Draws only make it
/// wider than it need be.
pub fn wilson(score: f64, count: usize) -> [f64; 2] {
    let spread = 1.96_f64.powi(2) / count as f64;
    let reach = (spread * score * (1.0 - score) + spread * spread / 4.0).sqrt();
    [-reach, reach].map(|reach| ((score + spread / 2.0 + reach) / (1.0 + spread)).clamp(0.0, 1.0))
}
