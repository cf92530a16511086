//! Entries and their versions. An entry is all of one owner's uploads under one name.

use crate::season::Season;
use crate::store::{Json, Page, Sql, Word};
use crate::{Error, League, Refusal, Result, Viewer, show_time};
use agon_runtime::admission::Report;
use agon_runtime::max_bundle_size;
use bytesize::ByteSize;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use utoipa::ToSchema;

/// For each owner, so that nobody fills the queue for admission.
const MAX_TESTING: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Testing,
    Active,
    Superseded,
    Withdrawn,
    Rejected,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Version {
    pub id: i64,
    /// Null until it is admitted, as is `number`.
    pub entry: Option<i64>,
    /// Counting from 1 within its entry.
    pub number: Option<u32>,
    pub owner: String,
    pub state: State,
    pub class: String,
    /// The SHA-256 of the file that was uploaded.
    pub bundle: String,
    /// How replays name the agent.
    pub hash: Option<String>,
    pub submitted: String,
    /// Admission's, for the owner and the organizer alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Entry {
    pub id: i64,
    pub name: String,
    pub owner: String,
    /// The latest 100, newest first, without their reports.
    pub versions: Vec<Version>,
}

impl League {
    /// Refuses an upload before it is read. Returns how large it may be, and a file to hold it.
    pub fn expect_upload(&self, viewer: Viewer, class: Option<&str>) -> Result<(u64, File)> {
        self.db.read(|db| self.check_quotas(db, viewer, 0))?;
        Ok((max_bundle_size(self.venue.terms(class)?.class.size.0), self.files.spool()?))
    }

    /// Once this returns, the upload is safe, and waits for admission.
    pub fn submit(
        &self,
        viewer: Viewer,
        class: Option<&str>,
        mut bundle: impl Read + Seek,
    ) -> Result<Version> {
        let (class, bytes) = (&self.venue.terms(class)?.class.name, bundle.seek(SeekFrom::End(0))?);
        self.db.read(|db| self.check_quotas(db, viewer, bytes))?;
        let hash = self.files.put(bundle)?;
        self.db.write(|db| {
            let owner = self.check_quotas(db, viewer, bytes)?;
            self.describe(db, viewer, self.insert_version(db, owner, class, &hash, bytes)?)
        })
    }

    pub(crate) fn insert_version(
        &self,
        db: &Connection,
        owner: i64,
        class: &str,
        bundle: &str,
        bytes: u64,
    ) -> Result<i64> {
        let sql = "INSERT INTO versions (owner, state, class, bundle, bytes, submitted) VALUES (?, 'testing', ?, ?, ?, ?)";
        db.run(sql, (owner, class, bundle, bytes, self.now())).map(|_| db.last_insert_rowid())
    }

    /// Returns the owner.
    fn check_quotas(&self, db: &Connection, viewer: Viewer, bytes: u64) -> Result<i64> {
        viewer.require_token()?;
        self.require_open(db, !viewer.organizer)?;
        let (owner, quotas) = (viewer.owner.unwrap_or_default(), &self.config.quotas);
        let sql = "SELECT total(state = 'testing'), total(submitted > ?), total(bytes) FROM versions WHERE owner = ?";
        let (testing, today, stored): (f64, f64, f64) =
            db.row(sql, (self.now() - 86_400_000, owner))?.unwrap_or_default();
        let (cause, help) = if testing >= MAX_TESTING.into() {
            (
                format!("the limit is {MAX_TESTING} uploads waiting for admission"),
                "wait for their verdicts",
            )
        } else if today >= quotas.uploads_per_day.into() {
            (
                format!("the limit is {} `uploads_per_day`", quotas.uploads_per_day),
                "try later; `agon check` gives the same verdict at home",
            )
        } else if stored as u64 + bytes > quotas.storage.0 {
            (
                format!("the limit is {} of `storage` for each owner", ByteSize(quotas.storage.0)),
                "ask the organizer to raise it",
            )
        } else {
            return Ok(owner);
        };
        Err(Refusal::Quota.of("the upload", cause, help))
    }

