//! Seat-turns for each CPU second, against kaggle-environments.

use crate::arena::{Arena, python};
use crate::report::Report;
use crate::timing::{cpu_us_each, medians};
use anyhow::{Context, Result};

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    let agents = vec![arena.load("builtin:random")?; 4];
    let calls = |seed| {
        let seats = arena.play(&agents, None, seed)?.summary.seats;
        anyhow::Ok(seats.iter().map(|seat| seat.generated).sum::<u32>())
    };
    let [theirs, ours] = medians(5, || Ok([geese()?, cpu_us_each(|| (0..20).map(calls).sum())?]))?;
    report.at_least("seat-turns a CPU second, Agon to Kaggle", theirs / ours, "x", 10.0);
    report.note(format_args!(
        "µs a seat-turn: {ours:.1} with builtin:random, {theirs:.0} in hungry_geese"
    ));
    Ok(())
}

fn geese() -> Result<f64> {
    python(&["bench/geese.py"])?.pop().context("bench/geese.py printed no time")
}
