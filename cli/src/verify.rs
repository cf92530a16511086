//! `agon verify`.

use crate::progress::Turns;
use crate::summary::Summary;
use crate::{Output, Status, options};
use agon_runtime::replay::Playback;
use agon_runtime::{Error, Pace, Replay, Sandbox, Settings, printable};
use anyhow::{Context, Result};
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    replay: PathBuf,
    /// One for each seat, in order. They are run again, and every order is compared
    #[arg(value_name = "AGENT")]
    agents: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    verified: bool,
    /// Whether agents were run.
    agents: bool,
    difference: Option<String>,
    #[serde(flatten)]
    summary: Summary<'a>,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let replay = Replay::read(&arguments.replay)?;
    let difference = match check(&replay, &arguments.agents).map_err(anyhow::Error::downcast) {
        Ok(()) => None,
        Err(Ok(Error::Difference(difference))) => Some(difference),
        Err(Ok(Error::Game(error))) => {
            return Err(error).context(arguments.replay.display().to_string());
        }
        Err(other) => return Err(other.map_or_else(|error| error, Into::into)),
    };
    let report = Report {
        verified: difference.is_none(),
        agents: !arguments.agents.is_empty(),
        difference,
        summary: Summary::of(&replay),
    };
    match &report.difference {
        _ if out.json => out.value(&report)?,
        Some(difference) => writeln!(out, "NOT verified: {}", printable(difference))?,
        None => {
            report.summary.print(out)?;
            let who = if report.agents {
                ", and these agents give every order"
            } else {
                ". To check who gave the orders, name the agents too"
            };
            writeln!(out, "verified: the rules were kept{who}.")?;
        }
    }
    Ok(if report.verified { Status::Done } else { Status::CheckFailed })
}

fn check(replay: &Replay, agents: &[PathBuf]) -> Result<()> {
    let game = agon_games::find(&replay.header.game).map_err(Error::from)?;
    Playback::new(replay, game)?.finish()?;
    if agents.is_empty() {
        return Ok(());
    }
    let sandbox = Sandbox::new(Settings::default())?;
    let agents = options::load_agents(&sandbox, agents, replay.header.limits.size)?;
    let mut progress = Turns::up_to(replay.summary.turns);
    Ok(Playback::new(replay, game)?
        .rerun(&sandbox, &agents, Pace::SideBySide, |turn| progress.reach(turn))?)
}
