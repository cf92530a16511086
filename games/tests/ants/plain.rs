//! The rules as they are written, with no regard for speed, and the fast engine beside them.

use crate::{crowded_map, seeded};
use agon_games::ants::map::Map;
use agon_games::ants::{Cell, Engine, Order, Size, State};
use agon_games::{Dice, Observation, Seed};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
struct Ant {
    at: Cell,
    owner: usize,
    id: u32,
}

#[derive(Clone, Copy)]
struct Hill {
    at: Cell,
    owner: usize,
    stamp: u32,
}

/// The food counts as one more party, after the seats.
struct Plain {
    map: Map,
    turn: u32,
    ants: Vec<Ant>,
    hills: Vec<Hill>,
    food: BTreeSet<Cell>,
    hive: Vec<usize>,
    scores: Vec<i64>,
    born: Vec<u32>,
    sight: Vec<BTreeSet<Cell>>,
    known_water: Vec<BTreeSet<Cell>>,
    leader: Option<usize>,
    count: u32,
}

impl Plain {
    fn new(map: &Map) -> Self {
        let players = map.players;
        let mut plain = Plain {
            map: map.clone(),
            turn: 0,
            ants: Vec::new(),
            hills: map
                .hills
                .iter()
                .map(|hill| Hill { at: hill.at, owner: hill.owner, stamp: 0 })
                .collect(),
            food: BTreeSet::new(),
            hive: vec![0; players],
            scores: vec![(map.hills.len() / players) as i64; players],
            born: vec![0; players],
            sight: vec![BTreeSet::new(); players],
            known_water: vec![BTreeSet::new(); players],
            leader: None,
            count: 0,
        };
        map.hills.iter().for_each(|hill| plain.hatch(hill.at, hill.owner));
        plain.look();
        plain
    }

    fn hatch(&mut self, at: Cell, owner: usize) {
        self.ants.push(Ant { at, owner, id: self.born[owner] });
        self.born[owner] += 1;
        self.ants.sort_by_key(|ant| ant.at);
    }

    fn ant_on(&self, at: Cell) -> Option<Ant> {
        self.ants.iter().copied().find(|ant| ant.at == at)
    }

    fn mine(&self, seat: usize) -> impl Iterator<Item = &Ant> {
        self.ants.iter().filter(move |ant| ant.owner == seat)
    }

    fn hills_of(&self, seat: usize) -> i64 {
        self.hills.iter().filter(|hill| hill.owner == seat).count() as i64
    }

    fn foes(&self, ant: &Ant) -> Vec<Ant> {
        let near = |other: &Ant| {
            other.owner != ant.owner && self.map.size.distance2(ant.at, other.at) <= 5
        };
        self.ants.iter().copied().filter(near).collect()
    }

    fn kill(&mut self, dies: impl Fn(&Self, &Ant) -> bool) -> Vec<Cell> {
        let dead: Vec<_> =
            self.ants.iter().filter(|ant| dies(self, ant)).map(|ant| ant.at).collect();
        self.ants.retain(|ant| !dead.contains(&ant.at));
        dead
    }

