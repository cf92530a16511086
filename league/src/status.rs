//! What a league says of itself: to everyone, and to its organizer.

use crate::config::Signup;
use crate::runner::queue;
use crate::season::{Pin, Season};
use crate::store::{DATABASE, Json, Sql};
use crate::{League, Phase, Result, STORE, Viewer, show_time};
use agon_runtime::Limits;
use serde::Serialize;
use std::collections::BTreeMap;
use utoipa::ToSchema;

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct About {
    pub name: String,
    pub game: String,
    /// The hash of the organizer's own game, which `/api/v1/game` serves.
    pub component: Option<String>,
    pub options: BTreeMap<String, String>,
    pub phase: Phase,
    pub opens: Option<String>,
    pub closes: Option<String>,
    pub signup: Signup,
    pub rules: u32,
    pub metering: String,
    pub turns: Option<u32>,
    pub default_class: String,
    /// Each one's limits, on a board of up to 16,384 cells.
    #[schema(value_type = BTreeMap<String, Object>)]
    pub classes: BTreeMap<String, Limits>,
    pub maps: Vec<String>,
    pub matches: i64,
    /// Rises whenever the entries or the phase change.
    pub revision: i64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Status {
    pub phase: Phase,
    pub matches: i64,
    pub owners: i64,
    pub entries: i64,
    /// Uploads that wait for admission.
    pub testing: i64,
    /// Matches that are due or under way.
    pub queued: i64,
    pub parked: Vec<Parked>,
    /// Versions that are not paired, since three of their matches are parked.
    pub benched: Vec<i64>,
    /// How many matches the organizer's own game has failed in. They count for nobody.
    pub void: i64,
    /// The last twenty of those.
    pub voided: Vec<Parked>,
    pub disk: Disk,
    /// What a series needs its organizer for, and the last day's trouble with workers.
    pub alerts: Vec<String>,
    /// What its language models have used.
    pub tokens: u64,
}

/// A match that failed three times, or is void.
#[derive(Debug, Serialize, ToSchema)]
pub struct Parked {
    pub job: i64,
    pub versions: Vec<i64>,
    pub failure: String,
}

/// In bytes. A file system adds to that for each file.
#[derive(Debug, Serialize, ToSchema)]
pub struct Disk {
    /// The logs are in it.
    pub database: u64,
    pub replays: u64,
    pub bundles: u64,
    pub total: u64,
}

impl League {
    pub fn about(&self, viewer: Viewer) -> Result<About> {
        self.require_reader(viewer)?;
        let (season, pin) = self.db.read(|db| Ok((Season::read(db)?, Pin::stored(db)?)))?;
        let (Pin { component, rules, metering, classes, .. }, dates) =
            (pin.unwrap_or_else(|| self.own_pin()), &self.config.dates);
        Ok(About {
            name: self.config.name.to_string(),
            game: self.venue.game.rules().name.to_owned(),
            component,
            options: self.venue.options.clone(),
            phase: self.phase(&season),
            opens: dates.opens.map(show_time),
            closes: dates.closes.map(show_time),
            signup: self.config.signup,
            rules,
            metering,
            turns: self.turns(),
            default_class: self.venue.classes[0].class.name.clone(),
            classes,
            maps: self
                .venue
                .boards
                .iter()
                .filter_map(|board| Some(board.map.as_ref()?.0.clone()))
                .collect(),
            matches: season.matches,
            revision: season.roster,
        })
    }

    /// It goes to the log, and replaces any earlier one about the same.
    pub fn raise_alert(&self, about: &str, text: &str) {
        tracing::error!(alert = text);
        let kept = self.db.write(|db| {
            db.run("INSERT OR REPLACE INTO alerts VALUES (?, ?, ?)", (about, self.now(), text))?;
            db.run("DELETE FROM alerts WHERE about NOT IN (SELECT about FROM alerts ORDER BY at DESC LIMIT 50)", [])
        });
        _ = kept.inspect_err(|error| tracing::error!(%error, "the alert is not kept"));
    }

    fn raised_alerts(&self, db: &rusqlite::Connection) -> Result<Vec<String>> {
        let alerts = db.rows(
            "SELECT at, text FROM alerts WHERE at > ? ORDER BY at DESC",
            [self.now() - 86_400_000],
        )?;
        Ok(alerts
            .into_iter()
            .map(|(at, text): (_, String)| format!("{:.16}Z: {text}", show_time(at)))
            .collect())
    }

    pub fn status(&self, viewer: Viewer) -> Result<Status> {
        viewer.require_organizer()?;
        let size = |suffix: &str| {
            self.folder
                .join(STORE)
                .join(DATABASE.to_owned() + suffix)
                .metadata()
                .map_or(0, |file| file.len())
        };
        self.db.read(|db| {
            let (season, database) = (Season::read(db)?, size("") + size("-wal"));
            let replays: u64 = db.value("SELECT replay_bytes FROM season", [])?;
            let bundles: u64 = db.value(
                "SELECT coalesce(sum(bytes), 0) FROM (SELECT DISTINCT bundle, bytes FROM versions)",
                [],
            )?;
            let listed = |which: &str| {
                let rows =
                    db.rows(&format!("SELECT id, versions, failure FROM queue WHERE {which}"), [])?;
                Ok::<_, crate::Error>(
                    rows.into_iter()
                        .map(|(job, Json(versions), failure)| Parked { job, versions, failure })
                        .collect(),
                )
            };
            Ok(Status {
                phase: self.phase(&season),
                matches: season.matches,
                owners: db.value("SELECT count(*) FROM owners", [])?,
                entries: db.value("SELECT count(*) FROM versions WHERE state = 'active'", [])?,
                testing: db.value("SELECT count(*) FROM versions WHERE state = 'testing'", [])?,
                queued: db.value("SELECT count(*) FROM queue WHERE parked = 0", [])?,
                parked: listed("parked = 1 ORDER BY id")?,
                void: db.value("SELECT count(*) FROM queue WHERE parked = 2", [])?,
                voided: listed("parked = 2 ORDER BY id DESC LIMIT 20")?,
                benched: queue::benched(db)?,
                alerts: [self.series_alerts(db)?, self.raised_alerts(db)?].concat(),
                tokens: db.value("SELECT tokens FROM season", [])?,
                disk: Disk { database, replays, bundles, total: database + replays + bundles },
            })
        })
    }
}
