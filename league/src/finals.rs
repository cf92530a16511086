//! Closing a season: a balanced final among the frozen entries, fitted as a whole.

use crate::runner::queue;
use crate::season::Season;
use crate::standings::Active;
use crate::store::{Json, Sql};
use crate::{League, Phase, Refusal, Result, Viewer, fresh_seed};
use agon_ratings::{Meetings, Sitting, Strength, points, schedule};
use agon_runtime::replay::Standing;
use rusqlite::Connection;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Estimate {
    pub entries: usize,
    /// Those that are still to play.
    pub matches: usize,
    /// Divide by the cores that play. Null until some entry has played.
    pub cpu_seconds: Option<f64>,
}

/// An entry's result in the final.
pub(crate) struct Fitted {
    pub strength: Strength,
    pub games: u64,
}

impl League {
    /// What the final would take if it began now, or what is left of it. An entry that has not
    /// played is taken to cost the mean.
    pub fn estimate_final(&self, viewer: Viewer) -> Result<Estimate> {
        viewer.require_organizer()?;
        self.db.read(|db| {
            let active = Active::all(db)?;
            let matches: Vec<Vec<i64>> = match Season::read(db)?.phase {
                Phase::Open if !self.is_series() => self.draw_final(&active)?.into_iter().flat_map(|(_, seats)| vec![seats.clone(); seats.len()]).collect(),
                _ => db.rows("SELECT versions FROM queue WHERE NOT parked", [])?.into_iter().map(|(Json(seats),)| seats).collect(),
            };
            let sql = "SELECT version, seconds / games FROM costs JOIN versions v ON v.id = version WHERE state = 'active'";
            let costs = BTreeMap::<i64, f64>::from_iter(db.rows(sql, [])?);
            let mean = (!costs.is_empty()).then(|| costs.values().sum::<f64>() / costs.len() as f64);
            let total = |mean| matches.iter().flatten().fold(0.0, |sum, version| sum + costs.get(version).unwrap_or(&mean));
            Ok(Estimate { entries: active.len(), matches: matches.len(), cpu_seconds: mean.map(total) })
        })
    }

    /// Freezes the entries and queues the final. Ladder matches that are under way do not count.
    pub fn close(&self, viewer: Viewer) -> Result<()> {
        viewer.require_organizer()?;
        self.db.write(|db| self.begin_final(db))
    }

    pub(crate) fn begin_final(&self, db: &Connection) -> Result<()> {
        if Season::read(db)?.phase != Phase::Open {
            return Ok(());
        }
        if self.is_series() {
            // It has no final. A game that is under way is played to its end.
            return end_final(db);
        }
        self.require_verdicts(db, i64::MAX)?;
        self.check_pin(db).and_then(|()| self.pin(db))?;
        db.run("DELETE FROM queue WHERE parked != 2", [])?;
        let boards = self.store_boards()?;
        for (table, mut seats) in self.draw_final(&Active::all(db)?)? {
            let seed = fresh_seed()?;
            for _ in 0..seats.len() {
                queue::push(db, "final", seed, &boards[table], &seats)?;
                seats.rotate_right(1);
            }
        }
        tracing::info!("the final begins");
        db.run("UPDATE season SET phase = 'final', roster = roster + 1", []).map(drop)
    }

    /// What was uploaded in time counts, however long its admission takes.
    pub(crate) fn require_verdicts(&self, db: &Connection, until: i64) -> Result<()> {
        match db.value(
            "SELECT count(*) FROM versions WHERE state = 'testing' AND submitted < ?",
            [until],
        )? {
            0_u32 => Ok(()),
            waiting => Err(Refusal::Conflict.of(
                "the season",
                format!("{waiting} uploads are still waiting for admission"),
                "try again once `agon serve` or `agon league run` has admitted them",
            )),
        }
    }

    /// Each sitting's board and versions.
    fn draw_final(&self, active: &[Active]) -> Result<Vec<(usize, Vec<i64>)>> {
        let owners = Vec::from_iter(active.iter().map(|entry| entry.owner as usize));
        let games = self.config.final_games.get() as usize;
        let sittings = schedule(&owners, &self.venue.tables(), games, &mut fresh_seed()?.dice());
        let versions = |Sitting { table, seats }| {
            (table, seats.into_iter().map(|entry: usize| active[entry].version).collect())
        };
        Ok(sittings.into_iter().map(versions).collect())
    }
}

pub(crate) fn end_final(db: &Connection) -> Result<()> {
    for (entry, Fitted { strength, games }) in fit(db)? {
        db.run(
            "UPDATE entries SET final_elo = ?, final_error = ?, final_games = ? WHERE id = ?",
            (strength.elo, strength.error, games, entry),
        )?;
    }
    tracing::info!("the season is closed");
    db.run("UPDATE season SET phase = 'closed', roster = roster + 1", []).map(drop)
}

/// By entry. A match counts as one game for each seat, shared among its opponents.
pub(crate) fn fit(db: &Connection) -> Result<BTreeMap<i64, Fitted>> {
    let first: Option<i64> = db.value("SELECT 1 + coalesce((SELECT id FROM matches WHERE stage != 'final' ORDER BY id DESC LIMIT 1), 0)", [])?;
    let seats: Vec<(i64, i64, Json<Standing>)> = db.rows(
        "SELECT match, entry, standing FROM seats WHERE match >= ? ORDER BY match",
        [first],
    )?;
    let mut games = BTreeMap::<i64, u64>::new();
    seats.iter().for_each(|seat| *games.entry(seat.1).or_default() += 1);
    // One whose games were all parked or void is on the same scale, with nothing known of it.
    for Active { entry, .. } in Active::all(db)?.iter().filter(|_| !seats.is_empty()) {
        games.entry(*entry).or_default();
    }
    let entries = Vec::from_iter(games.keys().copied());
    let (mut meetings, index) =
        (Meetings::among(entries.len()), |entry| entries.partition_point(|&other| other < entry));
    for table in seats.chunk_by(|a, b| a.0 == b.0) {
        for (seat, (_, entry, Json(own))) in table.iter().enumerate() {
            for (_, other, Json(theirs)) in &table[..seat] {
                let won = points(own.rank, theirs.rank);
                meetings.add(
                    index(*entry),
                    index(*other),
                    [won, 1.0 - won].map(|points| points / (table.len() - 1) as f64),
                );
            }
        }
    }
    Ok(games
        .iter()
        .zip(meetings.fit())
        .map(|((&entry, &games), strength)| (entry, Fitted { strength, games }))
        .collect())
}
