//! Boards: the two file formats, their symmetry, and the generator.

mod generate;
mod json;
mod symmetry;
mod terrain;
mod text;

pub use generate::Blueprint;
pub use symmetry::Symmetry;
pub use terrain::Terrain;

use super::grid::{Bits, Cell, Size};
use crate::GameError;
use std::ops::RangeInclusive;

pub const PLAYERS: RangeInclusive<usize> = 2..=10;
pub const SIDE: RangeInclusive<usize> = 16..=256;
/// Bounds the search for a symmetry. Contest maps have at most 9.
pub const MAX_HILLS_PER_SEAT: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub size: Size,
    pub players: usize,
    pub water: Bits,
    /// In the order that settles equal stamps when ants are born.
    pub hills: Vec<Hill>,
    /// The opening food, or `None` if the seed draws it.
    pub food: Option<Vec<Cell>>,
    /// The declared shift from one seat to the next. Text maps declare none.
    pub shift: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hill {
    pub at: Cell,
    pub owner: usize,
}

impl Map {
    /// Reads either format.
    pub fn parse(source: &str) -> Result<Map, GameError> {
        let map = if source.trim_start().starts_with('{') {
            json::parse(source)?
        } else {
            text::parse(source)?
        };
        match map.listed_homes().iter().position(|home| home.len() > MAX_HILLS_PER_SEAT) {
            Some(seat) => Err(problem(format!(
                "player {seat} has more than {MAX_HILLS_PER_SEAT} hills; remove some"
            ))),
            None => Ok(map),
        }
    }

    /// A file that parses back to this map.
    pub fn to_source(&self) -> String {
        match self.shift {
            Some(shift) => json::write(self, shift),
            None => self.to_text(),
        }
    }

    /// Each seat's hills, in the order of the map's list.
    pub fn listed_homes(&self) -> Vec<Vec<Cell>> {
        let mut homes = vec![Vec::new(); self.players];
        self.hills.iter().for_each(|hill| homes[hill.owner].push(hill.at));
        homes
    }
}

pub(super) fn problem(problem: String) -> GameError {
    GameError::Map { line: None, problem }
}

fn check_range(name: &str, value: usize, range: RangeInclusive<usize>) -> Result<usize, String> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(format!("`{name}` is {value}, but must be from {} to {}", range.start(), range.end()))
}

fn check_size(rows: usize, cols: usize) -> Result<Size, String> {
    Ok(Size { rows: check_range("rows", rows, SIDE)?, cols: check_range("cols", cols, SIDE)? })
}
