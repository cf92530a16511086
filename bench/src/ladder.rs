//! Each sample agent against the one before it.

use crate::arena::{Arena, map_of_2011};
use crate::report::Report;
use anyhow::Result;
use std::cmp::Ordering;

/// The agents were tuned on generated maps with seeds below this.
const FIRST_SEED: u64 = 1000;
const MAPS: [&str; 6] = [
    "cell_maze_p02_06",
    "cell_maze_p02_08",
    "maze_02p_02",
    "maze_p02_40",
    "random_walk_p02_32",
    "random_walk_p02_57",
];

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    let old: Option<Vec<_>> = MAPS.into_iter().map(map_of_2011).collect::<Result<_>>()?;
    let old = old.iter().flatten().map(|map| Some(map.as_str())).cycle().take(36).collect();
    for (name, maps) in [("generated maps", vec![None; 60]), ("the 2011 maps", old)] {
        for pair in [["forager", "random"], ["raider", "forager"]] {
            if !maps.is_empty() {
                let [wins, draws, losses] = record(arena, pair, &maps)?;
                let what = format_args!("{} on {name}, of decided games", pair.join(" beats "));
                report.at_least(what, 100.0 * wins / (wins + losses), "%", 80.0);
                report.note(format_args!("{wins} won, {draws} drawn, {losses} lost"));
            }
        }
    }
    Ok(())
}

fn record(arena: &Arena, pair: [&str; 2], maps: &[Option<&str>]) -> Result<[f64; 3]> {
    let [first, second] = pair.map(|name| arena.load(&format!("builtin:{name}")));
    let (mut agents, mut record) = ([first?, second?], [0.0; 3]);
    for (game, &map) in maps.iter().enumerate() {
        // Seats change hands after each round of the maps.
        let seat = game / MAPS.len() % 2;
        agents.rotate_left(seat);
        let seats = arena.play(&agents, map, FIRST_SEED + game as u64)?.summary.seats;
        agents.rotate_left(seat);
        record[match seats[seat].rank.cmp(&seats[1 - seat].rank) {
            Ordering::Less => 0,
            Ordering::Equal => 1,
            Ordering::Greater => 2,
        }] += 1.0;
    }
    Ok(record)
}
