//! Fighting only where no reply can win.
//!
//! An ant dies unless it has fewer foes than each of its foes has. Foes are assumed to be anywhere
//! that they could reach, and friends only where they have been told to go.

use agon_agent::ants::{Cell, Order, Size};
use agon_colony::Colony;
use std::cmp::Ordering;

const ATTACK_RANGE: usize = 5;
/// Within this squared distance, one move brings an ant into range.
const REACH: usize = 10;

pub struct Front {
    size: Size,
    /// Where each foe could stand next turn.
    foes: Vec<(Cell, Vec<Cell>)>,
    /// How many foes could attack each cell.
    pressure: Vec<u8>,
}

impl Front {
    pub fn survey(colony: &Colony) -> Front {
        let size = colony.size;
        let (mut foes, mut pressure) = (Vec::new(), vec![0; size.area()]);
        for foe in colony.seen.foes.iter().map(|foe| foe.cell()) {
            let moves = Order::ALL.map(|order| size.step(foe, order));
            let posts = Vec::from_iter(moves.into_iter().filter(|&at| colony.paths.is_land(at)));
            let around =
                (-3..=3).flat_map(|rows| (-3..=3).map(move |cols| size.shift(foe, rows, cols)));
            around
                .filter(|&at| posts.iter().any(|&post| size.distance2(post, at) <= ATTACK_RANGE))
                .for_each(|at| pressure[size.index(at)] += 1);
            foes.push((foe, posts));
        }
        Front { size, foes, pressure }
    }

    fn load(&self, at: Cell) -> usize {
        self.pressure[self.size.index(at)].into()
    }

    /// At worst, whether an ant at `at` wins, trades or loses beside this party, itself included.
    fn outlook(&self, at: Cell, party: &[(usize, Cell)]) -> Ordering {
        let in_range = |a: Cell, b: Cell| self.size.distance2(a, b) <= ATTACK_RANGE;
        let near = self.foes.iter().filter(|(foe, _)| self.size.distance2(*foe, at) <= REACH);
        let posts = near.flat_map(|(_, posts)| posts).filter(|&&post| in_range(post, at));
        let loads = posts.map(|&post| party.iter().filter(|(_, to)| in_range(post, *to)).count());
        loads.min().map_or(Ordering::Greater, |least| least.cmp(&self.load(at)))
    }

    /// Steps into range with every ant that can, less those that would lose, or would trade where
    /// that is not `worth_a_trade`.
    pub fn attack(&self, colony: &mut Colony, worth_a_trade: impl Fn(Cell) -> bool) {
        let mut party: Vec<(usize, Cell)> = Vec::new();
        for ant in colony.idle() {
            let options = Order::ALL.map(|order| self.size.step(colony.seen.mine[ant], order));
            let open = |&to: &Cell| {
                self.load(to) > 0 && colony.allows(ant, to) && party.iter().all(|&(_, at)| at != to)
            };
            let gap =
                |to: Cell| self.foes.iter().map(|(foe, _)| self.size.distance2(*foe, to)).min();
            let best = options.into_iter().filter(open).min_by_key(|&to| (self.load(to), gap(to)));
            party.extend(best.map(|to| (ant, to)));
        }
        // Each that drops out weakens the rest.
        loop {
            let holds = |&(_, to): &(usize, Cell)| match self.outlook(to, &party) {
                Ordering::Equal => worth_a_trade(to),
                outlook => outlook.is_gt(),
            };
            let rest = Vec::from_iter(party.iter().copied().filter(holds));
            if std::mem::replace(&mut party, rest).len() == party.len() {
                break;
            }
        }
        for (ant, post) in party {
            colony.steer(ant, |to| (to == post).then_some(()));
        }
    }

    /// Keeps the other ants out of range. One that cannot get out takes the lightest load.
    pub fn avoid(&self, colony: &mut Colony) {
        for ant in colony.idle() {
            let options = Order::ALL.map(|order| self.size.step(colony.seen.mine[ant], order));
            if !options.iter().any(|&to| self.load(to) == 0 && colony.allows(ant, to)) {
                colony.steer(ant, |to| Some(self.load(to)));
            }
        }
        colony
            .shunned
            .iter_mut()
            .zip(&self.pressure)
            .for_each(|(shunned, &load)| *shunned |= load > 0);
    }
}
