//! The tables of a final: everyone plays as often, on the same boards, and meets the others evenly.

use agon_games::Dice;
use std::collections::HashMap;

/// Entries that play one seed on one board, once in each rotation of the seats.
#[derive(Debug)]
pub struct Sitting {
    /// Which of the tables.
    pub table: usize,
    /// Indices into the entries.
    pub seats: Vec<usize>,
}

/// `owners` are by entry, and `tables` are the numbers of seats that there are boards for. In each
/// lap, everyone sits down at one board. There are laps until each entry has had `games`.
pub fn schedule(owners: &[usize], tables: &[usize], games: usize, dice: &mut Dice) -> Vec<Sitting> {
    let different = std::collections::BTreeSet::from_iter(owners).len();
    let mut fitting = Vec::from_iter((0..tables.len()).filter(|&table| tables[table] <= different));
    dice.shuffle(&mut fitting);
    let (mut order, mut played) = (Vec::from_iter(0..owners.len()), vec![0; owners.len()]);
    let mut met = vec![HashMap::<usize, usize>::new(); owners.len()];
    let (mut sittings, mut target) = (Vec::new(), 0);
    for &table in fitting.iter().cycle() {
        if target >= games {
            break;
        }
        target += tables[table];
        dice.shuffle(&mut order);
        for &first in &order {
            if played[first] >= target {
                continue;
            }
            // For each entry, its meetings with those who are seated.
            let (mut seats, mut known) = (vec![first], vec![0; owners.len()]);
            while seats.len() < tables[table] {
                met[seats[seats.len() - 1]]
                    .iter()
                    .for_each(|(&other, count)| known[other] += count);
                let is_free =
                    |entry: &&usize| seats.iter().all(|&seated| owners[seated] != owners[**entry]);
                let fit = |&&entry: &&usize| {
                    (
                        played[entry].saturating_sub(target),
                        known[entry] + usize::from(played[entry] >= target),
                        played[entry],
                    )
                };
                seats.push(
                    *order.iter().filter(is_free).min_by_key(fit).expect("there are owners enough"),
                );
            }
            for &entry in &seats {
                played[entry] += seats.len();
                seats.iter().for_each(|&other| *met[entry].entry(other).or_default() += 1);
            }
            sittings.push(Sitting { table, seats });
        }
    }
    sittings
}
