//! What several commands take.

use crate::{map, progress};
use agon_games::{Game, GameError, Options, Rules, Seed, Setup};
use agon_runtime::admission::Conditions;
use agon_runtime::llm::Journal;
use agon_runtime::replay::Filter;
use agon_runtime::{
    Agent, Class, Classes, Error, Problem, Replay, Sandbox, Settings, Terms, files, games,
    printable,
};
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

/// For a command that is given an agent or a replay, which only names its game.
#[derive(clap::Args)]
pub struct GameChoice {
    /// An organizer's own game: its folder or .wasm file [default: for an agent, the game.wasm in its
    /// folder or the one above; for a replay, the copy that is kept of each game that has been used]
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
}

impl GameChoice {
    pub fn of_agent(&self, agent: &Path) -> Result<Option<&'static dyn Game>> {
        Ok(self
            .game
            .as_deref()
            .map_or_else(|| games::of_agent(agent), |name| games::find(name).map(Some))?)
    }

    pub fn of_replay(&self, replay: &Replay, file: &Path) -> Result<&'static dyn Game> {
        Ok(self
            .game
            .as_deref()
            .map_or_else(|| games::of_replay(&replay.header, file.display()), games::find)?)
    }
}

#[derive(clap::Args, Default)]
pub struct GameOptions {
    /// One of the game's own options. Land Wars has immune=NAME
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub options: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .ok_or("write it as KEY=VALUE")
}

impl GameOptions {
    pub fn by_key(&self) -> Options {
        self.options.iter().cloned().collect()
    }
}

#[derive(clap::Args)]
pub struct Maps {
    /// Only these maps [default: boards of any size]
    #[arg(long = "map", num_args = 1.., value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

impl Maps {
    pub fn read(&self, game: &dyn Game) -> Result<Vec<String>> {
        let read = |path: &PathBuf| {
            let text = files::read_text(path, MAX_MAP)?;
            game.seats_on(&text).map_err(|error| map::locate(&error, path, &text))?;
            Ok(text)
        };
        self.files.iter().map(read).collect()
    }
}

/// What an agent is tried on, beside its limits.
#[derive(clap::Args)]
pub struct Venue {
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    maps: Maps,
    #[command(flatten)]
    options: GameOptions,
}

impl Venue {
    /// Without a game, admission says what is wrong with the manifest, and reaches no map.
    pub fn try_with<T>(
        &self,
        agent: &Path,
        terms: &Terms,
        work: impl FnOnce(&Sandbox, Conditions) -> Result<T, Error>,
    ) -> Result<T> {
        let (game, options) = (self.game.of_agent(agent)?, &self.options.by_key());
        let maps = &game.map(|game| self.maps.read(game)).transpose()?.unwrap_or_default();
        game.map(|game| games::check_options(&game.rules(), options)).transpose()?;
        let (sandbox, _spinner) =
            (Sandbox::new(Settings::default())?, progress::spinner("trying it".to_owned()));
        Ok(work(&sandbox, Conditions { game, terms, maps, rounds: None, options })?)
    }
}

/// Points a map's refusal into its file.
pub fn locate_map(error: Error, file: Option<&PathBuf>, setup: &Setup) -> anyhow::Error {
    match (error, file, &setup.map) {
        (Error::Game(refusal @ GameError::Map { .. }), Some(path), Some(text)) => {
            map::locate(&refusal, path, text).into()
        }
        (error, ..) => error.into(),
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
