//! What the sandbox adds to a match of light agents.

use crate::arena::{Arena, map_of_2011};
use crate::report::Report;
use crate::timing::{cpu_us_each, medians};
use agon_agent::{Ports, Value};
use agon_games::Observation;
use agon_runtime::replay::{Playback, Slot};
use agon_runtime::{Answer, Match, Replay};
use anyhow::{Error, Result, bail, ensure};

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
    let agents = vec![arena.load("bench/drifter")?; seats];
    let (replay, mut sent) = (arena.play(&agents, map, 1)?, Vec::new());
    let same = natively(arena.referee(&agents, map, 1)?, |json| sent.push(json.to_owned()))?;
    ensure!(same.summary.digest == replay.summary.digest, "the two sides played different games");
    let turns = replay.summary.turns;
    let [sandboxed, native, thinking] = medians(15, || {
        Ok([
            cpu_us_each(|| Ok(arena.play(&agents, map, 1)?.summary.turns))?,
            cpu_us_each(|| Ok(natively(arena.referee(&agents, map, 1)?, |_| ())?.summary.turns))?,
            cpu_us_each(|| sent.iter().try_for_each(|json| think(json).map(drop)).map(|()| turns))?,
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

fn think(observation: &str) -> Result<String> {
    let inputs = Ports::default().with("observation", Value::Json(observation.to_owned()));
    match drifter::step(inputs).map_err(Error::msg)?.0.pop().map(|port| port.value) {
        Some(Value::Json(orders)) => Ok(orders),
        _ => bail!("the drifter gave no orders"),
    }
}

fn natively(mut referee: Match, mut watch: impl FnMut(&str)) -> Result<Replay> {
    let mut view = Observation::default();
    while !referee.is_over() {
        for seat in 0..referee.header().entrants.len() {
            if referee.is_waiting_for(seat) {
                referee.observe(seat, &mut view)?;
                watch(&view.json);
                referee.answer(seat, Ok(&Answer { orders: think(&view.json)?, fuel: 0 }))?;
            }
        }
        referee.advance()?;
    }
    Ok(referee.into_replay().expect("the match is over"))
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
