//! The options that choose a game, its settings and its boards.

use crate::options::MAX_MAP;
use crate::{map, progress};
use agon_games::{Game, GameError, Options, Setup};
use agon_runtime::admission::Conditions;
use agon_runtime::{Error, Replay, Sandbox, Settings, Terms, files, games};
use anyhow::Result;
use std::path::{Path, PathBuf};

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
