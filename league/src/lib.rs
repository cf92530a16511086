//! A league in a folder: its owners, entries, matches and ratings.
//!
//! Any number of processes may open one [`League`], and one at a time may [`run`](runner::Runner) it.
//! The database is the only record. A file is in place before any row names it.

mod admission;
mod audit;
mod backup;
mod career;
pub mod config;
mod entries;
mod error;
mod export;
mod finals;
mod grade;
mod init;
mod matches;
mod owners;
mod record;
mod roll;
pub mod runner;
mod season;
mod series;
mod standings;
mod status;
mod store;
mod venue;
mod viewer;

pub use audit::Audit;
pub use backup::restore;
pub use career::{Career, Opponent, Search};
pub use entries::{Entry, State, Version};
pub use error::{Error, Refusal, Result};
pub use export::EXPORTS;
pub use finals::Estimate;
pub use grade::Grading;
pub use init::{Preset, init};
pub use matches::{Match, MatchFilter, Seat};
pub use owners::{Grant, Owner, Token};
pub use season::Phase;
pub use series::{History, Model, Series, SeriesGame, Substitution, Text};
pub use standings::{Standing, Standings};
pub use status::{About, Disk, Parked, Status};
pub use store::Page;
pub use viewer::Viewer;

use agon_runtime::Sandbox;
use agon_runtime::yaml::Source;
use config::Config;
use std::path::{Path, PathBuf};
use store::{Database, Files};
use venue::Venue;

const CONFIG_FILE: &str = "league.yaml";
const STORE: &str = "store";

pub struct League {
    folder: PathBuf,
    pub config: Config,
    source: Source,
    /// A file that holds the time, in place of the system's clock.
    clock: Option<PathBuf>,
    venue: Venue,
    db: Database,
    files: Files,
}

impl League {
    pub fn open(folder: &Path) -> Result<League> {
        let db = Database::open(folder)?;
        let (config, source) = Config::read(folder)?;
        let venue = Venue::load(folder, &config, &source)?;
        let clock =
            std::env::var_os("AGON_CLOCK").filter(|file| !file.is_empty()).map(PathBuf::from);
        if let Some(file) = clock.as_ref().filter(|file| simulated(file).is_none()) {
            let help = "write a time such as 2030-03-01T06:00Z in it, or unset AGON_CLOCK";
            return Err(Refusal::Invalid.of(
                file.display(),
                "this simulated clock shows no time",
                help,
            ));
        }
        let league = League {
            folder: folder.to_owned(),
            config,
            source,
            clock,
            venue,
            db,
            files: Files::of(folder),
        };
        league.check_game()?;
        Ok(league)
    }

    /// With the league's caps on compiling.
    pub fn sandbox(&self) -> Result<Sandbox> {
        self.charter()?.sandbox()
    }

    /// In milliseconds.
    fn now(&self) -> i64 {
        // A simulated clock that is being set shows the distant past, when nothing is due.
        self.clock
            .as_ref()
            .map_or(jiff::Timestamp::now().as_millisecond(), |file| simulated(file).unwrap_or(0))
    }
}

fn simulated(clock: &Path) -> Option<i64> {
    Some(
        std::fs::read_to_string(clock)
            .ok()?
            .trim()
            .parse::<jiff::Timestamp>()
            .ok()?
            .as_millisecond(),
    )
}

/// 256 bits from the operating system.
fn fresh_seed() -> Result<agon_games::Seed> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(Error::host)?;
    Ok(agon_games::Seed(bytes))
}

/// A time as RFC 3339 text.
fn show_time(milliseconds: i64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default())
}
