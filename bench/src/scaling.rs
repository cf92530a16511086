//! More threads, and many matches.

use crate::arena::Arena;
use crate::report::Report;
use crate::timing::medians;
use anyhow::{Context, Result};
use std::time::{Duration, Instant};

pub fn threads(arena: &Arena, report: &mut Report) -> Result<()> {
    for name in ["builtin:random", "bench/drifter", "bench/reflex", "builtin:raider"] {
        let agents = vec![arena.load(name)?; 2];
        // Each thread plays the same match for a while, and times only whole matches.
        let rate = || {
            arena.play(&agents, None, 1)?;
            let (start, mut matches) = (Instant::now(), 0);
            while start.elapsed() < Duration::from_millis(300) {
                arena.play(&agents, None, 1)?;
                matches += 1;
            }
            anyhow::Ok(f64::from(matches) / start.elapsed().as_secs_f64())
        };
        let on = |threads: usize| {
            std::thread::scope(|scope| {
                let running = Vec::from_iter((0..threads).map(|_| scope.spawn(rate)));
                running
                    .into_iter()
                    .map(|thread| thread.join().expect("it does not panic"))
                    .sum::<Result<f64>>()
            })
        };
        let [one, two] = medians(7, || Ok([on(1)?, on(2)?]))?;
        report.at_least(format_args!("{name}, two threads to one"), two / one, "x", 1.8);
        report.note(format_args!("matches a second: {one:.1} on one, {two:.1} on two"));
    }
    Ok(())
}

pub fn memory(arena: &Arena, report: &mut Report) -> Result<()> {
    let names = ["builtin:random", "bench/drifter", "bench/reflex"];
    let play = |seeds: std::ops::Range<u64>| {
        for seed in seeds {
            // Loaded afresh each time, as a league's agents come and go.
            let seats = [seed, seed / 3].map(|pick| arena.load(names[pick as usize % 3]));
            arena.play(&seats.into_iter().collect::<Result<Vec<_>>>()?, None, seed)?;
        }
        resident_mib()
    };
    let (early, late) = (play(0..100)?, play(100..1100)?);
    report.at_most("resident memory, after 1,000 more matches to before", late / early, "x", 1.05);
    report.note(format_args!("{early:.1} MiB after 100 matches, {late:.1} MiB after 1,100"));
    Ok(())
}

pub fn resident_mib() -> Result<f64> {
    let id = std::process::id().to_string();
    let ps =
        std::process::Command::new("ps").args(["-o", "rss=", "-p", &id]).output().context("ps")?;
    Ok(String::from_utf8(ps.stdout)?.trim().parse::<f64>()? / 1024.0)
}
