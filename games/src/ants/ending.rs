//! When a game is over, and who won.

use super::engine::Engine;
use crate::{Outcome, rank_by};

/// Turns of dominance that end the game.
const DOMINANCE_TURNS: u32 = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Party {
    Seat(usize),
    Food,
}

/// Counts how long one party has held 85% of everything on the board.
#[derive(Default)]
pub(super) struct Dominance {
    leader: Option<Party>,
    count: u32,
}

impl Dominance {
    /// An ant that dies on a hill of anyone but the leader shows that the game is still moving.
    pub fn is_stalled_by(&self, mut hill_owners: impl Iterator<Item = usize>) -> bool {
        hill_owners.any(|owner| self.leader != Some(Party::Seat(owner)))
    }

    pub fn restart(&mut self) {
        self.count = 0;
    }

    pub fn track(&mut self, dominant: Option<Party>, stalled: bool) {
        self.count = match dominant {
            None => 0,
            Some(_) if dominant != self.leader => 1,
            Some(_) => self.count + u32::from(!stalled),
        };
        self.leader = dominant;
    }
}

impl Engine {
    /// The result, if the last turn ended the game.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.turn == 0 {
            return None;
        }
        let mut alive = self.seats().filter(|&seat| self.is_alive(seat));
        let (first, second) = (alive.next(), alive.next());
        let dominated = self.dominance.count >= DOMINANCE_TURNS;
        let end = match (first, second) {
            (None, _) => "extermination",
            (_, None) => "lone_survivor",
            _ if dominated && self.dominance.leader == Some(Party::Food) => "idle_food",
            _ if dominated => "domination",
            _ if !self.seats().any(|seat| self.can_climb(seat)) => "rank_stabilized",
            _ if self.turn >= self.max_turns => "turn_limit",
            _ => return None,
        };
        let mut scores: Vec<_> = self.colonies.iter().map(|colony| colony.score).collect();
        if let (Some(survivor), None) = (first, second) {
            for hill in self.hills.iter().filter(|hill| hill.owner != survivor) {
                scores[survivor] += 2;
                scores[hill.owner] -= 1;
            }
        }
        Some(Outcome {
            end: end.to_owned(),
            ranks: rank_by(&scores),
            scores,
            details: Default::default(),
        })
    }

    pub fn is_alive(&self, seat: usize) -> bool {
        !self.colonies[seat].ants.is_empty()
    }

    pub(super) fn dominant(&self) -> Option<Party> {
        let weight = |seat: usize| {
            let colony = &self.colonies[seat];
            colony.ants.len() + colony.hive * self.hill_count(seat)
        };
        let (mut heaviest, mut total) = ((Party::Food, self.food_count), self.food_count);
        for (seat, weight) in self.seats().map(weight).enumerate() {
            total += weight;
            if weight > heaviest.1 {
                heaviest = (Party::Seat(seat), weight);
            }
        }
        (20 * heaviest.1 >= 17 * total).then_some(heaviest.0)
    }

    /// Whether a seat could still draw level with one above it, or pass one that it ties.
    fn can_climb(&self, seat: usize) -> bool {
        let own_hills = self.hill_count(seat);
        let score = self.colonies[seat].score;
        let best = score + 2 * (self.hills.len() - own_hills) as i64;
        let can_catch = |other: usize| {
            let theirs = self.colonies[other].score;
            let worst = theirs - self.hill_count(other) as i64;
            other != seat && (score < theirs && best >= worst || score == theirs && best > worst)
        };
        self.is_alive(seat) && own_hills > 0 && self.seats().any(can_catch)
    }

    fn hill_count(&self, seat: usize) -> usize {
        self.hills.iter().filter(|hill| hill.owner == seat).count()
    }

    pub(super) fn seats(&self) -> std::ops::Range<usize> {
        0..self.colonies.len()
    }
}
