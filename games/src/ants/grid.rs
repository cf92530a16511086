//! The wrapping board: its cells, and sets of them as bitboards.

use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::ops::{Index, IndexMut};

/// A place on the board. Cells sort row-major.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Cell {
    pub row: u8,
    pub col: u8,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}, {}]", self.row, self.col)
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.row, self.col).serialize(serializer)
    }
}

/// North, east, south and west, as changes of row and column.
pub const SIDES: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// A board's size. Neither side exceeds 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// Every cell, row-major.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| cell(row, col)))
    }

    /// The cell at these coordinates, if they are on the board.
    pub fn get(self, row: usize, col: usize) -> Option<Cell> {
        (row < self.rows && col < self.cols).then(|| cell(row, col))
    }

    /// The cell that any coordinates wrap onto.
    pub fn wrap(self, row: i32, col: i32) -> Cell {
        let wrap = |n: i32, side: usize| n.rem_euclid(side as i32) as usize;
        cell(wrap(row, self.rows), wrap(col, self.cols))
    }

    /// Moves by at most one side's length, which needs no division.
    #[inline]
    pub fn step(self, from: Cell, (rows, cols): (i32, i32)) -> Cell {
        let wrap = |n: i32, side: i32| n + side * (i32::from(n < 0) - i32::from(n >= side));
        Cell {
            row: wrap(i32::from(from.row) + rows, self.rows as i32) as u8,
            col: wrap(i32::from(from.col) + cols, self.cols as i32) as u8,
        }
    }

    /// In the order of `SIDES`.
    #[inline]
    pub fn neighbours(self, of: Cell) -> [Cell; 4] {
        let [north, south] = either_side(of.row.into(), self.rows);
        let [west, east] = either_side(of.col.into(), self.cols);
        let (row, col) = (of.row.into(), of.col.into());
        [cell(north, col), cell(row, east), cell(south, col), cell(row, west)]
    }

    /// How far south and east `to` lies from `from`.
    pub fn offset(self, from: Cell, to: Cell) -> Cell {
        self.step(to, (-i32::from(from.row), -i32::from(from.col)))
    }

    /// The squared distance, the shorter way round on each axis.
    #[inline]
    pub fn distance2(self, a: Cell, b: Cell) -> usize {
        let gap = |a: u8, b: u8, side: usize| {
            let straight = usize::from(a.abs_diff(b));
            straight.min(side - straight).pow(2)
        };
        gap(a.row, b.row, self.rows) + gap(a.col, b.col, self.cols)
    }
}

/// The places before and after one on a wrapping axis.
#[inline]
fn either_side(place: usize, side: usize) -> [usize; 2] {
    [if place == 0 { side - 1 } else { place - 1 }, if place + 1 == side { 0 } else { place + 1 }]
}

#[inline]
fn cell(row: usize, col: usize) -> Cell {
    Cell { row: row as u8, col: col as u8 }
}

/// One value for each cell.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    cols: usize,
    values: Vec<T>,
}

impl<T: Clone> Grid<T> {
    pub fn new(size: Size, value: T) -> Self {
        Grid { cols: size.cols, values: vec![value; size.area()] }
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, at: Cell) -> &T {
        &self.values[usize::from(at.row) * self.cols + usize::from(at.col)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, at: Cell) -> &mut T {
        &mut self.values[usize::from(at.row) * self.cols + usize::from(at.col)]
    }
}

/// One row's bits. Every board uses the widest form, so that row operations are straight-line SIMD.
pub type Row = [u64; 4];

/// Visits, row-major, the cells that `words` gives for each row. The words that have any are
/// listed first, since a branch on each would be mispredicted for most cells.
#[inline]
pub fn each_cell(rows: usize, words: impl Fn(usize) -> Row, mut visit: impl FnMut(Cell)) {
    const ROWS: usize = 32;
    let (mut found, mut places) = ([0; 4 * ROWS], [0_u16; 4 * ROWS]);
    for first in (0..rows).step_by(ROWS) {
        let mut count = 0;
        for row in first..rows.min(first + ROWS) {
            for (word, bits) in words(row).into_iter().enumerate() {
                let at = count % (4 * ROWS);
                (found[at], places[at]) = (bits, (row * 256 + word * 64) as u16);
                count += usize::from(bits != 0);
            }
        }
        let mut next = 0;
        while next < count {
            let at = next % (4 * ROWS);
            let place = usize::from(places[at]) + found[at].trailing_zeros() as usize;
            visit(cell(place / 256, place % 256));
            found[at] &= found[at] - 1;
            next += usize::from(found[at] == 0);
        }
    }
}

#[inline]
pub fn and(a: Row, b: Row) -> Row {
    std::array::from_fn(|word| a[word] & b[word])
}

/// A set of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits {
    pub(super) rows: Vec<Row>,
    cols: usize,
}

