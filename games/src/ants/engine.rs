//! The position, and the phases of a turn. Nothing here is random.

use super::ending::Dominance;
use super::grid::{Bits, Cell, Grid, Size, and, each_cell};
use super::map::{Hill, Map};
use super::orders::Order;
use super::ranges::Ranges;
use serde::{Deserialize, Serialize};

/// A game of Ants, less its food supply.
pub struct Engine {
    pub(super) size: Size,
    pub(super) water: Bits,
    pub(super) food: Bits,
    pub(super) food_count: usize,
    /// Every seat's ants.
    pub(super) ants: Bits,
    /// Meaningful only where `ants` has a cell.
    pub(super) occupant: Grid<Occupant>,
    /// Standing hills, row-major.
    pub(super) hills: Vec<StandingHill>,
    pub(super) colonies: Vec<Colony>,
    pub(super) dominance: Dominance,
    pub(super) turn: u32,
    pub(super) max_turns: u32,
    ranges: Ranges,
    /// Where ants died this turn.
    fallen: Bits,
    /// Empty between phases.
    scratch: Vec<Cell>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Occupant {
    pub owner: u8,
    /// Foes in attack range. Meaningful only during combat.
    load: u8,
    id: u32,
}

#[derive(Clone, Copy)]
pub(super) struct StandingHill {
    pub at: Cell,
    pub owner: usize,
    /// The last turn on which an own ant stood or was born here.
    stamp: u32,
    /// Its place in the map's list, which settles equal stamps.
    listed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ant {
    pub at: Cell,
    pub id: u32,
}

pub(super) struct Colony {
    /// Row-major.
    pub ants: Vec<Ant>,
    /// One for each ant, or none for a colony that stands still.
    pub orders: Vec<Order>,
    pub hive: usize,
    pub score: i64,
    /// These two are as of its last look.
    pub sight: Bits,
    pub known_water: Bits,
    /// `known_water` as JSON, or empty when that is out of date.
    pub water_json: Vec<u8>,
    /// The number by which this colony knows each seat.
    pub labels: Vec<u8>,
    has_looked: bool,
    /// Where its ants stood on the turns since then, but for this one.
    trail: Option<Bits>,
    /// Where its ants stand after moving.
    cells: Bits,
    next_id: u32,
    /// The hills that it opened with.
    homes: i64,
    /// Foes that fell in battle within its ants' range.
    kills: i64,
}

/// The referee's view of a position.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub ants: Vec<(u8, u8, usize)>,
    pub food: Vec<Cell>,
    pub hills: Vec<(u8, u8, usize)>,
    pub hive: Vec<usize>,
    pub scores: Vec<i64>,
    pub visible: Vec<usize>,
}

impl Engine {
    /// The opening position, without food. `homes` lists each seat's hills in the order of its ids.
    pub fn new(map: &Map, homes: &[Vec<Cell>], max_turns: u32) -> Self {
        let size = map.size;
        let stand = |(listed, hill): (usize, &Hill)| StandingHill {
            at: hill.at,
            owner: hill.owner,
            stamp: 0,
            listed,
        };
        let mut hills: Vec<_> = map.hills.iter().enumerate().map(stand).collect();
        hills.sort_by_key(|hill| hill.at);
        let colony = |seat| Colony {
            ants: Vec::new(),
            orders: Vec::new(),
            hive: 0,
            score: homes[0].len() as i64,
            sight: Bits::new(size),
            known_water: Bits::new(size),
            water_json: Vec::new(),
            labels: labels(size, homes, seat),
            has_looked: false,
            trail: None,
            cells: Bits::new(size),
            next_id: 0,
            homes: homes[seat].len() as i64,
            kills: 0,
        };
        let mut engine = Engine {
            size,
            water: map.water.clone(),
            food: Bits::new(size),
            food_count: 0,
            ants: Bits::new(size),
            occupant: Grid::new(size, Occupant::default()),
            hills,
            colonies: (0..map.players).map(colony).collect(),
            dominance: Dominance::default(),
            turn: 0,
            max_turns,
            ranges: Ranges::new(size),
            fallen: Bits::new(size),
            scratch: Vec::new(),
        };
        for (seat, home) in homes.iter().enumerate() {
            home.iter().for_each(|&at| engine.hatch(seat, at));
        }
        engine.settle();
        engine
    }

    /// Takes in the ants that were hatched outside a turn.
    pub(super) fn settle(&mut self) {
        self.muster();
        self.colonies.iter_mut().for_each(|colony| colony.has_looked = false);
    }

