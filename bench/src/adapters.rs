//! The seven-plane adapter and orders in the sandbox, against the same in native jaq.

use crate::arena::{Arena, outside_file};
use crate::plain_jaq::Pipeline;
use crate::report::Report;
use crate::timing::{cpu_us_each, medians, time_in_span};
use agon_games::ants::Ants;
use agon_games::{Game, Observation, Seed};
use agon_runtime::Seat;
use agon_runtime::replay::Playback;
use anyhow::{Result, anyhow, ensure};
use std::hint::black_box;

const BATCH: u32 = 200;

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    for name in ["observation-small.json", "observation-large.json"] {
        if let Some(json) = outside_file("AGON_BENCH_DATA", name)? {
            compare(arena, report, name, &Ants.read_observation(json.trim().to_owned())?)?;
        }
    }
    let replay = arena.play(&vec![arena.load("builtin:raider")?; 2], None, 1)?;
    let (mut playback, mut view) = (Playback::new(&replay, &Ants)?, Observation::default());
    for _ in 0..replay.summary.rounds / 2 {
        playback.step()?;
    }
    playback.referee.observe(0, &mut view)?;
    compare(arena, report, "the middle of a match", &view)
}

fn compare(arena: &Arena, report: &mut Report, name: &str, view: &Observation) -> Result<()> {
    let seat =
        Seat::new(arena.load("bench/reflex")?, 0, Seed::from(0), arena.terms.limits(view.cells));
    let turn = || seat.call(&arena.sandbox, view, 1)?.answer.map_err(|fault| anyhow!("{fault}"));
    let pipeline = Pipeline::compile();
    ensure!(turn()?.orders == pipeline.turn(&view.json), "the two sides gave different orders");
    let batch = |once: &dyn Fn() -> Result<String>| {
        cpu_us_each(|| (0..BATCH).try_for_each(|_| black_box(once()).map(drop)).map(|()| BATCH))
    };
    let [whole, agent, native] = medians(25, || {
        let whole = batch(&|| Ok(turn()?.orders))?;
        let (traced, agent) = time_in_span("agent", || batch(&|| Ok(turn()?.orders)));
        traced?;
        let native = batch(&|| Ok(pipeline.turn(&view.json)))?;
        Ok([whole, agent.as_secs_f64() * 1e6 / f64::from(BATCH), native])
    })?;
    let sandboxed = whole - agent;
    report.at_most(format_args!("{name}, sandboxed to native jaq"), sandboxed / native, "x", 1.0);
    report.note(format_args!(
        "{} ants, {} cells; µs a turn: {sandboxed:.1} sandboxed ({whole:.1} with the agent), {native:.1} native",
        view.ids.len(),
        view.cells
    ));
    Ok(())
}
