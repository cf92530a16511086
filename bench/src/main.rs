//! Measures each speed target, with both sides of a ratio in the same run. `make bench` runs it.
//! Arguments choose sections by name.

mod adapters;
mod arena;
mod fleet;
mod hosting;
mod kaggle;
mod kit;
mod ladder;
mod land_wars;
mod league;
mod native;
mod networks;
mod own_game;
mod plain_jaq;
mod repeat;
mod report;
mod scale;
mod scaling;
mod series;
mod start_up;
mod timing;
mod training;
mod viewer;

use anyhow::{Result, ensure};
use arena::Arena;
use report::Report;
use std::process::ExitCode;

type Section = fn(&Arena, &mut Report) -> Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("memory", scaling::memory),
    ("hosting", hosting::measure),
    ("own-game", own_game::measure),
    ("kaggle", kaggle::measure),
    ("adapters", adapters::measure),
    ("threads", scaling::threads),
    ("start-up", start_up::measure),
    ("land-wars", land_wars::measure),
    ("networks", networks::measure),
    ("kit", kit::measure),
    ("training", training::measure),
    ("leaks", training::leaks),
    ("league", league::measure),
    ("fleet", fleet::measure),
    ("series", series::measure),
    ("scale", scale::measure),
    ("viewer", viewer::measure),
    ("ladder", ladder::measure),
    ("repeat", repeat::measure),
];

fn main() -> Result<ExitCode> {
    let (chosen, names) = (
        Vec::from_iter(std::env::args().skip(1)),
        Vec::from_iter(SECTIONS.iter().map(|&(name, _)| name)),
    );
    ensure!(chosen.iter().all(|name| names.contains(&name.as_str())), "choose from {names:?}");
    let (arena, mut report) = (Arena::new()?, Report::default());
    for (name, section) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            println!("\n{name}");
            section(&arena, &mut report)?;
        }
    }
    println!("\ntargets missed: {}", report.missed);
    Ok(ExitCode::from(u8::from(report.missed > 0)))
}
