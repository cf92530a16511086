//! Finding the motions that make every seat's start the same.
//!
//! Every choice here goes by geometry and none by seat number, so that renumbering the seats
//! changes nothing that a player sees.

use super::{Map, problem};
use crate::GameError;
use crate::ants::grid::{Cell, Grid, Size};

/// Where a row and a column go: first the plain shift, then mirrors, the half turn, and those
/// that only a square board has.
const ORIENTATIONS: [[i32; 4]; 8] = [
    [1, 0, 0, 1],
    [-1, 0, 0, 1],
    [1, 0, 0, -1],
    [-1, 0, 0, -1],
    [0, 1, -1, 0],
    [0, -1, 1, 0],
    [0, 1, 1, 0],
    [0, -1, -1, 0],
];

const ORIGIN: Cell = Cell { row: 0, col: 0 };

/// A mirror or rotation about the origin, then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Motion {
    matrix: [i32; 4],
    shift: Cell,
}

impl Motion {
    const STILL: Motion = Motion { matrix: ORIENTATIONS[0], shift: ORIGIN };

    fn carrying(size: Size, matrix: [i32; 4], from: Cell, to: Cell) -> Motion {
        let turned = Motion { matrix, shift: ORIGIN }.apply(size, from);
        Motion { matrix, shift: size.offset(turned, to) }
    }

    fn apply(self, size: Size, at: Cell) -> Cell {
        let [a, b, c, d] = self.matrix;
        let (row, col) = (i32::from(at.row), i32::from(at.col));
        size.step(self.shift, (a * row + b * col, c * row + d * col))
    }

    fn after(self, size: Size, first: Motion) -> Motion {
        let ([a, b, c, d], [e, f, g, h]) = (self.matrix, first.matrix);
        Motion {
            matrix: [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h],
            shift: self.apply(size, first.shift),
        }
    }
}

/// A group of motions that carries water onto water and any seat's hills onto any other's.
#[derive(Debug)]
pub struct Symmetry {
    size: Size,
    motions: Vec<Motion>,
    homes: Vec<Vec<Cell>>,
}

impl Symmetry {
    /// Each seat's hills, in the order of its opening ants' ids.
    pub fn homes(&self) -> &[Vec<Cell>] {
        &self.homes
    }

    /// A cell's orbit. A cell on a mirror's axis appears more than once.
    pub fn images(&self, at: Cell) -> impl Iterator<Item = Cell> {
        self.motions.iter().map(move |motion| motion.apply(self.size, at))
    }

    /// The kinds of motion in the group.
    pub fn kinds(&self) -> Vec<&'static str> {
        let kind = |motion: &Motion| match motion.matrix {
            [1, 0, 0, 1] => "translation",
            [a, b, c, d] if a * d - b * c == 1 => "rotation",
            _ => "mirror",
        };
        let moving = self.motions.iter().filter(|&&motion| motion != Motion::STILL);
        let mut kinds: Vec<_> = moving.map(kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }
}

impl Map {
    /// The map's symmetry, or why it is not fair to play on.
    pub fn symmetry(&self) -> Result<Symmetry, GameError> {
        let unfair = |why: String| {
            problem(format!(
                "the map is not symmetric: {why}, or make a fair one with `agon map new`"
            ))
        };
        let homes = self.listed_homes();
        if let Some(seat) =
            homes.iter().position(|home| home.is_empty() || home.len() != homes[0].len())
        {
            return Err(unfair(match homes[seat].len() {
                0 => format!("player {seat} has no hill; add one"),
                count => format!(
                    "player 0 has {} hills and player {seat} has {count}; give each the same number",
                    homes[0].len()
                ),
            }));
        }
        let search = Search::new(self, homes);
        match self.shift {
            Some(shift) => search.declared(shift),
            None => search.detect(),
        }
        .map_err(unfair)
    }
}

struct Search<'a> {
    map: &'a Map,
    homes: Vec<Vec<Cell>>,
    water: Vec<Cell>,
    owner: Grid<Option<u8>>,
    /// The first hill.
    anchor: Cell,
}

impl<'a> Search<'a> {
    fn new(map: &'a Map, homes: Vec<Vec<Cell>>) -> Self {
        let mut owner = Grid::new(map.size, None);
        map.hills.iter().for_each(|hill| owner[hill.at] = Some(hill.owner as u8));
        Search { map, homes, water: map.water.cells(), owner, anchor: map.hills[0].at }
    }

