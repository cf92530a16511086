//! The season: its phase, and the terms that all its results share.

use crate::store::{Json, Shelf, Sql, Word};
use crate::{League, Refusal, Result, Viewer, show_time};
use agon_games::{Game, Manual, Options, Seed, Setup};
use agon_runtime::replay::Header;
use agon_runtime::{Limits, Sandbox};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Before `opens`.
    Upcoming,
    Open,
    /// The entries are frozen.
    Final,
    Closed,
}

pub(crate) struct Season {
    /// As stored, which is never `Upcoming`.
    pub phase: Phase,
    pub matches: i64,
    pub roster: i64,
}

/// What decides a result, beside the agents, the board and the seed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pin {
    /// The hash of an organizer's own game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    options: Options,
    pub rules: u32,
    pub metering: String,
    turns: Option<u32>,
    pub classes: BTreeMap<String, Limits>,
}

impl Season {
    pub fn read(db: &Connection) -> Result<Season> {
        let (Word(phase), matches, roster) = db
            .row("SELECT phase, matches, roster FROM season", [])?
            .ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        Ok(Season { phase, matches, roster })
    }

    /// Tells whoever is running the league to read the entries again.
    pub fn touch_roster(db: &Connection) -> Result<()> {
        db.run("UPDATE season SET roster = roster + 1", []).map(drop)
    }
}

impl Pin {
    pub fn stored(db: &Connection) -> Result<Option<Pin>> {
        Ok(db.value::<Option<Json<Pin>>>("SELECT pin FROM season", [])?.map(|pin| pin.0))
    }

    pub fn covers(&self, header: &Header) -> bool {
        (&self.component, self.rules, &self.metering)
            == (&header.component, header.rules, &header.metering)
    }
}

impl League {
    pub(crate) fn check_game(&self) -> Result<()> {
        let game: String = self.db.read(|db| db.value("SELECT game FROM season", []))?;
        if game != self.venue.game.rules().name {
            let help = format!("name {game} again; another game needs a new league");
            return Err(self
                .source
                .problem_at(&self.config.game, format!("this league plays {game}"), help)
                .into());
        }
        Ok(())
    }

    pub(crate) fn own_pin(&self) -> Pin {
        Pin {
            component: self.venue.game.rules().component.map(str::to_owned),
            options: self.venue.options.clone(),
            rules: self.venue.game.rules().version,
            metering: Sandbox::metering_id(),
            turns: self.turns(),
            classes: self
                .venue
                .classes
                .iter()
                .map(|terms| (terms.class.name.clone(), terms.limits(0)))
                .collect(),
        }
    }

    /// The game that the season's matches are of, whatever has become of the organizer's file.
    fn seasons_game(&self) -> Result<&'static dyn Game> {
        let pinned = self.db.read(Pin::stored)?.and_then(|pin| pin.component);
        pinned.map_or(Ok(self.venue.game), |hash| self.files.game(&hash))
    }

    /// The same as a file, for contestants.
    pub fn game_file(&self, viewer: Viewer) -> Result<std::fs::File> {
        self.require_reader(viewer)?;
        let rules = self.seasons_game()?.rules();
        let hash = rules.component.ok_or_else(|| {
            Refusal::NotFound.of(rules.name, "it is built in", "Agon needs no file for it")
        })?;
        if !self.files.path(hash).exists() {
            self.store_boards()?;
        }
        Ok(std::fs::File::open(self.files.path(hash))?)
    }

    pub fn manual(&self, viewer: Viewer) -> Result<Manual> {
        self.require_reader(viewer).and_then(|()| Ok(self.seasons_game()?.manual()))
    }

    /// For a match of the season.
    pub(crate) fn setup(&self, seats: usize, seed: Seed) -> Setup {
        Setup {
            turns: self.turns(),
            options: self.venue.options.clone(),
            ..Setup::new(seats, seed)
        }
    }

    pub(crate) fn turns(&self) -> Option<u32> {
        self.config.turns.as_deref().copied()
    }

    /// Refuses to play under other terms than the season's. Reading it needs no such check.
    pub(crate) fn check_pin(&self, db: &Connection) -> Result<()> {
        let (own, refuse) = (self.own_pin(), |cause, help| {
            Err(Refusal::Conflict.of(self.folder.display(), cause, help))
        });
        let used = db.rows::<(String,)>(
            "SELECT DISTINCT class FROM versions WHERE state IN ('active', 'testing')",
            [],
        )?;
        if let Some((class,)) = used.iter().find(|(class,)| !own.classes.contains_key(class)) {
            return refuse(
                format!("an entry plays in the class `{class}`, which league.yaml does not list"),
                "list it again, or withdraw that entry",
            );
        }
        let Some(pin) = Pin::stored(db)?.filter(|pin| *pin != own) else { return Ok(()) };
        let (old, new) = (serde_json::json!(pin), serde_json::json!(own));
        let cause = format!("the season is pinned to {}", difference("", &old, &new));
        if let Some(hash) = pin.component.as_ref().filter(|_| pin.component != own.component) {
            let help =
                format!("copy {} back, or start a new league", self.files.path(hash).display());
            return Err(self
                .source
                .problem_at(
                    &self.config.game,
                    "this is not the game that the season began with",
                    help,
                )
                .into());
        }
        let is_ours = (pin.rules, &pin.metering) == (own.rules, &own.metering);
        refuse(
            cause,
            if is_ours {
                "put that back in league.yaml, or start a new league"
            } else {
                "go on with the Agon that began it, or start a new league"
            },
        )
    }

    /// The first match fixes the terms.
    pub(crate) fn pin(&self, db: &Connection) -> Result<()> {
        if db.value("SELECT pin IS NULL FROM season", [])? {
            db.run("UPDATE season SET pin = ?", [Json(self.own_pin())])?;
        }
        Ok(())
    }

    pub(crate) fn phase(&self, season: &Season) -> Phase {
        match season.phase {
            Phase::Open if self.config.dates.opens.is_some_and(|opens| self.now() < opens) => {
                Phase::Upcoming
            }
            phase => phase,
        }
    }

    pub(crate) fn is_past_closing(&self) -> bool {
        self.config.dates.closes.is_some_and(|closes| self.now() >= closes)
    }

    /// The organizer may change entries outside the dates, but not once the final has begun.
    pub(crate) fn require_open(&self, db: &Connection, by_the_dates: bool) -> Result<()> {
        let dates = &self.config.dates;
        let cause = match self.phase(&Season::read(db)?) {
            Phase::Upcoming if by_the_dates => {
                format!("it opens at {}", show_time(dates.opens.unwrap_or_default()))
            }
            Phase::Open if by_the_dates && self.is_past_closing() => {
                format!("it closed at {}", show_time(dates.closes.unwrap_or_default()))
            }
            Phase::Final | Phase::Closed => "it has closed, and its entries are frozen".to_owned(),
            _ => return Ok(()),
        };
        Err(Refusal::Closed.of("the season", cause, "entries can change only while it is open"))
    }
}

/// The first place where two values differ.
fn difference(path: &str, old: &serde_json::Value, new: &serde_json::Value) -> String {
    let keys = old
        .as_object()
        .zip(new.as_object())
        .into_iter()
        .flat_map(|(old, new)| old.keys().chain(new.keys()));
    match keys.into_iter().find(|&key| old[key] != new[key]) {
        Some(key) => difference(&format!("{path}{key}."), &old[key], &new[key]),
        None => format!(
            "`{}` = {:.200}, not {:.200}",
            path.trim_end_matches('.'),
            old.to_string(),
            new.to_string()
        ),
    }
}
