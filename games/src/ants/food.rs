//! The food supply: whole orbits, dealt by the seed.

use super::engine::Engine;
use super::grid::{Bits, Cell, Grid};
use super::map::{Map, Symmetry};
use super::ranges::SIGHT;
use crate::Dice;
use std::ops::Range;

pub struct Supply {
    dice: Dice,
    /// The cells of all eligible orbits.
    cells: Vec<Cell>,
    /// This pass's orbits in the order of dealing, as stretches of `cells`.
    deck: Vec<Range<usize>>,
    dealt: usize,
    /// The budget is kept in whole parts, so that no rounding creeps in.
    parts_per_food: usize,
    parts_per_turn: usize,
    budget: usize,
    /// Released cells that were not free, each listed once, and how much food waits for each.
    queue: Vec<Cell>,
    waiting: Grid<u32>,
}

impl Supply {
    /// Draws the rate and puts the opening food on the board.
    pub fn open(map: &Map, symmetry: &Symmetry, mut dice: Dice, engine: &mut Engine) -> Self {
        let (cells, mut deck) = eligible_orbits(map, symmetry);
        let (rate, period) = (dice.within(5..=11), dice.within(19..=37));
        dice.shuffle(&mut deck);
        let mut supply = Supply {
            dice,
            cells,
            deck,
            dealt: 0,
            parts_per_food: period,
            parts_per_turn: rate * map.players,
            budget: 0,
            queue: Vec::new(),
            waiting: Grid::new(map.size, 0),
        };
        match &map.food {
            Some(listed) => listed.iter().for_each(|&at| supply.release(at)),
            None => supply.draw_opening(map),
        }
        supply.deliver(engine);
        supply
    }

    /// Drops one turn's food.
    pub fn feed(&mut self, engine: &mut Engine) {
        self.budget += self.parts_per_turn;
        while let Some(orbit) = self.deck.get(self.dealt)
            && let Some(left) = self.budget.checked_sub(orbit.len() * self.parts_per_food)
        {
            self.budget = left;
            self.deal();
        }
        self.deliver(engine);
    }

    fn draw_opening(&mut self, map: &Map) {
        let in_sight = self.dice.within(3..=5) * map.players;
        let in_all = (map.size.area() - map.water.count()) / self.dice.within(75..=175);
        let seen =
            |at: &Cell| map.hills.iter().any(|hill| map.size.distance2(hill.at, *at) <= SIGHT);
        for index in 0..self.deck.len() {
            let orbit = &self.cells[self.deck[index].clone()];
            if self.queue.len() + orbit.len() <= in_sight && orbit.iter().all(seen) {
                self.deck.swap(self.dealt, index);
                self.deal();
            }
        }
        for _ in self.dealt..self.deck.len() {
            if self.queue.len() + self.deck[self.dealt].len() > in_all {
                break;
            }
            self.deal();
        }
    }

    fn deal(&mut self) {
        for index in self.deck[self.dealt].clone() {
            self.release(self.cells[index]);
        }
        self.dealt += 1;
        if self.dealt == self.deck.len() {
            self.dice.shuffle(&mut self.deck);
            self.dealt = 0;
        }
    }

    fn release(&mut self, at: Cell) {
        if self.waiting[at] == 0 {
            self.queue.push(at);
        }
        self.waiting[at] += 1;
    }

    fn deliver(&mut self, engine: &mut Engine) {
        self.queue.retain(|&at| {
            self.waiting[at] -= u32::from(engine.drop_food(at));
            self.waiting[at] > 0
        });
    }
}

/// The orbits with no water, no hill and no two members side by side.
fn eligible_orbits(map: &Map, symmetry: &Symmetry) -> (Vec<Cell>, Vec<Range<usize>>) {
    // Water and hills are carried onto their like, so an orbit is all of them or none.
    let mut done: Bits = map.water.clone();
    map.hills.iter().for_each(|hill| done.insert(hill.at));
    let (mut cells, mut orbits) = (Vec::new(), Vec::new());
    for at in map.size.cells() {
        if done.contains(at) {
            continue;
        }
        let start = cells.len();
        for image in symmetry.images(at) {
            if !done.contains(image) {
                done.insert(image);
                cells.push(image);
            }
        }
        if cells[start..].iter().any(|&image| map.size.distance2(at, image) == 1) {
            cells.truncate(start);
        } else {
            orbits.push(start..cells.len());
        }
    }
    (cells, orbits)
}
