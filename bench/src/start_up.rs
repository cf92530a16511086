//! What `agon match` spends before it plays, with a warm cache.

use crate::arena::{Arena, agon};
use crate::report::Report;
use crate::timing::medians;
use anyhow::{Context, Result, ensure};
use std::time::Instant;

pub fn measure(_: &Arena, report: &mut Report) -> Result<()> {
    for agents in [["raider", "raider"], ["scent", "scent"], ["random", "random"]] {
        // Most matches end early, so look for one that does not.
        let lasts = |seed: &u32| run(agents, *seed, 1000).is_ok_and(|(_, turns)| turns == 1000);
        let seed = (1..500).find(lasts).context("no match lasts 1,000 turns")?;
        let [first, whole] =
            medians(25, || Ok([run(agents, seed, 1)?.0, run(agents, seed, 1000)?.0]))?;
        let what = format_args!("{}, a 1-turn match to a 1,000-turn one", agents.join(" and "));
        report.at_most(what, 100.0 * first / whole, "%", 10.0);
        report.note(format_args!("seed {seed}: {first:.1} ms and {whole:.0} ms of wall time"));
    }
    Ok(())
}

/// The whole process's milliseconds, and the turns that were played.
fn run(agents: [&str; 2], seed: u32, turns: u32) -> Result<(f64, u64)> {
    let mut agon = agon()?;
    agon.args(["match", "ants", "--json", &format!("--seed={seed}"), &format!("--turns={turns}")]);
    let start = Instant::now();
    let output = agon.args(agents.map(|name| format!("builtin:{name}"))).output()?;
    let ms = start.elapsed().as_secs_f64() * 1e3;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    Ok((ms, summary["turns"].as_u64().context("no `turns`")?))
}
