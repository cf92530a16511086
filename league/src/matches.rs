//! The matches on record, with their replays and logs.

use crate::store::{Json, Page, Sql};
use crate::{Error, League, Result, Viewer, show_time};
use agon_runtime::replay::Standing;
use rusqlite::Connection;
use serde::Serialize;
use std::fs::File;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
pub struct Match {
    /// Counting from 1, in the order in which they were rated.
    pub id: i64,
    /// `ladder` or `final`. In a series, `series` or `provisional`.
    pub stage: String,
    pub played: String,
    /// Null for a board that the seed made.
    pub map: Option<String>,
    pub rounds: u32,
    pub end: String,
    pub digest: String,
    /// The SHA-256 of the replay's file.
    pub replay: String,
    pub seats: Vec<Seat>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Seat {
    pub entry: i64,
    pub version: i64,
    pub name: String,
    pub owner: String,
    pub class: String,
    #[serde(flatten)]
    pub standing: Standing,
    /// The entry's ladder rating after this match.
    pub mean: f64,
    pub uncertainty: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MatchFilter {
    pub entry: Option<i64>,
    pub before: Option<i64>,
}

impl League {
    pub fn matches(
        &self,
        viewer: Viewer,
        filter: MatchFilter,
        limit: usize,
    ) -> Result<Page<Match>> {
        self.require_reader(viewer)?;
        let before = filter.before.unwrap_or(i64::MAX);
        self.db.read(|db| {
            let ids = match filter.entry {
                None => db.rows("SELECT id FROM matches WHERE id < ? ORDER BY id DESC LIMIT ?", (before, limit + 1)),
                Some(entry) => db.rows("SELECT match FROM seats WHERE entry = ? AND match < ? ORDER BY match DESC LIMIT ?", (entry, before, limit + 1)),
            };
            Page::of(ids?, limit, |id| self.read_match(db, viewer, id))
        })
    }

    /// Oldest first.
    pub fn matches_after(&self, viewer: Viewer, after: i64, limit: usize) -> Result<Vec<Match>> {
        self.require_reader(viewer)?;
        self.db.read(|db| {
            let ids =
                db.rows("SELECT id FROM matches WHERE id > ? ORDER BY id LIMIT ?", (after, limit))?;
            ids.into_iter().map(|(id,)| self.read_match(db, viewer, id)).collect()
        })
    }

    pub fn get_match(&self, viewer: Viewer, id: i64) -> Result<Match> {
        self.require_reader(viewer)?;
        self.db.read(|db| self.read_match(db, viewer, id))
    }

    pub fn replay(&self, viewer: Viewer, id: i64) -> Result<File> {
        Ok(File::open(self.files.path(&self.get_match(viewer, id)?.replay))?)
    }

    /// JSON lines, for the calls that printed something or failed. Empty once they have expired.
    pub fn log(&self, viewer: Viewer, id: i64, seat: usize) -> Result<String> {
        viewer.require_token()?;
        let seat = seat.min(u32::MAX as usize);
        self.db.read(|db| {
            let sql = "SELECT e.owner FROM seats s JOIN entries e ON e.id = s.entry WHERE match = ? AND seat = ?";
            let (owner,) = db.row(sql, (id, seat))?.ok_or_else(|| Error::no_such("seat", format!("{seat} of match {id}")))?;
            viewer.require_privy_to(owner)?;
            let lines = db.row::<(String,)>("SELECT lines FROM logs WHERE match = ? AND seat = ?", (id, seat))?;
            Ok(lines.unwrap_or_default().0)
        })
    }

    pub(crate) fn read_match(&self, db: &Connection, viewer: Viewer, id: i64) -> Result<Match> {
        let sql =
            "SELECT stage, played, board, rounds, ending, digest, replay FROM matches WHERE id = ?";
        let (stage, played, map, rounds, end, digest, replay) =
            db.row(sql, [id])?.ok_or_else(|| Error::no_such("match", id))?;
        let sql = "SELECT s.entry, s.version, e.name, o.id, o.name, o.pseudonym, v.class, s.standing, s.mean, s.uncertainty
                   FROM seats s JOIN entries e ON e.id = s.entry JOIN owners o ON o.id = e.owner JOIN versions v ON v.id = s.version
                   WHERE s.match = ? ORDER BY s.seat";
        let seat = |(
            entry,
            version,
            name,
            owner,
            real,
            pseudonym,
            class,
            Json(standing),
            mean,
            uncertainty,
        )| {
            Seat {
                entry,
                version,
                name,
                owner: self.call(viewer, owner, real, pseudonym),
                class,
                standing,
                mean,
                uncertainty,
            }
        };
        let seats = db.rows(sql, [id])?.into_iter().map(seat).collect();
        Ok(Match { id, stage, played: show_time(played), map, rounds, end, digest, replay, seats })
    }
}