impl Bits {
    pub fn new(size: Size) -> Self {
        Bits { rows: vec![Row::default(); size.rows], cols: size.cols }
    }

    pub fn from_cells(size: Size, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut bits = Bits::new(size);
        cells.into_iter().for_each(|at| bits.insert(at));
        bits
    }

    #[inline]
    pub fn contains(&self, at: Cell) -> bool {
        self.rows[usize::from(at.row)][usize::from(at.col / 64)] >> (at.col % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, at: Cell) {
        self.rows[usize::from(at.row)][usize::from(at.col / 64)] |= 1 << (at.col % 64);
    }

    #[inline]
    pub fn remove(&mut self, at: Cell) {
        self.rows[usize::from(at.row)][usize::from(at.col / 64)] &= !(1 << (at.col % 64));
    }

    #[inline]
    pub fn set(&mut self, at: Cell, is_member: bool) {
        let word = &mut self.rows[usize::from(at.row)][usize::from(at.col / 64)];
        *word = *word & !(1 << (at.col % 64)) | u64::from(is_member) << (at.col % 64);
    }

    pub fn clear(&mut self) {
        self.rows.fill(Row::default());
    }

    pub fn count(&self) -> usize {
        let words = self.rows.as_flattened().iter();
        words.map(|word| word.count_ones() as usize).sum()
    }

    /// Adds the cells that are in both `a` and `b`, and says whether any was new.
    pub fn absorb(&mut self, a: &Bits, b: &Bits) -> bool {
        let shared = a.rows.as_flattened().iter().zip(b.rows.as_flattened());
        let mut new = 0;
        for (word, (a, b)) in self.rows.as_flattened_mut().iter_mut().zip(shared) {
            new |= a & b & !*word;
            *word |= a & b;
        }
        new != 0
    }

    /// Visits, row-major, the cells that are also in `mask`.
    #[inline]
    pub fn each_within(&self, mask: &Bits, visit: impl FnMut(Cell)) {
        each_cell(self.rows.len(), |row| and(self.rows[row], mask.rows[row]), visit);
    }

    /// The cells of a row that have a member beside them, and the ends of its words.
    #[inline]
    pub fn roughly_beside(&self, row: usize) -> Row {
        let [north, south] = either_side(row, self.rows.len());
        let (north, own, south) = (self.rows[north], self.rows[row], self.rows[south]);
        let ends = |word: usize| 1 | 1 << (self.cols - 1).wrapping_sub(64 * word).min(63);
        std::array::from_fn(|word| {
            north[word] | south[word] | own[word] << 1 | own[word] >> 1 | ends(word)
        })
    }

    /// The cells, row-major.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.each_within(self, |at| cells.push(at));
        cells
    }

    /// Visits each longest row-major run of members or of non-members, with its length.
    #[inline]
    pub fn each_run(&self, mut visit: impl FnMut(bool, u32)) {
        let last_word = (self.cols - 1) / 64;
        let last_bit = (self.cols - 1) % 64;
        let mut previous = self.rows[0][0] & 1;
        let mut member = previous == 1;
        let mut start = 0;
        for (row, words) in self.rows.iter().enumerate() {
            for (word, bits) in words[..=last_word].iter().enumerate() {
                let top = if word == last_word { last_bit } else { 63 };
                let mut edges = (bits ^ (bits << 1 | previous)) & u64::MAX >> (63 - top);
                previous = bits >> top & 1;
                while edges != 0 {
                    let edge = (row * self.cols + word * 64) as u32 + edges.trailing_zeros();
                    visit(member, edge - start);
                    (member, start) = (!member, edge);
                    edges &= edges - 1;
                }
            }
        }
        visit(member, (self.rows.len() * self.cols) as u32 - start);
    }
}
