//! Who plays next on a ladder.

use crate::shares::Shares;
use crate::skill::{BETA, Skill};
use agon_games::Dice;
use std::collections::{BTreeMap, BTreeSet};

/// An entry goes first once the ladder has played this many matches for each entry without it.
const PATIENCE: u64 = 2;

#[derive(Clone, Debug, Default)]
pub struct Contender {
    /// Counting from 0.
    pub owner: usize,
    pub class: usize,
    /// Changes when its agent does.
    pub version: i64,
    pub skill: Skill,
}

#[derive(Default)]
struct History {
    /// The number of the pairing that it was last in.
    last: u64,
    /// How often it has had each seat.
    seats: Vec<u32>,
}

/// The active entries, by id.
#[derive(Default)]
pub struct Field {
    entries: BTreeMap<i64, (Contender, History)>,
    /// Each once.
    owners: Vec<usize>,
    shares: Shares,
    pairings: u64,
}

#[derive(Debug)]
pub struct Pairing {
    /// Which of the tables.
    pub table: usize,
    /// Entries, by seat.
    pub seats: Vec<i64>,
    /// Each seat's owner, and what it was charged ahead.
    charges: Vec<(usize, f64)>,
}

impl Field {
    /// Entries that stay keep their history.
    pub fn set(&mut self, entries: impl IntoIterator<Item = (i64, Contender)>) {
        let mut before = std::mem::take(&mut self.entries);
        for (id, contender) in entries {
            let known = before.remove(&id);
            if known.as_ref().is_none_or(|(old, _)| old.version != contender.version) {
                self.shares.forget_cost(contender.owner);
            }
            let history = known
                .map_or(History { last: self.pairings, ..History::default() }, |known| known.1);
            self.entries.insert(id, (contender, history));
        }
        self.owners =
            Vec::from_iter(BTreeSet::from_iter(self.entries.values().map(|entry| entry.0.owner)));
    }

    pub fn update(&mut self, entry: i64, skill: Skill) {
        self.entries.entry(entry).and_modify(|entry| entry.0.skill = skill);
    }

    pub fn contender(&self, entry: i64) -> &Contender {
        &self.entries[&entry].0
    }

    /// `tables` are the numbers of seats that there are boards for. `None` if too few owners can
    /// fill any, or if it is better to wait for a match that is under way.
    pub fn pair(&mut self, tables: &[usize], dice: &mut Dice) -> Option<Pairing> {
        let smallest = *tables.iter().min().filter(|&&seats| seats <= self.owners.len())?;
        self.shares.review(&self.owners);
        let (shares, owners) = (&self.shares, &self.owners);
        let first = self.first(dice).or_else(|| {
            let least =
                self.entries.iter().min_by(|a, b| shares.last_resort(a.1.0.owner, b.1.0.owner));
            least.map(|(&id, _)| id)
        })?;
        let host = self.contender(first);
        let mut guests =
            Vec::from_iter(owners.iter().copied().filter(|&owner| owner != host.owner));
        let free = guests.iter().filter(|&&owner| shares.may_join(owner, host.owner)).count();
        if free + 1 < smallest {
            // Debt keeps no core idle. But an agent of unknown cost is not given a second one.
            guests.sort_by(|&a, &b| shares.last_resort(a, b));
            guests.truncate(smallest - 1);
            if guests
                .iter()
                .chain([&host.owner])
                .any(|&owner| shares.is_untried(owner) && shares.is_occupied(owner))
            {
                return None;
            }
            guests.sort_unstable();
        } else {
            guests.retain(|&owner| shares.may_join(owner, host.owner));
        }
        let fitting =
            Vec::from_iter((0..tables.len()).filter(|&table| tables[table] <= guests.len() + 1));
        let table = fitting[dice.below(fitting.len())];

        // Half of the matches stay within a class where they can, to feed its own ratings.
        let other_classes = if dice.below(2) == 0 { 0.001 } else { 1.0 };
        let mut candidates = Vec::from_iter(self.entries.iter().filter_map(|(&id, (guest, _))| {
            let weight = interest(host.skill, guest.skill)
                * if guest.class == host.class { 1.0 } else { other_classes };
            guests.binary_search(&guest.owner).ok().map(|_| ((id, guest.owner), weight))
        }));
        let mut seats = vec![first];
        while seats.len() < tables[table] {
            let (guest, owner) = draw(&candidates, dice)?;
            candidates.retain(|&((_, other), _)| other != owner);
            seats.push(guest);
        }
        Some(self.seat(table, seats, dice))
    }

    /// `took` is each seat's CPU time in seconds, or `None` for a match that failed.
    pub fn settle(&mut self, pairing: &Pairing, took: Option<&[f64]>) {
        for (seat, &(owner, charged)) in pairing.charges.iter().enumerate() {
            self.shares.end(owner, charged, took.map(|took| took[seat]));
        }
    }

    /// Whoever has waited too long, or else one that is uncertain.
    fn first(&self, dice: &mut Dice) -> Option<i64> {
        let due = self.entries.iter().filter(|(_, (entry, _))| self.shares.is_due(entry.owner));
        let (&longest, (_, history)) = due.clone().min_by_key(|(_, (_, history))| history.last)?;
        if self.pairings - history.last >= PATIENCE * self.entries.len() as u64 {
            return Some(longest);
        }
        draw(
            &Vec::from_iter(due.map(|(&id, (entry, _))| (id, entry.skill.uncertainty.powi(2)))),
            dice,
        )
    }

    /// Turns the table so that each gets a seat that it has had least.
    fn seat(&mut self, table: usize, mut seats: Vec<i64>, dice: &mut Dice) -> Pairing {
        dice.shuffle(&mut seats);
        let count = seats.len();
        let had = |id: &i64, seat: usize| {
            self.entries[id].1.seats.get(seat % count).copied().unwrap_or(0)
        };
        let turn = (0..count)
            .min_by_key(|&turn| (turn..).zip(&seats).map(|(seat, id)| had(id, seat)).sum::<u32>());
        seats.rotate_right(turn.unwrap_or(0));
        self.pairings += 1;
        let mut charges = Vec::new();
        for (seat, id) in seats.iter().enumerate() {
            let (entry, history) = self.entries.get_mut(id).expect("it was drawn from them");
            history.seats.resize(history.seats.len().max(count), 0);
            (history.last, history.seats[seat]) = (self.pairings, history.seats[seat] + 1);
            charges.push((entry.owner, self.shares.begin(entry.owner)));
        }
        Pairing { table, seats, charges }
    }
}

/// How much a game between them would teach: most when it is even, and the guest is uncertain.
fn interest(host: Skill, guest: Skill) -> f64 {
    let doubt = host.uncertainty.powi(2) + guest.uncertainty.powi(2);
    let gap = (host.mean - guest.mean).powi(2) / (2.0 * BETA * BETA + doubt);
    // The floor lets distant ratings meet now and then, which keeps the ladder in one piece.
    doubt * ((-gap).exp() + 0.001)
}

fn draw<T: Copy>(weighted: &[(T, f64)], dice: &mut Dice) -> Option<T> {
    const STEPS: usize = 1 << 30;
    let total: f64 = weighted.iter().map(|candidate| candidate.1).sum();
    let mut left = total * dice.below(STEPS) as f64 / STEPS as f64;
    let drawn = weighted.iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    drawn.or(weighted.last()).map(|candidate| candidate.0)
}
