//! The board's 127 hexagons, in axial coordinates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Index, IndexMut};

pub const RADIUS: i8 = 6;
const SIDE: usize = 2 * RADIUS as usize + 1;
const STEPS: [(i8, i8); 6] = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];

/// A cell, as `[q, r]` with `max(|q|, |r|, |q + r|) <= 6`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "[i8; 2]", into = "[i8; 2]")]
pub struct Hex {
    q: i8,
    r: i8,
}

impl Hex {
    pub const CENTRE: Hex = Hex { q: 0, r: 0 };

    pub fn new(q: i8, r: i8) -> Option<Hex> {
        let within = |axis: i8| (-RADIUS..=RADIUS).contains(&axis);
        (within(q) && within(r) && within(q + r)).then_some(Hex { q, r })
    }

    /// By `q`, then `r`.
    pub fn all() -> impl Iterator<Item = Hex> {
        (-RADIUS..=RADIUS).flat_map(|q| (-RADIUS..=RADIUS).filter_map(move |r| Hex::new(q, r)))
    }

    pub fn neighbours(self) -> impl Iterator<Item = Hex> {
        STEPS.into_iter().filter_map(move |(q, r)| Hex::new(self.q + q, self.r + r))
    }

    pub fn touches(self, other: Hex) -> bool {
        STEPS.contains(&(other.q - self.q, other.r - self.r))
    }

    /// Itself, then where each further sixth of a turn about the centre takes it.
    pub fn images(self) -> impl Iterator<Item = Hex> {
        std::iter::successors(Some(self), |at| Some(Hex { q: -at.r, r: at.q + at.r })).take(6)
    }

    fn place(self) -> usize {
        (self.q + RADIUS) as usize * SIDE + (self.r + RADIUS) as usize
    }
}

impl TryFrom<[i8; 2]> for Hex {
    type Error = String;

    fn try_from([q, r]: [i8; 2]) -> Result<Hex, String> {
        Hex::new(q, r).ok_or_else(|| format!("[{q}, {r}] is not on the board"))
    }
}

impl From<Hex> for [i8; 2] {
    fn from(at: Hex) -> Self {
        [at.q, at.r]
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}, {}]", self.q, self.r)
    }
}

/// A value for each cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Hexes<T>([T; SIDE * SIDE]);

impl<T: Copy + Default> Default for Hexes<T> {
    fn default() -> Self {
        Hexes([T::default(); SIDE * SIDE])
    }
}

impl<T> Index<Hex> for Hexes<T> {
    type Output = T;

    fn index(&self, at: Hex) -> &T {
        &self.0[at.place()]
    }
}

impl<T> IndexMut<Hex> for Hexes<T> {
    fn index_mut(&mut self, at: Hex) -> &mut T {
        &mut self.0[at.place()]
    }
}
