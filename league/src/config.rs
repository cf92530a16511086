//! `league.yaml`. The comments on its fields are what editors show, through the JSON Schema.

use crate::CONFIG_FILE;
use crate::series::Settings;
use agon_games::Game;
use agon_games::land_wars::LandWars;
use agon_runtime::llm::ModelFile;
use agon_runtime::manifest::{Located, is_name};
use agon_runtime::yaml::Source;
use agon_runtime::{Problem, Size};
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::num::{NonZeroU32, NonZeroU64};
use std::path::Path;
use std::sync::LazyLock;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Agon league")]
pub struct Config {
    /// The format: 1.
    agon: Located<u32>,
    pub name: Located<String>,
    /// ants, land-wars, or the .wasm file of your own game, in this folder.
    pub game: Located<String>,
    /// The game's own options.
    pub options: Option<Located<agon_games::Options>>,
    /// Those that an entry may choose. The first is the default.
    pub classes: Option<Located<Vec<Located<String>>>>,
    /// A file of classes in this folder, in place of the built-in ones.
    pub class_file: Option<Located<String>>,
    /// The limit on a match's turns. Omitted: the game's own.
    pub turns: Option<Located<u32>>,
    #[serde(default)]
    pub limits: Limits,
    /// Map files, or folders of them, in this folder. With none, each seed makes a board.
    #[serde(default)]
    pub maps: Vec<Located<String>>,
    /// The numbers of seats on the boards that seeds make.
    pub seats: Option<Located<Vec<usize>>>,
    /// An IANA name, such as Europe/Paris. Omitted: UTC, or for Land Wars Australia/Perth.
    time_zone: Option<Located<String>>,
    /// When uploads start, such as `2030-03-01` or `2030-03-01 09:00`.
    opens: Option<Located<String>>,
    /// When they end, and the final begins. A date alone is that day's end.
    closes: Option<Located<String>>,
    /// How many games each entry plays in the final, at least.
    #[serde(default = "count::<100>")]
    pub final_games: NonZeroU32,
    #[serde(default)]
    pub signup: Signup,
    /// Whether owners see each other by made-up names.
    #[serde(default)]
    pub pseudonyms: bool,
    /// Whether standings, matches and replays need a token.
    #[serde(default)]
    pub members_only: bool,
    #[serde(default)]
    pub quotas: Quotas,
    #[serde(default)]
    pub fleet: Fleet,
    /// How long the agents' logs are kept.
    #[serde(default = "fortnight")]
    pub log_days: u32,
    /// For Land Wars: the language models, by the names that they play under.
    models: Option<Located<Option<ModelFile>>>,
    /// For Land Wars.
    series: Option<Located<Settings>>,
    #[serde(skip)]
    pub dates: Dates,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// For each turn, in place of each class's.
    pub fuel: Option<NonZeroU64>,
    pub deadline_ms: Option<NonZeroU64>,
    /// For all of a seat's turns in one match.
    pub match_fuel: NonZeroU64,
    pub match_cpu_s: NonZeroU32,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Quotas {
    pub owners: u32,
    /// Active ones, for each owner.
    pub entries: u32,
    /// For each owner, in any 24 hours.
    pub uploads_per_day: u32,
    /// For all of one owner's bundles.
    pub storage: Size,
    /// On the ladder, under `agon serve`.
    pub matches_per_day: u32,
    /// For each owner or address.
    pub requests_per_second: NonZeroU32,
    /// For compiling one upload.
    pub compile_cpu_s: NonZeroU64,
    pub compile_ram: Size,
}

/// For `agon serve --nats`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fleet {
    /// The share of matches that a second worker plays again, from 0 to 1.
    pub recheck: f64,
    /// How long a worker may be silent before its match goes to another.
    pub patience_s: NonZeroU32,
}

impl Default for Fleet {
    fn default() -> Fleet {
        Fleet { recheck: 0.05, patience_s: count::<30>() }
    }
}

/// Who may become an owner.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Signup {
    Open,
    #[default]
    Invitation,
    Closed,
}

/// In milliseconds.
#[derive(Debug, Default)]
pub struct Dates {
    pub zone: Option<TimeZone>,
    pub opens: Option<i64>,
    pub closes: Option<i64>,
}

fn count<const N: u32>() -> NonZeroU32 {
    const { NonZeroU32::new(N).expect("it is not zero") }
}

fn fortnight() -> u32 {
    14
}

impl Default for Limits {
    fn default() -> Limits {
        let match_fuel = const { NonZeroU64::new(4_000_000_000_000).expect("it is not zero") };
        Limits { fuel: None, deadline_ms: None, match_fuel, match_cpu_s: count::<900>() }
    }
}

impl Default for Quotas {
    fn default() -> Quotas {
        Quotas {
            owners: 10_000,
            entries: 3,
            uploads_per_day: 50,
            storage: Size(1 << 30),
            matches_per_day: 50_000,
            requests_per_second: count::<50>(),
            compile_cpu_s: count::<120>().into(),
            compile_ram: Size(2 << 30),
        }
    }
}

impl Config {
    pub(crate) fn is_series(&self) -> bool {
        self.game.eq_ignore_ascii_case(LandWars.rules().name)
    }

    pub(crate) fn models(&self) -> &ModelFile {
        static NONE: LazyLock<ModelFile> = LazyLock::new(ModelFile::default);
        self.models.as_ref().and_then(|models| models.value.as_ref()).unwrap_or(&NONE)
    }

    pub(crate) fn series(&self) -> &Settings {
        static USUAL: LazyLock<Settings> = LazyLock::new(Settings::default);
        self.series.as_deref().unwrap_or(&USUAL)
    }

