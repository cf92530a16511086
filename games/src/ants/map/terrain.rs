//! Drawing water that looks the same from every seat.

use crate::Dice;
use crate::ants::grid::{Bits, Cell, Grid, SIDES, Size};
use std::collections::{BTreeSet, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Terrain {
    /// Scattered lakes.
    Open,
    /// Rooms with thin walls, joined mostly as a tree.
    Maze,
    /// Winding caverns.
    Cave,
}

impl Terrain {
    pub const ALL: [Terrain; 3] = [Terrain::Open, Terrain::Maze, Terrain::Cave];

    pub fn name(self) -> &'static str {
        ["open", "maze", "cave"][self as usize]
    }
}

/// Land that is cut off and smaller than this is flooded, not tunnelled to.
const SMALLEST_ISLAND: usize = 12;

/// A board on which every stroke is repeated for each seat.
pub struct Landscape {
    pub size: Size,
    shift: (i32, i32),
    players: usize,
    water: Bits,
}

impl Landscape {
    pub fn new(size: Size, shift: Cell, players: usize) -> Self {
        Landscape {
            size,
            shift: (shift.row.into(), shift.col.into()),
            players,
            water: Bits::new(size),
        }
    }

    /// A cell as each seat in turn has it.
    pub fn images(&self, at: Cell) -> impl Iterator<Item = Cell> + use<> {
        let (size, shift) = (self.size, self.shift);
        std::iter::successors(Some(at), move |&at| Some(size.step(at, shift))).take(self.players)
    }

    pub fn draw_cell(&self, dice: &mut Dice) -> Cell {
        self.size.wrap(dice.below(self.size.rows) as i32, dice.below(self.size.cols) as i32)
    }

    pub fn flood(&mut self, terrain: Terrain, dice: &mut Dice) {
        match terrain {
            Terrain::Open => self.lakes(dice),
            Terrain::Maze => self.maze(dice),
            Terrain::Cave => self.caves(dice),
        }
    }

    pub fn paint_disc(&mut self, centre: Cell, radius2: usize, wet: bool) {
        let radius = radius2.isqrt() as i32;
        for rows in -radius..=radius {
            for cols in
                (-radius..=radius).filter(|cols| rows * rows + cols * cols <= radius2 as i32)
            {
                self.paint(self.size.step(centre, (rows, cols)), wet);
            }
        }
    }

    /// Joins all land to `home`, whose images must be land too, and returns the water.
    pub fn connect(mut self, home: Cell) -> Bits {
        let mut seen = self.water.clone();
        for at in self.size.cells() {
            if seen.contains(at) {
                continue;
            }
            let island = self.spread(at, &mut seen);
            if island.len() < SMALLEST_ISLAND {
                island.into_iter().for_each(|at| self.paint(at, true));
            }
        }
        while let Some(tunnel) = self.shortest_tunnel(home) {
            tunnel.into_iter().for_each(|at| self.paint_disc(at, 1, false));
        }
        self.water
    }

    fn paint(&mut self, at: Cell, wet: bool) {
        self.images(at).for_each(|image| self.water.set(image, wet));
    }

    /// The cells that can be walked to from `from` without crossing `seen`, which gains them.
    fn spread(&self, from: Cell, seen: &mut Bits) -> Vec<Cell> {
        let mut found = Vec::new();
        let mut reach = |at, found: &mut Vec<Cell>| {
            // Without a branch, since whether a cell is new cannot be predicted.
            let len = found.len() + usize::from(!seen.contains(at));
            seen.insert(at);
            found.push(at);
            found.truncate(len);
        };
        reach(from, &mut found);
        let mut next = 0;
        while let Some(&at) = found.get(next) {
            self.size.neighbours(at).into_iter().for_each(|near| reach(near, &mut found));
            next += 1;
        }
        found
    }

    /// The least water between `home`'s land and any other, if there is any other.
    fn shortest_tunnel(&self, home: Cell) -> Option<Vec<Cell>> {
        let mainland = self.spread(home, &mut self.water.clone());
        if mainland.len() + self.water.count() == self.size.area() {
            return None;
        }
        let mut seen = Bits::from_cells(self.size, mainland.iter().copied());
        let mut came_from = Grid::new(self.size, None);
        let mut frontier = VecDeque::from(mainland);
        while let Some(at) = frontier.pop_front() {
            for near in self.size.neighbours(at) {
                if seen.contains(near) {
                    continue;
                } else if !self.water.contains(near) {
                    return Some(std::iter::successors(Some(at), |&at| came_from[at]).collect());
                }
                seen.insert(near);
                came_from[near] = Some(at);
                frontier.push_back(near);
            }
        }
        None
    }