    pub fn version(&self, viewer: Viewer, id: i64) -> Result<Version> {
        self.db.read(|db| owned(db, viewer, id).and_then(|_| self.describe(db, viewer, id)))
    }

    /// The viewer's own, or for the organizer everyone's.
    pub fn versions(
        &self,
        viewer: Viewer,
        before: Option<i64>,
        limit: usize,
    ) -> Result<Page<Version>> {
        viewer.require_token()?;
        let before = before.unwrap_or(i64::MAX);
        self.db.read(|db| {
            let ids = match viewer.organizer {
                true => db.rows(
                    "SELECT id FROM versions WHERE id < ? ORDER BY id DESC LIMIT ?",
                    (before, limit + 1),
                ),
                false => db.rows(
                    "SELECT id FROM versions WHERE owner = ? AND id < ? ORDER BY id DESC LIMIT ?",
                    (viewer.owner, before, limit + 1),
                ),
            };
            Page::of(ids?, limit, |id| self.describe(db, viewer, id))
        })
    }

    pub fn bundle(&self, viewer: Viewer, id: i64) -> Result<File> {
        Ok(File::open(self.files.path(&self.version(viewer, id)?.bundle))?)
    }

    /// Takes an active version off the ladder, or one that is testing out of the queue. The organizer
    /// may do so at any time.
    pub fn withdraw(&self, viewer: Viewer, id: i64) -> Result<Version> {
        self.db.write(|db| {
            if !matches!(owned(db, viewer, id)?, State::Testing | State::Active | State::Withdrawn) {
                return Err(Refusal::Conflict.of(format!("version {id}"), "it is not playing", "name the entry's active version"));
            } else if !viewer.organizer {
                self.require_open(db, true)?;
            }
            self.require_off_the_roster(db, id)?;
            db.run("UPDATE versions SET state = 'withdrawn', withdrawn = coalesce(withdrawn, ?) WHERE id = ?", (self.now(), id))?;
            Season::touch_roster(db)?;
            self.describe(db, viewer, id)
        })
    }

    pub fn entry(&self, viewer: Viewer, id: i64) -> Result<Entry> {
        self.require_reader(viewer)?;
        self.db.read(|db| {
            let sql = "SELECT e.name, o.id, o.name, o.pseudonym FROM entries e JOIN owners o ON o.id = e.owner WHERE e.id = ?";
            let (name, owner, real, pseudonym) = db.row(sql, [id])?.ok_or_else(|| Error::no_such("entry", id))?;
            let ids = db.rows("SELECT id FROM versions WHERE entry = ? ORDER BY id DESC LIMIT 100", [id])?;
            let versions = ids.into_iter().map(|(id,)| Ok(Version { report: None, ..self.describe(db, viewer, id)? }));
            Ok(Entry { id, name, owner: self.call(viewer, owner, real, pseudonym), versions: versions.collect::<Result<_>>()? })
        })
    }

    /// With its report, whoever the viewer is.
    pub(crate) fn describe(&self, db: &Connection, viewer: Viewer, id: i64) -> Result<Version> {
        let sql = "SELECT entry, number, o.id, o.name, o.pseudonym, state, class, bundle, hash, submitted, report
                   FROM versions v JOIN owners o ON o.id = v.owner WHERE v.id = ?";
        let (
            entry,
            number,
            owner,
            name,
            pseudonym,
            Word(state),
            class,
            bundle,
            hash,
            submitted,
            report,
        ) = db.row(sql, [id])?.ok_or_else(|| Error::no_such("version", id))?;
        let (owner, submitted) = (self.call(viewer, owner, name, pseudonym), show_time(submitted));
        let report = Option::map(report, |Json(report)| report);
        Ok(Version { id, entry, number, owner, state, class, bundle, hash, submitted, report })
    }
}

/// The state of a version that the viewer is privy to.
fn owned(db: &Connection, viewer: Viewer, id: i64) -> Result<State> {
    viewer.require_token()?;
    let (owner, Word(state)) = db
        .row("SELECT owner, state FROM versions WHERE id = ?", [id])?
        .ok_or_else(|| Error::no_such("version", id))?;
    viewer.require_privy_to(owner).map(|()| state)
}
