//! Breadth-first search over land. Cells never seen are taken to be land.

use agon_agent::ants::{Cell, Order, Size};

pub struct Paths {
    size: Size,
    water: Vec<bool>,
    /// The search that last reached each cell, so that nothing is cleared between searches.
    reached: Vec<u16>,
    searches: u16,
    queue: Vec<Visit>,
}

/// A cell that a search has reached, and the ends of the way there.
#[derive(Clone, Copy)]
pub struct Visit {
    pub at: Cell,
    pub steps: u16,
    pub first: Cell,
    pub previous: Cell,
}

/// Every cell's distance to the nearest of some goals.
pub struct Field {
    size: Size,
    steps: Vec<u16>,
}

const UNREACHED: u16 = u16::MAX;

impl Field {
    pub fn steps(&self, from: Cell) -> Option<u16> {
        Some(self.steps[self.size.index(from)]).filter(|&steps| steps != UNREACHED)
    }
}

impl Paths {
    pub fn new(size: Size, water: Vec<bool>) -> Paths {
        Paths { size, water, reached: vec![0; size.area()], searches: 0, queue: Vec::new() }
    }

    pub fn water(&self) -> &[bool] {
        &self.water
    }

    pub fn is_land(&self, at: Cell) -> bool {
        !self.water[self.size.index(at)]
    }

    /// The nearest cell within `range` steps, other than `start`, that is `wanted`.
    pub fn search(
        &mut self,
        start: Cell,
        range: u16,
        mut wanted: impl FnMut(Visit) -> bool,
    ) -> Option<Visit> {
        self.searches = self.searches.wrapping_add(1);
        self.reached[self.size.index(start)] = self.searches;
        self.queue.clear();
        self.queue.push(Visit { at: start, steps: 0, first: start, previous: start });
        let mut next = 0;
        while let Some(&from) = self.queue.get(next).filter(|from| from.steps < range) {
            for order in Order::MOVES {
                let at = self.size.step(from.at, order);
                let index = self.size.index(at);
                if !self.water[index] && self.reached[index] != self.searches {
                    self.reached[index] = self.searches;
                    let first = if from.steps == 0 { at } else { from.first };
                    let visit = Visit { at, steps: from.steps + 1, first, previous: from.at };
                    if wanted(visit) {
                        return Some(visit);
                    }
                    self.queue.push(visit);
                }
            }
            next += 1;
        }
        None
    }

    pub fn field(&self, goals: Vec<Cell>) -> Field {
        let size = self.size;
        let mut steps = vec![UNREACHED; size.area()];
        goals.iter().for_each(|&goal| steps[size.index(goal)] = 0);
        let (mut queue, mut next) = (goals, 0);
        while let Some(&from) = queue.get(next) {
            let farther = steps[size.index(from)] + 1;
            for at in Order::MOVES.map(|order| size.step(from, order)) {
                let index = size.index(at);
                if steps[index] == UNREACHED && !self.water[index] {
                    steps[index] = farther;
                    queue.push(at);
                }
            }
            next += 1;
        }
        Field { size, steps }
    }
}
