//! What the sandbox adds to a match of light agents.

use crate::arena::{Arena, map_of_2011};
use crate::native::{Step, natively, think};
use crate::report::Report;
use crate::timing::{cpu_us_each, medians};
use agon_runtime::Replay;
use agon_runtime::replay::{Playback, Slot};
use anyhow::{Result, ensure};

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    for (name, seats) in [("random_walk_p02_57", 2), ("maze_p08_13", 8)] {
        if let Some(map) = map_of_2011(name)? {
            let hosting = compare(arena, report, name, Some(&map), seats)?;
            if seats == 2 {
                // A fiftieth of the 3.0 ms that the 2011 engine spends there, without its bots.
                report.at_most("the engine and hosting, a turn", hosting, " µs", 60.0);
            }
        }
    }
    compare(arena, report, "a generated map", None, 4).map(drop)
}

/// Returns what a turn costs beyond the agents' own native time.
fn compare(
    arena: &Arena,
    report: &mut Report,
    name: &str,
    map: Option<&str>,
    seats: usize,
) -> Result<f64> {
    let steps = vec![drifter::step as Step; seats];
    let agents = vec![arena.load("bench/drifter")?; seats];
    let (replay, mut sent) = (arena.play(&agents, map, 1)?, Vec::new());
    let same =
        natively(arena.referee(&agents, map, 1)?, &steps, |json| sent.push(json.to_owned()))?;
    ensure!(same.summary.digest == replay.summary.digest, "the two sides played different games");
    let turns = replay.summary.rounds;
    let [sandboxed, native, thinking] = medians(15, || {
        Ok([
            cpu_us_each(|| Ok(arena.play(&agents, map, 1)?.summary.rounds))?,
            cpu_us_each(|| {
                Ok(natively(arena.referee(&agents, map, 1)?, &steps, |_| ())?.summary.rounds)
            })?,
            cpu_us_each(|| {
                sent.iter()
                    .try_for_each(|json| think(drifter::step, json).map(drop))
                    .map(|()| turns)
            })?,
        ])
    })?;
    report.at_most(format_args!("{name}, sandboxed to native"), sandboxed / native, "x", 2.0);
    report.note(format_args!(
        "{seats} seats, {turns} turns, {} ants on average; µs a turn: {sandboxed:.1} sandboxed, \
         {native:.1} native, of which the agents take {thinking:.1}",
        ant_turns(&replay)? / turns as usize
    ));
    Ok(sandboxed - thinking)
}

fn ant_turns(replay: &Replay) -> Result<usize> {
    let (mut playback, mut total) = (Playback::new(replay, &agon_games::ants::Ants)?, 0);
    while let Some(slots) = playback.step()? {
        for (_, slot) in slots {
            if let Slot::Orders { orders, .. } = slot {
                total += orders.len();
            }
        }
    }
    Ok(total)
}
