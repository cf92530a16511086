//! Matches from due to recorded. Which are under way only the runner knows, so a killed process
//! leaves nothing to clean up.

use super::job::{Chair, Job};
use super::ledger::Played;
use crate::record::{Part, Record, rate_match};
use crate::season::{Pin, Season};
use crate::store::{Json, Sql, Word};
use crate::{Error, League, Result, Viewer};
use agon_games::Seed;
use agon_ratings::Skill;
use agon_runtime::replay::Entrant;
use rusqlite::Connection;
use std::collections::BTreeMap;
use std::io::Cursor;

/// A version that is in so many parked matches is not paired again, since it is likely their cause.
const BENCHED_AT: usize = 3;

/// A map's name and file, or `None` for a board from the seed.
pub type StoredBoard = Option<(String, String)>;

pub fn push(
    db: &Connection,
    stage: &str,
    seed: Seed,
    board: &StoredBoard,
    versions: &[i64],
) -> Result<i64> {
    let (name, map) = board.clone().unzip();
    let sql = "INSERT INTO queue (stage, seed, board, map, versions) VALUES (?, ?, ?, ?, ?)";
    db.run(sql, (stage, seed.to_string(), name, map, Json(versions)))
        .map(|_| db.last_insert_rowid())
}

/// The first that are not parked, with their attempts so far.
pub fn due(db: &Connection, limit: usize) -> Result<Vec<(i64, u32)>> {
    db.rows("SELECT id, attempts FROM queue WHERE parked = 0 ORDER BY id LIMIT ?", [limit])
}

/// After a refusal it is not tried again. The game's own failure voids it, which benches nobody:
/// its row stays for the organizer, with `parked` as 2.
pub fn note_failure(db: &Connection, id: i64, failure: &Error) -> Result<()> {
    if let Some(cause) = failure.of_the_game() {
        tracing::error!(job = id, cause, "a match is void");
        return db
            .run("UPDATE queue SET parked = 2, failure = ? WHERE id = ?", (cause, id))
            .map(drop);
    }
    let spent = if matches!(failure, Error::Refused(..)) { super::MAX_ATTEMPTS } else { 0 };
    db.run(
        "UPDATE queue SET failure = ?, attempts = max(attempts, ?) WHERE id = ?",
        (failure.to_string(), spent, id),
    )
    .map(drop)
}

pub fn park(db: &Connection, id: i64) -> Result<()> {
    db.run("UPDATE queue SET parked = 1, failure = coalesce(failure, 'the process ended while playing it') WHERE id = ?", [id])?;
    tracing::error!(job = id, "a match is parked; `agon league status` says why");
    Season::touch_roster(db)
}

/// For an attempt that was called off.
pub fn release(db: &Connection, id: i64) -> Result<()> {
    db.run("UPDATE queue SET attempts = max(attempts - 1, 0) WHERE id = ?", [id]).map(drop)
}

pub fn benched(db: &Connection) -> Result<Vec<i64>> {
    let mut counts = BTreeMap::<i64, usize>::new();
    for (Json(versions),) in
        db.rows::<(Json<Vec<i64>>,)>("SELECT versions FROM queue WHERE parked = 1", [])?
    {
        versions.into_iter().for_each(|version| *counts.entry(version).or_default() += 1);
    }
    Ok(counts
        .into_iter()
        .filter(|&(_, count)| count >= BENCHED_AT)
        .map(|(version, _)| version)
        .collect())
}

impl League {
    /// Gives every parked match three more attempts, and returns how many there were.
    pub fn retry(&self, viewer: Viewer) -> Result<usize> {
        viewer.require_organizer()?;
        self.db.write(|db| {
            let count = db.run("UPDATE queue SET parked = 0, attempts = 0 WHERE parked = 1", [])?;
            if count > 0
                && db.run("UPDATE season SET phase = 'final' WHERE phase = 'closed'", [])? > 0
            {
                db.run(
                    "UPDATE entries SET final_elo = NULL, final_error = NULL, final_games = NULL",
                    [],
                )?;
            }
            Season::touch_roster(db).map(|()| count)
        })
    }

    /// By table. A queued match keeps its map and its game, whatever becomes of the organizer's files.
    pub(crate) fn store_boards(&self) -> Result<Vec<StoredBoard>> {
        self.venue.component.as_ref().map(|wasm| self.files.put(Cursor::new(wasm))).transpose()?;
        let store = |(name, text): &(String, String)| {
            Ok((name.clone(), self.files.put(Cursor::new(text))?))
        };
        self.venue.boards.iter().map(|board| board.map.as_ref().map(store).transpose()).collect()
    }