    fn lakes(&mut self, dice: &mut Dice) {
        for _ in 0..self.size.area() / self.players / dice.within(180..=320) {
            let mut at = self.draw_cell(dice);
            for _ in 0..dice.within(6..=30) {
                self.paint_disc(at, dice.within(1..=2), true);
                at = self.size.step(at, SIDES[dice.below(4)]);
            }
        }
    }

    /// Noise, smoothed by majority. The rule is the same everywhere, so the symmetry holds.
    fn caves(&mut self, dice: &mut Dice) {
        let (size, percent) = (self.size, dice.within(41..=45));
        size.cells().for_each(|at| self.paint(at, dice.below(100) < percent));
        for _ in 0..4 {
            let mut across = Grid::new(size, 0);
            let wet = |at| u8::from(self.water.contains(at));
            size.cells().for_each(|at| {
                let [_, east, _, west] = size.neighbours(at);
                across[at] = wet(west) + wet(at) + wet(east);
            });
            let mostly_wet = |&at: &Cell| {
                let [north, _, south, _] = size.neighbours(at);
                across[north] + across[at] + across[south] >= 5
            };
            self.water = Bits::from_cells(size, size.cells().filter(mostly_wet));
        }
    }

    /// Rooms grow from scattered centres. Walls stand where two meet, unless they are joined.
    fn maze(&mut self, dice: &mut Dice) {
        let size = self.size;
        let (room, rooms) = self.rooms(dice);
        let borders = || {
            size.cells().flat_map(|at| {
                [SIDES[1], SIDES[2], (1, 1), (1, -1)].map(|side| (at, size.step(at, side)))
            })
        };
        let pair = |a: usize, b: usize| (a.min(b), a.max(b));
        let walls: BTreeSet<_> = borders()
            .filter(|&(a, b)| room[a] != room[b])
            .map(|(a, b)| pair(room[a], room[b]))
            .collect();
        let mut walls = Vec::from_iter(walls);
        dice.shuffle(&mut walls);

        let image =
            |room: usize, seat: usize| room - room % self.players + (room + seat) % self.players;
        let mut wing: Vec<usize> = (0..rooms).collect();
        let mut doors = BTreeSet::new();
        for (a, b) in walls {
            // A few loops give more than one way to a hill.
            if wing[a] != wing[b] || dice.below(6 * self.players) == 0 {
                for (a, b) in (0..self.players).map(|seat| (image(a, seat), image(b, seat))) {
                    doors.insert(pair(a, b));
                    let (kept, merged) = (wing[a], wing[b]);
                    wing.iter_mut().filter(|wing| **wing == merged).for_each(|wing| *wing = kept);
                }
            }
        }
        for (a, b) in borders() {
            if room[a] != room[b] && !doors.contains(&pair(room[a], room[b])) {
                self.paint(a, true);
            }
        }
    }

    /// Each cell's room, and the number of rooms. A room's images have consecutive numbers.
    fn rooms(&self, dice: &mut Dice) -> (Grid<usize>, usize) {
        let spacing2 = dice.within(36..=64);
        let mut centres: Vec<Cell> = Vec::new();
        for _ in 0..self.size.area() / self.players / 8 {
            let at = self.draw_cell(dice);
            if centres.iter().all(|&centre| self.size.distance2(at, centre) > spacing2) {
                centres.extend(self.images(at));
            }
        }
        let mut room = Grid::new(self.size, usize::MAX);
        centres.iter().enumerate().for_each(|(number, &at)| room[at] = number);
        let count = centres.len();
        let mut frontier = VecDeque::from(centres);
        while let Some(at) = frontier.pop_front() {
            for near in self.size.neighbours(at) {
                if room[near] == usize::MAX {
                    room[near] = room[at];
                    frontier.push_back(near);
                }
            }
        }
        (room, count)
    }
}
