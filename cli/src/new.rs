//! `agon new`.

use crate::{Output, Status};
use agon_kit::build::{Language, quoted};
use agon_kit::starter::{self, Started};
use agon_runtime::printable;
use anyhow::Result;
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  agon new bot --game ants --lang python
  agon new . --game land-wars --lang c++")]
pub struct Arguments {
    /// The folder, which names the agent. No file in it is overwritten
    dir: PathBuf,
    /// ants, land-wars, or an organizer's own game: its folder or .wasm file
    #[arg(long)]
    game: PathBuf,
    /// rust, python, javascript, c or cpp
    #[arg(long)]
    lang: Language,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    started: Started,
    /// Commands, starting with the one that installs a missing tool.
    next: Vec<String>,
}

pub fn run(Arguments { dir, game, lang }: Arguments, out: &mut Output) -> Result<Status> {
    let started = starter::create(&dir, &game, lang)?;
    let (folder, missing) = (quoted(&dir), lang.missing_tool(&dir));
    let mut next = Vec::from_iter(missing.as_ref().map(|missing| missing.install.clone()));
    next.extend([
        format!("agon build {folder}"),
        format!("agon check {folder}"),
        match started.opponent {
            Some(opponent) => format!("agon eval {} {folder} {opponent}", started.game),
            None => format!("agon game show {folder}"),
        },
    ]);
    if out.json {
        out.value(&Report { started, next })?;
        return Ok(Status::Done);
    }
    writeln!(out, "wrote {} in {}", started.files.join(", "), printable(&folder))?;
    writeln!(out, "the agent's play is in {}", started.files[0])?;
    if let Some(missing) = missing {
        writeln!(out, "{}", printable(&missing.cause))?;
    }
    writeln!(out, "\nnext:")?;
    for command in next {
        writeln!(out, "  {}", printable(&command))?;
    }
    Ok(Status::Done)
}
