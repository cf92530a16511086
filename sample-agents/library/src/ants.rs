//! The observation and orders of Ants.

use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Debug, Deserialize)]
pub struct Observation {
    pub size: Size,
    pub mine: Vec<Cell>,
    pub ids: Vec<u32>,
    pub foes: Vec<Owned>,
    pub food: Vec<Cell>,
    pub hills: Vec<Owned>,
    /// Water that has ever been seen.
    pub water: Mask,
    /// What is in sight now.
    pub vis: Mask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Cell {
    pub row: u8,
    pub col: u8,
}

/// An enemy ant or a hill. The observer is owner 0.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Owned {
    pub row: u8,
    pub col: u8,
    pub owner: u8,
}

impl Owned {
    pub fn cell(&self) -> Cell {
        Cell { row: self.row, col: self.col }
    }
}

/// A set of cells, as run lengths.
#[derive(Debug, Deserialize)]
pub struct Mask {
    pub rle: Vec<usize>,
}

impl Mask {
    /// The stretches of row-major indices that are in the set.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.rle.as_chunks().0.iter().filter_map(move |&[value, count]| {
            end += count;
            (value == 1).then_some(end - count..end)
        })
    }

    /// A flag for each cell, row-major.
    pub fn expand(&self, size: Size) -> Vec<bool> {
        let mut flags = vec![false; size.area()];
        self.runs().for_each(|run| flags[run].fill(true));
        flags
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Order {
    #[serde(rename = "N")]
    North,
    #[serde(rename = "E")]
    East,
    #[serde(rename = "S")]
    South,
    #[serde(rename = "W")]
    West,
    #[serde(rename = "-")]
    Stay,
}

impl Order {
    /// In the order of a policy head's channels.
    pub const ALL: [Order; 5] = [Order::North, Order::East, Order::South, Order::West, Order::Stay];
    pub const MOVES: [Order; 4] = [Order::North, Order::East, Order::South, Order::West];
}

/// A board, which wraps in both directions.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// A cell's row-major index.
    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        usize::from(cell.row) * self.cols + usize::from(cell.col)
    }

    pub fn cell(self, index: usize) -> Cell {
        Cell { row: (index / self.cols) as u8, col: (index % self.cols) as u8 }
    }

    /// Moves by less than a side's length.
    #[inline]
    pub fn shift(self, from: Cell, rows: i32, cols: i32) -> Cell {
        let wrap = |start: u8, by: i32, side: usize| match i32::from(start) + by {
            end if end < 0 => end + side as i32,
            end if end >= side as i32 => end - side as i32,
            end => end,
        };
        Cell {
            row: wrap(from.row, rows, self.rows) as u8,
            col: wrap(from.col, cols, self.cols) as u8,
        }
    }

    /// Where an order leads.
    #[inline]
    pub fn step(self, from: Cell, order: Order) -> Cell {
        let (rows, cols) = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)][order as usize];
        self.shift(from, rows, cols)
    }

    /// The squared distance, the shorter way round.
    #[inline]
    pub fn distance2(self, a: Cell, b: Cell) -> usize {
        let gap = |apart: u8, side: usize| usize::from(apart).min(side - usize::from(apart));
        gap(a.row.abs_diff(b.row), self.rows).pow(2) + gap(a.col.abs_diff(b.col), self.cols).pow(2)
    }
}
