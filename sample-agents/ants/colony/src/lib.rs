//! A colony's turn: give ants jobs, most urgent first, and no two end on one cell.

mod chart;
mod paths;

use agon_agent::ants::{Cell, Observation, Order, Size};
use agon_agent::{Ports, Result};
pub use chart::Chart;
pub use paths::{Field, Paths};

/// How far an ant walks for food.
const FOOD_RANGE: u16 = 18;
/// How far an ant looks for a stale cell of its own.
const SCOUTING_RANGE: u16 = 14;
/// Scouts' targets keep this squared distance apart.
const SCOUT_SPACING: usize = 50;

pub struct Colony {
    pub seen: Observation,
    pub size: Size,
    pub chart: Chart,
    pub paths: Paths,
    /// Cells that no ant should end its move on.
    pub shunned: Vec<bool>,
    /// The ant that stands on each cell, counting from 1, or will once it has moved.
    occupant: Vec<u16>,
    orders: Vec<Option<Order>>,
    /// The cell that each ant is scouting, counting from 1. This is its `ant_memory`.
    targets: Vec<i32>,
}

impl Colony {
    pub fn read(inputs: &Ports) -> Result<Colony> {
        let seen: Observation = inputs.json("observation")?;
        let (size, ants) = (seen.size, seen.mine.len());
        let mut occupant = vec![0; size.area()];
        (1..).zip(&seen.mine).for_each(|(ant, &at)| occupant[size.index(at)] = ant);
        // Food blocks a move.
        let mut shunned = vec![false; size.area()];
        seen.food.iter().for_each(|&at| shunned[size.index(at)] = true);
        Ok(Colony {
            size,
            chart: Chart::update(inputs.tensor("memory").ok().map(|(_, cells)| cells), &seen),
            paths: Paths::new(size, seen.water.expand(size)),
            shunned,
            occupant,
            orders: vec![None; ants],
            targets: inputs
                .tensor("ant_memory")
                .map_or_else(|_| vec![0; ants], |(_, targets)| targets),
            seen,
        })
    }

    /// The ants that have no order yet.
    pub fn idle(&self) -> Vec<usize> {
        (0..self.orders.len()).filter(|&ant| self.orders[ant].is_none()).collect()
    }

    /// Whether an ant may end its move on a cell.
    pub fn allows(&self, ant: usize, to: Cell) -> bool {
        let index = self.size.index(to);
        // An ant that rests on its hill blocks every birth.
        let squats =
            to == self.seen.mine[ant] && self.seen.hills.iter().any(|hill| hill.cell() == to);
        !squats
            && !self.shunned[index]
            && self.paths.is_land(to)
            && [0, ant + 1].contains(&usize::from(self.occupant[index]))
    }

    /// Gives an ant the allowed order whose cell costs least, if `cost` accepts any.
    pub fn steer<C: Ord>(&mut self, ant: usize, cost: impl Fn(Cell) -> Option<C>) -> bool {
        let from = self.seen.mine[ant];
        // Ants break ties differently, so that they fan out.
        let mut orders = Order::ALL;
        orders[..4].rotate_left(self.seen.ids[ant] as usize % 4);
        let options = orders
            .into_iter()
            .map(|order| (order, self.size.step(from, order)))
            .filter(|&(_, to)| self.allows(ant, to));
        let costed = options.filter_map(|(order, to)| Some((cost(to)?, order, to)));
        let Some((_, order, to)) = costed.min_by(|a, b| a.0.cmp(&b.0)) else {
            return false;
        };
        self.occupant[self.size.index(from)] = 0;
        self.occupant[self.size.index(to)] = ant as u16 + 1;
        self.orders[ant] = Some(order);
        true
    }

    /// Sends these ants down a field, the nearest first so that columns keep moving.
    pub fn march(&mut self, mut ants: Vec<usize>, field: &Field) {
        ants.retain(|&ant| field.steps(self.seen.mine[ant]).is_some());
        ants.sort_by_key(|&ant| field.steps(self.seen.mine[ant]));
        for ant in ants {
            self.steer(ant, |to| field.steps(to));
        }
    }

    /// The nearest idle ants within `range` steps of `goal`, with their distances and next cells.
    fn nearest(&mut self, goal: Cell, range: u16, count: usize) -> Vec<(u16, usize, Cell)> {
        let mut found = Vec::new();
        self.paths.search(goal, range, |visit| {
            let ant = usize::from(self.occupant[self.size.index(visit.at)]).checked_sub(1);
            found.extend(
                ant.filter(|&ant| self.orders[ant].is_none())
                    .map(|ant| (visit.steps, ant, visit.previous)),
            );
            found.len() == count
        });
        found
    }

    /// Sends up to `count` idle ants that are within `range` steps toward `goal`.
    pub fn summon(&mut self, goal: Cell, range: u16, count: usize) {
        for (_, ant, next) in self.nearest(goal, range, count) {
            self.steer(ant, |to| (to == next).then_some(()));
        }
    }

    /// Pairs food with ants, the shortest walks first.
    pub fn gather(&mut self) {
        let mut walks = Vec::new();
        for food in 0..self.seen.food.len() {
            let near = self.nearest(self.seen.food[food], FOOD_RANGE, 2);
            walks.extend(near.into_iter().map(|(steps, ant, next)| (steps, ant, food, next)));
        }
        walks.sort_unstable();
        let mut claimed = vec![false; self.seen.food.len()];
        for (steps, ant, food, next) in walks {
            // Food is gathered from beside it.
            let wanted = if steps == 1 { self.seen.mine[ant] } else { next };
            if !claimed[food] && self.orders[ant].is_none() {
                claimed[food] = self.steer(ant, |to| (to == wanted).then_some(()));
            }
        }
    }

    /// Sends each of these ants to look at a cell that nobody has seen for a while.
    pub fn scout(&mut self, ants: Vec<usize>) {
        let size = self.size;
        let mut taken: Vec<Cell> = Vec::new();
        for ant in ants {
            let kept = usize::try_from(self.targets[ant] - 1).ok().map(|index| size.cell(index));
            let kept = kept.filter(|&at| self.chart.is_stale(at));
            let is_free = |at: Cell| {
                self.chart.is_stale(at)
                    && taken.iter().all(|&other| size.distance2(at, other) > SCOUT_SPACING)
            };
            let found = self.paths.search(self.seen.mine[ant], SCOUTING_RANGE, |visit| {
                kept.map_or_else(|| is_free(visit.at), |kept| kept == visit.at)
            });
            self.targets[ant] = 0;
            if let Some(target) =
                found.filter(|target| self.steer(ant, |to| (to == target.first).then_some(())))
            {
                self.targets[ant] = size.index(target.at) as i32 + 1;
                taken.push(target.at);
            }
        }
    }

    /// Sends the remaining ants toward the nearest stale cells, however far, and answers.
    pub fn finish(mut self) -> Result<Ports> {
        if !self.idle().is_empty() {
            let frontier = self.paths.field(self.chart.stalest(&self.paths));
            self.march(self.idle(), &frontier);
        }
        for ant in self.idle() {
            self.steer(ant, |_| Some(()));
        }
        let orders: Vec<_> = self.orders.iter().map(|order| order.unwrap_or(Order::Stay)).collect();
        Ports::default()
            .with_tensor("memory", &[self.size.rows, self.size.cols], self.chart.cells())
            .with_tensor("ant_memory", &[orders.len()], &self.targets)
            .with_json("orders", &orders)
    }
}
