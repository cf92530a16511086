//! `agon verify`.

use crate::progress::Count;
use crate::summary::Summary;
use crate::venue::GameChoice;
use crate::{Output, Status, options};
use agon_games::Game;
use agon_runtime::llm::{Grants, Models};
use agon_runtime::replay::Playback;
use agon_runtime::{Error, Pace, Replay, Sandbox, Settings, Table, printable};
use anyhow::{Context, Result};
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agon verify m.replay\n  \
                        agon verify m.replay bot builtin:raider")]
pub struct Arguments {
    replay: PathBuf,
    /// One for each seat, as they were given to `match`. They are run again, and every order is compared
    #[arg(value_name = "AGENT")]
    agents: Vec<PathBuf>,
    /// The match's logs, which hold the replies of its language models. Nothing is asked again
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    #[command(flatten)]
    game: GameChoice,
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
    let game = arguments.game.of_replay(&replay, &arguments.replay)?;
    let difference = match check(&replay, game, &arguments).map_err(anyhow::Error::downcast) {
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
        summary: Summary::of(&replay, &game.rules()),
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

fn check(replay: &Replay, game: &dyn Game, arguments: &Arguments) -> Result<()> {
    Playback::new(replay, game)?.finish()?;
    if arguments.agents.is_empty() {
        return Ok(());
    }
    let (sandbox, header) = (Sandbox::new(Settings::default())?, &replay.header);
    let mut agents = options::load_agents(&sandbox, &arguments.agents, u64::MAX)?;
    // The order of the seats will do too.
    if !agents.iter().map(|agent| agent.entrant()).eq(header.entrants.iter().cloned()) {
        game.rules().seat(&mut agents, header.setup.seed);
    }
    let journal = options::journal(&agents, arguments.logs.as_deref(), replay)?;
    let (playback, grants) = (Playback::new(replay, game)?, &Grants::default());
    let table = Table::new(&sandbox, &playback.referee, &agents, Pace::SideBySide)?;
    let table = table.with_models(journal.as_ref().map(|journal| Models::new(grants, journal)));
    let mut progress = Count::up_to(replay.summary.rounds, game.rules().round_name());
    Ok(playback.rerun(table, |round| progress.reach(round))?)
}