    /// Counts an attempt, before it starts.
    pub(super) fn claim(&self, db: &Connection, id: i64) -> Result<Job> {
        let sql =
            "UPDATE queue SET attempts = attempts + 1 WHERE id = ? RETURNING seed, map, versions";
        let (Word(seed), map, Json::<Vec<i64>>(versions)) =
            db.row(sql, [id])?.ok_or_else(|| Error::no_such("job", id))?;
        let chair = |version| {
            let sql = "SELECT bundle, class, name, hash FROM versions v JOIN entries e ON e.id = entry WHERE v.id = ?";
            let (bundle, class, name, hash): (_, String, _, _) =
                db.row(sql, [version])?.unwrap_or_default();
            Ok(Chair {
                bundle,
                entrant: Entrant { name, hash },
                terms: self.venue.terms(Some(&class))?.clone(),
            })
        };
        let (game, setup) =
            (self.venue.game.rules().id().to_owned(), self.setup(versions.len(), seed));
        Ok(Job { game, setup, map, seats: versions.iter().map(chair).collect::<Result<_>>()? })
    }

    /// Rates a match and takes it off the queue, together. So a result that comes twice, or after
    /// its season has closed, changes nothing. Returns the entries' new skills.
    pub(crate) fn record(
        &self,
        db: &Connection,
        job: i64,
        played: &Played,
        file: &str,
    ) -> Result<Vec<(i64, Skill)>> {
        let sql = "DELETE FROM queue WHERE id = ? RETURNING stage, board, versions";
        let Some((stage, board, Json(versions))) =
            db.row::<(String, Option<String>, Json<Vec<i64>>)>(sql, [job])?
        else {
            return Ok(Vec::new());
        };
        let (summary, now) = (&played.replay.summary, self.now());
        if !Pin::stored(db)?.is_some_and(|pin| pin.covers(&played.replay.header)) {
            return Err(Error::host(
                "a match was played under other rules or metering than the season's",
            ));
        }
        let id: i64 = db.value("UPDATE season SET matches = matches + 1, replay_bytes = replay_bytes + ? RETURNING matches", [played.bytes.len()])?;
        let sql = "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
        db.run(
            sql,
            (id, job, &stage, now, board, summary.rounds, &summary.end, &summary.digest, file),
        )?;

        let sql = "SELECT e.id, v.class, e.record FROM versions v JOIN entries e ON e.id = v.entry WHERE v.id = ?";
        let read = |&version: &i64| {
            db.row(sql, [version])?.ok_or_else(|| Error::no_such("version", version))
        };
        let seated: Vec<(i64, String, Option<Json<Record>>)> =
            versions.iter().map(read).collect::<Result<_>>()?;
        let parts = Vec::from_iter(seated.iter().zip(&versions).zip(&summary.seats).map(
            |(((_, class, record), &version), standing)| Part {
                record: record.as_ref().map(|record| record.0.clone()).unwrap_or_default(),
                version,
                class,
                rank: standing.rank,
            },
        ));
        let mut skills = Vec::new();
        for (seat, record) in rate_match(&stage, parts).into_iter().enumerate() {
            let (entry, version, skill) = (seated[seat].0, versions[seat], record.overall.skill);
            let standing = Json(&summary.seats[seat]);
            db.run(
                "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?)",
                (id, seat, entry, version, standing, skill.mean, skill.uncertainty),
            )?;
            db.run("UPDATE entries SET record = ? WHERE id = ?", (Json(record), entry))?;
            let sql = "INSERT INTO costs VALUES (?, 1, ?) ON CONFLICT DO UPDATE SET games = games + 1, seconds = seconds + excluded.seconds";
            db.run(sql, (version, played.ledger.seconds[seat]))?;
            if !played.ledger.logs[seat].is_empty() && self.config.log_days > 0 {
                db.run(
                    "INSERT INTO logs VALUES (?, ?, ?, ?)",
                    (id, seat, now, &played.ledger.logs[seat]),
                )?;
            }
            skills.push((entry, skill));
        }
        tracing::debug!(id, job, digest = summary.digest, "recorded");
        Ok(skills)
    }

    /// A few at a time, so that no upload waits for it.
    pub(crate) fn expire_logs(&self, db: &Connection) -> Result<()> {
        let before = self.now() - i64::from(self.config.log_days) * 86_400_000;
        db.run(
            "DELETE FROM logs WHERE rowid IN (SELECT rowid FROM logs WHERE played < ? LIMIT 200)",
            [before],
        )
        .map(drop)
    }
}