    fn advance(&mut self, orders: &[Vec<Order>], new_food: &[Cell]) {
        let size = self.map.size;
        self.turn += 1;
        let mut orders: Vec<_> = orders.iter().map(|orders| orders.iter()).collect();
        for ant in &mut self.ants {
            let (rows, cols) = orders[ant.owner].next().unwrap().offset();
            let target = size.wrap(i32::from(ant.at.row) + rows, i32::from(ant.at.col) + cols);
            if !self.map.water.contains(target) && !self.food.contains(&target) {
                ant.at = target;
            }
        }
        self.ants.sort_by_key(|ant| ant.at);
        let mut dead = self
            .kill(|plain, ant| plain.ants.iter().filter(|other| other.at == ant.at).count() > 1);
        dead.extend(self.kill(|plain, ant| {
            plain.foes(ant).iter().any(|foe| plain.foes(foe).len() <= plain.foes(ant).len())
        }));
        let stalled = self
            .hills
            .iter()
            .any(|hill| dead.contains(&hill.at) && Some(hill.owner) != self.leader);

        for index in (0..self.hills.len()).rev() {
            let hill = self.hills[index];
            match self.ant_on(hill.at) {
                Some(ant) if ant.owner == hill.owner => self.hills[index].stamp = self.turn,
                Some(ant) => {
                    self.scores[ant.owner] += 2;
                    self.scores[hill.owner] -= 1;
                    self.count = 0;
                    self.hills.remove(index);
                }
                None => {}
            }
        }
        let mut by_stamp: Vec<_> = (0..self.hills.len()).collect();
        by_stamp.sort_by_key(|&index| self.hills[index].stamp);
        for index in by_stamp {
            let Hill { at, owner, .. } = self.hills[index];
            if self.hive[owner] > 0 && self.ant_on(at).is_none() {
                self.hive[owner] -= 1;
                self.hills[index].stamp = self.turn;
                self.hatch(at, owner);
            }
        }
        for at in self.food.clone() {
            let owners: BTreeSet<_> = self
                .ants
                .iter()
                .filter(|ant| size.distance2(ant.at, at) == 1)
                .map(|ant| ant.owner)
                .collect();
            if let Some(&owner) = owners.first() {
                self.food.remove(&at);
                self.hive[owner] += usize::from(owners.len() == 1);
            }
        }
        for &at in new_food {
            if !self.map.water.contains(at) && self.ant_on(at).is_none() {
                self.food.insert(at);
            }
        }

        let weight =
            |seat| self.mine(seat).count() + self.hive[seat] * self.hills_of(seat) as usize;
        let weights: Vec<_> = (0..self.map.players).map(weight).chain([self.food.len()]).collect();
        let dominant =
            weights.iter().position(|weight| 20 * weight >= 17 * weights.iter().sum::<usize>());
        if dominant != self.leader || dominant.is_none() {
            self.count = u32::from(dominant.is_some());
        } else if !stalled {
            self.count += 1;
        }
        self.leader = dominant;
        self.look();
    }

    fn look(&mut self) {
        let size = self.map.size;
        for seat in 0..self.map.players {
            let seen = |&at: &Cell| self.mine(seat).any(|ant| size.distance2(ant.at, at) <= 77);
            self.sight[seat] = size.cells().filter(seen).collect();
            self.known_water[seat]
                .extend(self.sight[seat].iter().filter(|&&at| self.map.water.contains(at)));
        }
    }

    fn end(&self, max_turns: u32) -> Option<(&'static str, Vec<i64>)> {
        let seats = || 0..self.map.players;
        let alive: Vec<_> = seats().filter(|&seat| self.mine(seat).count() > 0).collect();
        let catches = |a: usize, b: usize| {
            let best = self.scores[a] + 2 * (self.hills.len() as i64 - self.hills_of(a));
            let worst = self.scores[b] - self.hills_of(b);
            (self.scores[a] < self.scores[b] && best >= worst)
                || (self.scores[a] == self.scores[b] && best > worst)
        };
        let mut scores = self.scores.clone();
        let end = if alive.is_empty() {
            "extermination"
        } else if let [survivor] = alive[..] {
            for other in seats().filter(|&other| other != survivor) {
                scores[survivor] += 2 * self.hills_of(other);
                scores[other] -= self.hills_of(other);
            }
            "lone_survivor"
        } else if self.count >= 150 {
            if self.leader == Some(self.map.players) { "idle_food" } else { "domination" }
        } else if !alive
            .iter()
            .any(|&a| self.hills_of(a) > 0 && seats().any(|b| a != b && catches(a, b)))
        {
            "rank_stabilized"
        } else if self.turn == max_turns {
            "turn_limit"
        } else {
            return None;
        };
        Some((end, scores))
    }

    fn state(&self) -> State {
        let mut hills: Vec<_> =
            self.hills.iter().map(|hill| (hill.at.row, hill.at.col, hill.owner)).collect();
        hills.sort();
        State {
            ants: self.ants.iter().map(|ant| (ant.at.row, ant.at.col, ant.owner)).collect(),
            food: self.food.iter().copied().collect(),
            hills,
            hive: self.hive.clone(),
            scores: self.scores.clone(),
            visible: self.sight.iter().map(BTreeSet::len).collect(),
        }
    }