    /// Turns played so far.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// A seat's ants, row-major.
    pub fn ants(&self, seat: usize) -> &[Ant] {
        &self.colonies[seat].ants
    }

    /// Sets this turn's orders for a seat, one for each of its ants.
    pub fn command(&mut self, seat: usize, orders: &[Order]) {
        let kept = &mut self.colonies[seat].orders;
        kept.clear();
        kept.extend_from_slice(orders);
    }

    /// Puts food on land that is free of ants and food, and says whether it could.
    pub fn drop_food(&mut self, at: Cell) -> bool {
        let free = !(self.water.contains(at) || self.ants.contains(at) || self.food.contains(at));
        if free {
            self.food.insert(at);
            self.food_count += 1;
        }
        free
    }

    /// Plays one turn. `supply` drops the new food.
    pub fn advance<T>(&mut self, supply: impl FnOnce(&mut Self) -> T) -> T {
        self.turn += 1;
        self.leave_trails();
        self.march();
        self.fight();
        let besieged = self.hills.iter().filter(|hill| self.fallen.contains(hill.at));
        let stalled = self.dominance.is_stalled_by(besieged.map(|hill| hill.owner));
        self.raze();
        self.spawn();
        self.muster();
        self.gather();
        let supplied = supply(self);
        self.dominance.track(self.dominant(), stalled);
        supplied
    }

    pub fn state(&self) -> State {
        let ant = |at: Cell| (at.row, at.col, usize::from(self.occupant[at].owner));
        let hill = |hill: &StandingHill| (hill.at.row, hill.at.col, hill.owner);
        let colonies = || self.colonies.iter();
        let mut sight = Bits::new(self.size);
        let visible = |colony: &Colony| {
            self.ranges.survey(colony.ants.iter().map(|ant| ant.at), &mut sight);
            sight.count()
        };
        State {
            ants: self.ants.cells().into_iter().map(ant).collect(),
            food: self.food.cells(),
            hills: self.hills.iter().map(hill).collect(),
            hive: colonies().map(|colony| colony.hive).collect(),
            scores: colonies().map(|colony| colony.score).collect(),
            visible: colonies().map(visible).collect(),
        }
    }

    pub(super) fn tally(&self, seat: usize) -> crate::Tally {
        let Colony { ref ants, hive, score, next_id, homes, kills, .. } = self.colonies[seat];
        let (births, deaths) = (i64::from(next_id) - homes, i64::from(next_id) - ants.len() as i64);
        let lost = homes - self.hills.iter().filter(|hill| hill.owner == seat).count() as i64;
        let razed = (score - homes + lost) / 2;
        let events = vec![births + hive as i64, births, deaths, kills, razed, lost];
        crate::Tally { score, events, is_out: ants.is_empty() }
    }

    /// Blocking and movement. Until `muster`, colonies still list their dead.
    fn march(&mut self) {
        self.ants.clear();
        self.fallen.clear();
        for (owner, colony) in (0..).zip(&mut self.colonies) {
            colony.cells.clear();
            colony.orders.resize(colony.ants.len(), Order::Stay);
            for (ant, order) in colony.ants.iter_mut().zip(colony.orders.drain(..)) {
                let target = self.size.step(ant.at, order.offset());
                let blocked = self.water.contains(target) | self.food.contains(target);
                ant.at = if blocked { ant.at } else { target };
                if self.ants.contains(ant.at) || self.fallen.contains(ant.at) {
                    self.ants.remove(ant.at);
                    self.fallen.insert(ant.at);
                } else {
                    self.ants.insert(ant.at);
                    colony.cells.insert(ant.at);
                    self.occupant[ant.at] = Occupant { owner, load: 0, id: ant.id };
                }
            }
        }
    }

    fn fight(&mut self) {
        let mut fighters = std::mem::take(&mut self.scratch);
        for colony in &self.colonies {
            for ant in &colony.ants {
                if self.ranges.in_battle(ant.at, &self.ants, &colony.cells)
                    && self.ants.contains(ant.at)
                {
                    fighters.push(ant.at);
                }
            }
        }
        for &at in &fighters {
            self.occupant[at].load = self.foes(at).count() as u8;
        }
        fighters.retain(|&at| self.foes(at).any(|foe| foe.load <= self.occupant[at].load));
        for &at in &fighters {
            let victors = self.foes(at).fold(0_u32, |seats, foe| seats | 1 << foe.owner);
            for (seat, colony) in self.colonies.iter_mut().enumerate() {
                colony.kills += i64::from(victors >> seat & 1);
            }
        }
        for at in fighters.drain(..) {
            self.ants.remove(at);
            self.fallen.insert(at);
        }
        self.scratch = fighters;
    }

