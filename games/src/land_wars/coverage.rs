//! How much of a game the models really played.

use super::{ROUNDS, SEATS};
use serde::{Deserialize, Serialize};

pub const TURNS_NEEDED: u32 = 44;
pub const ROUNDS_NEEDED: u32 = 6;

/// Model-generated turns, by half of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub first_half: u32,
    pub second_half: u32,
}

impl Coverage {
    /// Rounds count from 1.
    pub fn count(&mut self, round: usize) {
        *if round <= ROUNDS / 2 { &mut self.first_half } else { &mut self.second_half } += 1;
    }

    pub fn total(self) -> u32 {
        self.first_half + self.second_half
    }

    /// The test for one model at the gate, and for one pair in the research record.
    pub fn is_enough(self) -> bool {
        self.total() >= ROUNDS_NEEDED && self.first_half > 0 && self.second_half > 0
    }
}

/// Whether a game has a result.
pub fn passes_gate(seats: &[Coverage; SEATS]) -> bool {
    seats.iter().all(|seat| seat.is_enough())
        && seats.iter().map(|seat| seat.total()).sum::<u32>() >= TURNS_NEEDED
}