    fn check_series(&self) -> Result<(), (Located<()>, &'static str, &'static str)> {
        let models = self.models.as_ref().map(|models| models.beside(()));
        match models.or(self.series.as_ref().map(|series| series.beside(()))) {
            Some(place) if !self.is_series() => {
                Err((place, "only a league of Land Wars has a series or models", "remove this"))
            }
            Some(place) if !self.models().names().all(is_name) => {
                Err((place, "a model's name is not usable", "use 1 to 64 printable characters"))
            }
            _ => self.series().check(),
        }
    }

    pub(crate) fn read(folder: &Path) -> Result<(Config, Source), Problem> {
        let source = Source::read(&folder.join(CONFIG_FILE))?;
        // Someone will paste a key beside a model, so such a file's lines are never shown.
        let read = Config::parse(&source).map_err(|problem| {
            if source.text.contains("models:") { problem.without_excerpt() } else { problem }
        });
        Ok((read?, source))
    }

    fn parse(source: &Source) -> Result<Config, Problem> {
        let mut config: Config = source.parse()?;
        if *config.agon != 1 {
            let cause = format!("this Agon reads league format 1, not {}", *config.agon);
            return Err(source.problem_at(&config.agon, cause, "write `agon: 1`, or upgrade Agon"));
        } else if !is_name(&config.name) {
            return Err(source.problem_at(
                &config.name,
                "this is no usable name",
                "use 1 to 64 printable characters",
            ));
        }
        if !(0.0..=1.0).contains(&config.fleet.recheck) {
            return Err(Problem::new(
                &source.name,
                "`fleet.recheck` is no share",
                "write one from 0 to 1, such as 0.05",
            ));
        }
        let zone = |name: &Located<String>| {
            let help = "write an IANA name, such as Europe/Paris or UTC";
            TimeZone::get(name).map_err(|_| {
                source.problem_at(name, format!("there is no time zone `{:.64}`", **name), help)
            })
        };
        let usual = config.is_series().then(|| config.game.beside("Australia/Perth".to_owned()));
        config.dates.zone = config.time_zone.as_ref().or(usual.as_ref()).map(zone).transpose()?;
        let time = |text: &Option<Located<String>>, edge| {
            let read = |text: &Located<String>| {
                config
                    .dates
                    .read(text, edge)
                    .map_err(|(cause, help)| source.problem_at(text, cause, help))
            };
            text.as_ref().map(read).transpose()
        };
        let (opens, closes) = (time(&config.opens, Edge::Start)?, time(&config.closes, Edge::End)?);
        if let Some(text) = config.closes.as_ref().filter(|_| closes <= opens) {
            return Err(source.problem_at(
                text,
                "the league closes before it opens",
                "correct one of the two",
            ));
        }
        (config.dates.opens, config.dates.closes) = (opens, closes);
        config
            .check_series()
            .map_err(|(place, cause, help)| source.problem_at(&place, cause, help))?;
        Ok(config)
    }
}

/// Which end of its day a date alone stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Start,
    End,
}

impl Dates {
    /// A time with an offset, or else one in the league's zone. An error is a cause and its help.
    pub fn read(&self, text: &str, edge: Edge) -> Result<i64, (String, &'static str)> {
        let (text, zone) = (text.trim(), self.zone.clone().unwrap_or(TimeZone::UTC));
        if let Ok(exact) = text.parse::<Timestamp>() {
            return Ok(exact.as_millisecond());
        }
        let help = "write one such as 2030-05-01, 2030-05-01 18:00 or 2030-05-01T18:00+02:00";
        let local: civil::DateTime =
            text.parse().map_err(|_| (format!("`{text:.40}` is no time"), help))?;
        let zoned = match (text.contains(':'), edge) {
            (true, _) => zone.to_ambiguous_zoned_datetime(local).unambiguous(),
            (false, Edge::Start) => local.to_zoned_datetime(zone),
            (false, Edge::End) => local.tomorrow().and_then(|next| next.to_zoned_datetime(zone)),
        };
        let unclear = |_| {
            (
                format!("the clocks change at {text:.40}, or it is out of range"),
                "add its offset, such as +02:00",
            )
        };
        Ok(zoned.map_err(unclear)?.timestamp().as_millisecond())
    }
}

#[test]
fn the_example_states_the_defaults() {
    let read =
        |text: &str| Source { name: String::new(), text: text.into() }.parse::<Config>().unwrap();
    let shown = |c: Config| {
        format!(
            "{:?}",
            (
                c.limits,
                c.quotas,
                c.fleet,
                c.final_games,
                c.signup,
                c.pseudonyms,
                c.members_only,
                c.log_days
            )
        )
    };
    assert_eq!(shown(read(crate::init::EXAMPLE)), shown(read("{agon: 1, name: a, game: ants}")));
}

#[test]
fn times_are_read_in_the_zone_and_a_date_closes_at_its_end() {
    let dates = Dates { zone: TimeZone::get("Europe/Paris").ok(), ..Dates::default() };
    let read = |text, edge| dates.read(text, edge).map(crate::show_time);
    assert_eq!(read("2030-05-01", Edge::Start).unwrap(), "2030-04-30T22:00:00.000Z");
    assert_eq!(read("2030-01-01", Edge::End).unwrap(), "2030-01-01T23:00:00.000Z");
    assert_eq!(read("2030-05-01 18:00", Edge::End).unwrap(), "2030-05-01T16:00:00.000Z");
    assert_eq!(read("2030-05-01T18:00Z", Edge::End).unwrap(), "2030-05-01T18:00:00.000Z");
    assert!(read("01/05/2030", Edge::End).is_err() && read("2030-10-27 02:30", Edge::End).is_err());
}