    fn foes(&self, of: Cell) -> impl Iterator<Item = Occupant> {
        let near = self.ranges.attack_cells(of).filter(|&at| self.ants.contains(at));
        near.map(|at| self.occupant[at]).filter(move |other| other.owner != self.occupant[of].owner)
    }

    fn raze(&mut self) {
        self.hills.retain_mut(|hill| {
            if !self.ants.contains(hill.at) {
                return true;
            }
            let visitor = usize::from(self.occupant[hill.at].owner);
            if visitor == hill.owner {
                hill.stamp = self.turn;
                return true;
            }
            self.colonies[visitor].score += 2;
            self.colonies[hill.owner].score -= 1;
            self.dominance.restart();
            false
        });
    }

    fn spawn(&mut self) {
        for seat in 0..self.colonies.len() {
            while self.colonies[seat].hive > 0 {
                let own = self.hills.iter_mut().filter(|hill| hill.owner == seat);
                let free = own.filter(|hill| !self.ants.contains(hill.at));
                let Some(stalest) = free.min_by_key(|hill| (hill.stamp, hill.listed)) else {
                    break;
                };
                stalest.stamp = self.turn;
                let at = stalest.at;
                self.colonies[seat].hive -= 1;
                self.hatch(seat, at);
            }
        }
    }

    pub(super) fn hatch(&mut self, seat: usize, at: Cell) {
        let id = self.colonies[seat].next_id;
        self.colonies[seat].next_id += 1;
        self.ants.insert(at);
        self.occupant[at] = Occupant { owner: seat as u8, load: 0, id };
    }

    /// Lists each colony's living ants. Reading them off the bitboard sorts them for free.
    fn muster(&mut self) {
        self.colonies.iter_mut().for_each(|colony| colony.ants.clear());
        self.ants.each_within(&self.ants, |at| {
            let Occupant { owner, id, .. } = self.occupant[at];
            self.colonies[usize::from(owner)].ants.push(Ant { at, id });
        });
    }

    fn gather(&mut self) {
        let mut within_reach = std::mem::take(&mut self.scratch);
        let words = |row| and(self.food.rows[row], self.ants.roughly_beside(row));
        each_cell(self.size.rows, words, |at| within_reach.push(at));
        for at in within_reach.drain(..) {
            let beside = self.size.neighbours(at).into_iter();
            let seats = beside
                .filter(|&near| self.ants.contains(near))
                .fold(0_u32, |seats, near| seats | 1 << self.occupant[near].owner);
            if seats.is_power_of_two() {
                self.colonies[seats.ilog2() as usize].hive += 1;
            }
            if seats != 0 {
                self.food.remove(at);
                self.food_count -= 1;
            }
        }
        self.scratch = within_reach;
    }

    /// Sight is much of a turn's cost, and a replay is mostly played without it. So a colony that
    /// nobody observes only notes where it has been.
    fn leave_trails(&mut self) {
        for colony in &mut self.colonies {
            if !std::mem::take(&mut colony.has_looked) {
                let trail = colony.trail.get_or_insert_with(|| Bits::new(self.size));
                colony.ants.iter().for_each(|ant| trail.insert(ant.at));
            }
        }
    }

    /// Brings a colony's sight and its knowledge of the water up to this turn.
    pub(super) fn look(&mut self, seat: usize) {
        let colony = &mut self.colonies[seat];
        if std::mem::replace(&mut colony.has_looked, true) {
            return;
        }
        let mut has_learnt = false;
        if let Some(trail) = colony.trail.take() {
            self.ranges.survey(trail.cells(), &mut colony.sight);
            has_learnt = colony.known_water.absorb(&colony.sight, &self.water);
        }
        self.ranges.survey(colony.ants.iter().map(|ant| ant.at), &mut colony.sight);
        if colony.known_water.absorb(&colony.sight, &self.water) || has_learnt {
            colony.water_json.clear();
        }
    }
}

/// Numbers the seats by where their first hills lie from the observer's, so that seat numbers
/// never show.
fn labels(size: Size, homes: &[Vec<Cell>], observer: usize) -> Vec<u8> {
    let first = |seat: usize| homes[seat].first().copied();
    let offset = |seat| Some(size.offset(first(observer)?, first(seat)?));
    let label = |seat| (0..homes.len()).filter(|&other| offset(other) < offset(seat)).count() as u8;
    (0..homes.len()).map(label).collect()
}