    fn declared(self, shift: Cell) -> Result<Symmetry, String> {
        let motion = Motion { shift, ..Motion::STILL };
        let by = format!("the shift by {shift}");
        if let Some(at) = self.spilt(motion) {
            return Err(format!(
                "{by} carries the water at {at} onto land; correct `water` or `symmetry`"
            ));
        }
        let group =
            self.keeps_homes(motion).then(|| self.closure(vec![motion], usize::MAX)).flatten();
        match group.filter(|group| self.unreached(group).is_none()) {
            Some(motions) => Ok(Symmetry { size: self.map.size, motions, homes: self.homes }),
            None => Err(format!(
                "{by} does not carry each seat's hills onto the next seat's; correct `hills` or `symmetry`"
            )),
        }
    }

    fn detect(self) -> Result<Symmetry, String> {
        let size = self.map.size;
        let orientations = &ORIENTATIONS[..if size.rows == size.cols { 8 } else { 4 }];
        let candidates = orientations.iter().flat_map(|&matrix| {
            self.map
                .hills
                .iter()
                .map(move |hill| Motion::carrying(size, matrix, self.anchor, hill.at))
        });
        let all: Vec<_> = candidates
            .filter(|&motion| self.keeps_homes(motion) && self.spilt(motion).is_none())
            .collect();
        if let Some(seat) = self.unreached(&all) {
            return Err(format!(
                "no translation, mirror or rotation carries water onto water and player {}'s hills onto player {seat}'s; correct it",
                self.seat_reached(Motion::STILL)
            ));
        }
        let motions = self.one_per_seat(&all, vec![Motion::STILL]).unwrap_or(all);
        let first_home = &self.homes[self.seat_reached(Motion::STILL)];
        let mut homes = vec![Vec::new(); self.map.players];
        for &motion in motions.iter().rev() {
            homes[self.seat_reached(motion)] =
                first_home.iter().map(|&at| motion.apply(size, at)).collect();
        }
        Ok(Symmetry { size, motions, homes })
    }

    /// Grows `group` to exactly one motion for each seat, so that an orbit is one food each even
    /// on a board with more symmetry than it needs.
    fn one_per_seat(&self, all: &[Motion], group: Vec<Motion>) -> Option<Vec<Motion>> {
        let Some(seat) = self.unreached(&group) else {
            return Some(group);
        };
        let mut to_seat = all.iter().filter(|&&motion| self.seat_reached(motion) == seat);
        to_seat.find_map(|&motion| {
            let larger = self.closure([&group[..], &[motion]].concat(), self.map.players)?;
            let home = self.seat_reached(Motion::STILL);
            let staying =
                larger.iter().filter(|&&motion| self.seat_reached(motion) == home).count();
            (staying == 1).then(|| self.one_per_seat(all, larger))?
        })
    }

    /// Everything that the motions compose to, unless that is more than `limit`.
    fn closure(&self, generators: Vec<Motion>, limit: usize) -> Option<Vec<Motion>> {
        let mut group = vec![Motion::STILL];
        let mut next = 0;
        while let Some(&motion) = group.get(next) {
            for generator in &generators {
                let product = generator.after(self.map.size, motion);
                if !group.contains(&product) {
                    group.push(product);
                }
            }
            if group.len() > limit {
                return None;
            }
            next += 1;
        }
        Some(group)
    }

    /// The seat onto which a motion that keeps homes carries the first hill.
    fn seat_reached(&self, motion: Motion) -> usize {
        self.owner[motion.apply(self.map.size, self.anchor)].map_or(0, usize::from)
    }

    /// The owner of the first hill whose seat none of the motions reaches.
    fn unreached(&self, motions: &[Motion]) -> Option<usize> {
        let mut reached = vec![false; self.map.players];
        motions.iter().for_each(|&motion| reached[self.seat_reached(motion)] = true);
        self.map.hills.iter().map(|hill| hill.owner).find(|&seat| !reached[seat])
    }

    fn keeps_homes(&self, motion: Motion) -> bool {
        let owner = |&at: &Cell| self.owner[motion.apply(self.map.size, at)];
        self.homes.iter().all(|home| {
            let new_owner = owner(&home[0]);
            new_owner.is_some() && home.iter().all(|at| owner(at) == new_owner)
        })
    }

    /// Water that the motion carries onto land.
    fn spilt(&self, motion: Motion) -> Option<Cell> {
        let dry = |at: &Cell| !self.map.water.contains(motion.apply(self.map.size, *at));
        self.water.iter().copied().find(dry)
    }
}
