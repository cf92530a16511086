//! What several commands take.

use crate::progress;
use agon_games::{Rules, Seed};
use agon_runtime::llm::Journal;
use agon_runtime::replay::Filter;
use agon_runtime::{Agent, Class, Classes, Problem, Replay, Sandbox, Terms, printable};
use anyhow::Result;
use clap::value_parser;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The largest script or observation.
pub const MAX_FILE: u64 = 512 << 20;
/// The largest map. A 256x256 board as indented JSON takes about 1 MiB.
pub const MAX_MAP: u64 = 8 << 20;

#[derive(clap::Args, Default)]
pub struct ClassChoice {
    /// feather, middle, open or heavy [default: open; for pack, the first that fits]
    #[arg(long)]
    class: Option<String>,
    /// A YAML file of classes, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    classes: Option<PathBuf>,
}

impl ClassChoice {
    fn classes(&self) -> Result<Classes> {
        Ok(self.classes.as_deref().map(Classes::read).transpose()?.unwrap_or_default())
    }

    /// The one that was named, or else all.
    pub fn candidates(&self) -> Result<Vec<Class>> {
        let classes = self.classes()?;
        Ok(self
            .class
            .as_deref()
            .map(|name| classes.get(name))
            .transpose()?
            .map_or_else(|| classes.all().collect(), |only| vec![only]))
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    #[command(flatten)]
    choice: ClassChoice,
    /// Fuel for each turn, in place of the class's
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 63))]
    fuel: Option<u64>,
    /// CPU time for each turn, in place of the class's
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 63))]
    deadline_ms: Option<u64>,
    /// Fuel for all of a seat's turns together, as in a league
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 63))]
    match_fuel: Option<u64>,
    /// The same for CPU time
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 63))]
    match_cpu_ms: Option<u64>,
}

impl Limits {
    pub fn terms(&self) -> Result<Terms> {
        let classes = self.choice.classes()?;
        Ok(Terms {
            fuel: self.fuel,
            deadline_ms: self.deadline_ms,
            match_fuel: self.match_fuel,
            match_cpu_ms: self.match_cpu_ms,
            ..Terms::of(classes.get(self.choice.class.as_deref().unwrap_or("open"))?)
        })
    }
}

#[derive(clap::Args, Default)]
pub struct Hiding {
    /// Hide each message or strategy that a regular expression in this file matches
    #[arg(long, value_name = "FILE")]
    filter: Option<PathBuf>,
}

impl Hiding {
    pub fn filter(&self) -> Result<Option<Filter>> {
        Ok(self.filter.as_deref().map(Filter::read).transpose()?)
    }

    pub fn read(replay: &Path, filter: Option<&Filter>) -> Result<Replay> {
        let mut replay = Replay::read(replay)?;
        if let Some(filter) = filter {
            replay.hide(filter);
        }
        Ok(replay)
    }
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct When {
    /// Just this turn, counting from 1. In Land Wars, the round that it belongs to
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Just this round of Land Wars, counting from 1
    #[arg(long, value_name = "N")]
    round: Option<u32>,
}

impl When {
    pub fn round(&self, rules: &Rules) -> Option<u32> {
        self.round.or(self.turn.map(|turn| rules.round_of(turn)))
    }
}

/// The seed that was given, or a fresh one short enough to type again.
pub fn seed_or_fresh(seed: Option<Seed>) -> Result<Seed> {
    seed.map_or_else(|| Ok(Seed::from(getrandom::u64()? >> 16)), Ok)
}

/// An agent that takes several seats is loaded once.
pub fn load_agents(sandbox: &Sandbox, names: &[PathBuf], max_size: u64) -> Result<Vec<Arc<Agent>>> {
    let mut agents: Vec<Arc<Agent>> = Vec::new();
    for name in names {
        let _spinner =
            progress::spinner(format!("compiling {}", printable(&name.to_string_lossy())));
        let earlier = names
            .iter()
            .zip(&agents)
            .find(|(earlier, _)| *earlier == name)
            .map(|(_, agent)| agent.clone());
        agents.push(
            earlier.map_or_else(|| agon_kit::load(sandbox, name, max_size).map(Arc::new), Ok)?,
        );
    }
    Ok(agents)
}

pub fn check_seat(replay: &Replay, seat: usize, file: &Path) -> Result<(), Problem> {
    let seats = Vec::from_iter(
        (0..)
            .zip(&replay.header.entrants)
            .map(|(seat, entrant)| format!("{seat} ({})", entrant.name)),
    );
    if seat < seats.len() {
        return Ok(());
    }
    Err(Problem::new(
        file.display(),
        format!("there is no seat {seat}"),
        format!("choose from: {}", seats.join(", ")),
    ))
}

/// The replies that a match's language models gave, if one of these agents needs them.
pub fn journal(
    agents: &[Arc<Agent>],
    logs: Option<&Path>,
    replay: &Replay,
) -> Result<Option<Journal>> {
    let Some(asker) = agents.iter().find(|agent| agent.llm().is_some()) else { return Ok(None) };
    let help = "pass the match's --logs DIR, which holds the replies";
    let logs = logs.ok_or_else(|| Problem::new(asker.name(), "it used a language model", help))?;
    Ok(Some(Journal::of_game(logs, &replay.summary.digest)?))
}

/// An argument as it is typed into a shell.
pub fn quoted(argument: impl AsRef<std::ffi::OsStr>) -> String {
    let argument = printable(&argument.as_ref().to_string_lossy());
    shlex::try_quote(&argument).expect("a printable text has no NUL").into_owned()
}

/// A name from a manifest, as part of a file's name that cannot lead out of its folder.
pub fn file_name(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_")
}

/// The built-in agents of a game that need no language model.
pub fn scripted_builtins(game: &str) -> Vec<PathBuf> {
    let scripted = agon_runtime::builtins()
        .iter()
        .filter(|builtin| builtin.game == game && builtin.name != "llm");
    scripted.map(|builtin| format!("builtin:{}", builtin.name).into()).collect()
}
