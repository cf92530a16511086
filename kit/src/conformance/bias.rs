//! Whether a seat does better than the others under random play.

use agon_ratings::points;
use serde::Serialize;

/// Standard errors. A fair game passes it for one seat in about 2,000.
const STRICTNESS: f64 = 3.5;

#[derive(Debug, Serialize)]
pub struct Bias {
    pub matches: usize,
    pub seats: Vec<SeatScore>,
    /// Some seat's interval leaves out a half.
    pub biased: bool,
}

#[derive(Debug, Serialize)]
pub struct SeatScore {
    /// The share of the other seats that it outranks, with a draw as a half.
    pub score: f64,
    pub interval: [f64; 2],
}

impl Bias {
    /// `ranks` are by match and seat.
    pub fn of(ranks: &[Vec<usize>]) -> Option<Bias> {
        let (count, seats) = (ranks.len() as f64, ranks.first()?.len());
        let rate = |seat: usize| {
            let share = |ranks: &Vec<usize>| {
                (ranks.iter().map(|&other| points(ranks[seat], other)).sum::<f64>() - 0.5)
                    / (seats - 1) as f64
            };
            let score = ranks.iter().map(share).sum::<f64>() / count;
            // A made-up win and loss keep a few equal results from seeming certain.
            let spread = ranks
                .iter()
                .map(share)
                .chain([0.0, 1.0])
                .map(|one| (one - score).powi(2))
                .sum::<f64>();
            let margin = STRICTNESS * spread.sqrt() / count;
            SeatScore { score, interval: [(score - margin).max(0.0), (score + margin).min(1.0)] }
        };
        let seats = Vec::from_iter((0..seats).map(rate));
        let biased = seats.iter().any(|seat| !(seat.interval[0]..=seat.interval[1]).contains(&0.5));
        Some(Bias { matches: ranks.len(), seats, biased })
    }
}