    fn observation(&self, seat: usize) -> Value {
        let (size, state, sight) = (self.map.size, self.state(), &self.sight[seat]);
        let mut by_offset: Vec<_> = (0..self.map.players).collect();
        by_offset.sort_by_key(|&other| {
            let (from, to) = (self.map.hills[seat].at, self.map.hills[other].at);
            size.wrap(
                i32::from(to.row) - i32::from(from.row),
                i32::from(to.col) - i32::from(from.col),
            )
        });
        let seen = |things: &[(u8, u8, usize)]| -> Vec<_> {
            let in_sight =
                things.iter().filter(|&&(row, col, _)| sight.contains(&Cell { row, col }));
            in_sight
                .map(|&(row, col, owner)| {
                    (row, col, by_offset.iter().position(|&other| other == owner).unwrap())
                })
                .collect()
        };
        json!({
            "size": [size.rows, size.cols],
            "mine": Vec::from_iter(self.mine(seat).map(|ant| ant.at)),
            "ids": Vec::from_iter(self.mine(seat).map(|ant| ant.id)),
            "foes": Vec::from_iter(seen(&state.ants).into_iter().filter(|foe| foe.2 != 0)),
            "food": Vec::from_iter(self.food.intersection(sight)),
            "hills": seen(&state.hills),
            "water": {"rle": runs(size, &self.known_water[seat])},
            "vis": {"rle": runs(size, sight)},
        })
    }
}

fn runs(size: Size, members: &BTreeSet<Cell>) -> Vec<usize> {
    let flags: Vec<_> = size.cells().map(|at| usize::from(members.contains(&at))).collect();
    flags.chunk_by(PartialEq::eq).flat_map(|run| [run[0], run.len()]).collect()
}

/// Half of the ants head for an enemy hill, so that there are battles and razes.
pub fn brawl(map: &Map, engine: &Engine, seat: usize, dice: &mut Dice) -> Vec<Order> {
    let foreign: Vec<_> = map.hills.iter().filter(|hill| hill.owner != seat).collect();
    let order = |ant: &agon_games::ants::Ant| {
        let goal = foreign[ant.id as usize % foreign.len()].at;
        let closest = Order::ALL
            .into_iter()
            .min_by_key(|order| map.size.distance2(map.size.step(ant.at, order.offset()), goal));
        closest
            .filter(|_| ant.id % 2 == 1 && dice.below(3) > 0)
            .unwrap_or(Order::ALL[dice.below(5)])
    };
    engine.ants(seat).iter().map(order).collect()
}

/// Food anywhere, and some within reach of each hill so that colonies grow.
pub fn rain(map: &Map, dice: &mut Dice) -> Vec<Cell> {
    let mut near = |at: Cell, reach: usize| {
        let mut offset = || dice.below(2 * reach + 1) as i32 - reach as i32;
        map.size.wrap(i32::from(at.row) + offset(), i32::from(at.col) + offset())
    };
    map.hills.iter().flat_map(|hill| [near(hill.at, 3), near(hill.at, 40)]).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Observations are compared too, which covers fog, labels, and ids following their ants.
    #[test]
    fn the_fast_engine_agrees_with_the_plain_one(players in 2..6_usize, seed in 0..10_000_u64, max_turns in 40..220_u32) {
        let map = crowded_map(players, seed);
        let (mut fast, mut plain) = (Engine::new(&map, &map.listed_homes(), max_turns), Plain::new(&map));
        let (mut dice, mut view) = (Seed::from(seed).dice(), Observation::default());
        while fast.outcome().is_none() {
            let orders: Vec<_> = (0..players).map(|seat| brawl(&map, &fast, seat, &mut dice)).collect();
            for (seat, orders) in orders.iter().enumerate() {
                // Later seats go unobserved for longer, and must still know what their ants passed.
                if (fast.turn() as usize).is_multiple_of(1 + 4 * seat) {
                    fast.observe(seat, &mut view);
                    prop_assert_eq!(serde_json::from_str::<Value>(&view.json).unwrap(), plain.observation(seat));
                }
                fast.command(seat, orders);
            }
            let food = rain(&map, &mut dice);
            fast.advance(|engine| food.iter().for_each(|&at| _ = engine.drop_food(at)));
            plain.advance(&orders, &food);
            prop_assert_eq!(fast.state(), plain.state());
            let outcome = fast.outcome();
            prop_assert_eq!(outcome.as_ref().map(|outcome| (outcome.end.as_str(), outcome.scores.clone())), plain.end(max_turns));
        }
    }
}
