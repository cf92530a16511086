//! Each command, route and Python call on a usual input and a far larger one. `bench/scale` takes
//! the times.

use crate::arena::{Arena, agon};
use crate::report::Report;
use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

/// Room for caches that the larger input outgrows. What is quadratic has ten.
const GROWTH: f64 = 2.0;

pub fn measure(_: &Arena, report: &mut Report) -> Result<()> {
    let mut script = Command::new("python3")
        .args(["-B", "bench/scale"])
        .env("AGON", agon()?.get_program())
        .stdout(Stdio::piped())
        .spawn()?;
    for line in BufReader::new(script.stdout.take().context("it is piped")?).lines() {
        let line = line?;
        if let Ok(world) = serde_json::from_str::<String>(&line) {
            report.note(world);
            continue;
        }
        let (case, job, [usual, large]): (String, [f64; 2], [f64; 2]) =
            serde_json::from_str(&line)?;
        let job = job[1] / job[0];
        let what = format_args!("{case}, {usual:.1} to {large:.1} ms, to its job's {job:.1}x");
        report.at_most(what, large / usual / job, "x", GROWTH);
    }
    ensure!(script.wait()?.success(), "bench/scale failed");
    Ok(())
}
