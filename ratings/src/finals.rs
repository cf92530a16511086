//! The tables of a final: everyone plays as often, on the same boards, and meets the others evenly.

use agon_games::Dice;
use std::collections::BTreeSet;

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
    let different = BTreeSet::from_iter(owners).len();
    let mut fitting = Vec::from_iter((0..tables.len()).filter(|&table| tables[table] <= different));
    dice.shuffle(&mut fitting);
    let (mut order, mut played) = (Vec::from_iter(0..owners.len()), vec![0; owners.len()]);
    // For each entry, those whom it has met, and how often.
    let mut met = vec![Vec::<(u32, u32)>::new(); owners.len()];
    // For each entry, its meetings with those who are seated.
    let mut known = vec![0; owners.len()];
    let (mut sittings, mut target) = (Vec::new(), 0);
    for &table in fitting.iter().cycle() {
        if target >= games {
            break;
        }
        target += tables[table];
        dice.shuffle(&mut order);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &entry)| places[entry] = place);
        // Those who have yet to sit down, the least played first, as places in `order`.
        let mut waiting = BTreeSet::from_iter(
            (0..order.len()).map(|place| (played[order[place]], place)).filter(|at| at.0 < target),
        );
        for &first in &order {
            if played[first] >= target {
                continue;
            }
            let mut seats = vec![first];
            while seats.len() < tables[table] {
                met[seats[seats.len() - 1]]
                    .iter()
                    .for_each(|&(other, count)| known[other as usize] += count);
                let is_free =
                    |entry: &&usize| seats.iter().all(|&seated| owners[seated] != owners[**entry]);
                let fit = |&&entry: &&usize| {
                    (
                        played[entry].saturating_sub(target),
                        known[entry] + u32::from(played[entry] >= target),
                        played[entry],
                    )
                };
                // Nobody fits better than a stranger who waits, and in a large field one comes early.
                let stranger = (waiting.iter().map(|&(_, place)| &order[place]))
                    .find(|entry| known[**entry] == 0 && is_free(entry));
                let best = stranger.or_else(|| order.iter().filter(is_free).min_by_key(fit));
                let guest = *best.expect("there are owners enough");
                for (a, b) in seats.iter().flat_map(|&seated| [(seated, guest), (guest, seated)]) {
                    let mut earlier = met[a].iter_mut().take_while(|_| known[guest] > 0);
                    match earlier.find(|meeting| meeting.0 == b as u32) {
                        Some((_, count)) => *count += 1,
                        None => met[a].push((b as u32, 1)),
                    }
                }
                seats.push(guest);
            }
            for &host in &seats[..seats.len() - 1] {
                met[host].iter().for_each(|&(other, _)| known[other as usize] = 0);
            }
            for &entry in &seats {
                waiting.remove(&(played[entry], places[entry]));
                played[entry] += seats.len();
            }
            sittings.push(Sitting { table, seats });
        }
    }
    sittings
}
