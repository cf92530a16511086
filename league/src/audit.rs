//! Checking a league against its own record: every replay by the rules, and every rating from the replays.

use crate::record::{Part, Record, is_near, rate_match};
use crate::season::{Pin, Season};
use crate::store::{Json, Shelf, Sql};
use crate::{Error, League, Match, Phase, Result, Viewer, finals};
use agon_ratings::Skill;
use agon_runtime::Replay;
use agon_runtime::replay::Playback;
use rayon::prelude::*;
use rusqlite::Connection;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const BATCH: usize = 256;
const MAX_LISTED: usize = 100;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub passed: bool,
    pub matches: i64,
    pub bundles: usize,
    /// How many there are. The first hundred are listed.
    pub fault_count: usize,
    pub faults: Vec<String>,
}

impl Audit {
    fn fail(&mut self, fault: String) {
        self.fault_count += 1;
        if self.faults.len() < MAX_LISTED {
            self.faults.push(fault);
        }
    }
}

impl League {
    /// As of one moment, while the league plays on. `progress` is told how many matches are done.
    pub fn audit(&self, mut progress: impl FnMut(i64)) -> Result<Audit> {
        self.db.read(|db| {
            let (mut audit, season, pin) = (Audit::default(), Season::read(db)?, Pin::stored(db)?);
            let damage = db.rows::<(String,)>("PRAGMA integrity_check", [])?;
            damage
                .into_iter()
                .filter(|(line,)| line != "ok")
                .for_each(|(line,)| audit.fail(format!("the database: {line}")));
            for (bundle,) in db.rows::<(String,)>("SELECT DISTINCT bundle FROM versions", [])? {
                audit.bundles += 1;
                self.files
                    .get(&bundle)
                    .err()
                    .into_iter()
                    .for_each(|error| audit.fail(format!("a bundle: {error}")));
            }
            let hashes = BTreeMap::from_iter(db.rows("SELECT id, hash FROM versions", [])?);
            let (mut records, mut last) = (BTreeMap::new(), 0);
            loop {
                let ids = db.rows(
                    "SELECT id FROM matches WHERE id > ? ORDER BY id LIMIT ?",
                    (last, BATCH),
                )?;
                let batch: Vec<_> = ids
                    .into_iter()
                    .map(|(id,)| self.read_match(db, Viewer::LOCAL, id))
                    .collect::<Result<_>>()?;
                let checks: Vec<_> = batch
                    .par_iter()
                    .map(|listed| self.check_replay(listed, pin.as_ref(), &hashes))
                    .collect();
                for (listed, checked) in batch.iter().zip(checks) {
                    let faults = [
                        (listed.id != last + 1).then(|| "the one before it is missing".to_owned()),
                        checked.err(),
                        rerate(listed, &mut records),
                    ];
                    faults
                        .into_iter()
                        .flatten()
                        .for_each(|fault| audit.fail(format!("match {}: {fault}", listed.id)));
                    (last, audit.matches) = (listed.id, audit.matches + 1);
                }
                progress(audit.matches);
                if batch.len() < BATCH {
                    break;
                }
            }
            if audit.matches != season.matches {
                audit.fail(format!(
                    "{} matches were played, but {} are on record",
                    season.matches, audit.matches
                ));
            }
            self.audit_series(db, &mut |fault| audit.fail(fault))?;
            check_entries(db, &season, records, &mut audit)?;
            Ok(Audit { passed: audit.fault_count == 0, ..audit })
        })
    }

    fn check_replay(
        &self,
        listed: &Match,
        pin: Option<&Pin>,
        hashes: &BTreeMap<i64, Option<String>>,
    ) -> Result<(), String> {
        let read = || {
            let replay = Replay::from_bytes(
                &self.files.get(&listed.replay)?,
                &self.files.path(&listed.replay),
            )?;
            Playback::new(&replay, self.files.game(replay.header.game_id())?)?.finish()?;
            Ok::<_, Error>(replay)
        };
        let Replay { header, summary, .. } = &read().map_err(|error| error.to_string())?;
        let seats = || listed.seats.iter();
        let fault = if !pin.is_some_and(|pin| pin.covers(header)) {
            "it was played under other rules or metering than the season's"
        } else if (&summary.digest, summary.rounds, &summary.end)
            != (&listed.digest, listed.rounds, &listed.end)
        {
            "its replay is of another match"
        } else if !summary.seats.iter().eq(seats().map(|seat| &seat.standing)) {
            "its ranks, scores or fallbacks are not its replay's"
        } else if !header
            .entrants
            .iter()
            .map(|entrant| Some(&entrant.hash))
            .eq(seats().map(|seat| hashes.get(&seat.version)))
        {
            "its replay names other agents than those that are credited"
        } else if seats().enumerate().any(|(number, seat)| header.terms_of(number).0 != seat.class)
        {
            "a seat played in another class than its own"
        } else if !self.is_series()
            && BTreeSet::from_iter(seats().map(|seat| &seat.owner)).len() != listed.seats.len()
        {
            "one owner had two seats"
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }
}

fn rerate(listed: &Match, records: &mut BTreeMap<i64, Record>) -> Option<String> {
    let parts = listed.seats.iter().map(|seat| Part {
        record: records.get(&seat.entry).cloned().unwrap_or_default(),
        version: seat.version,
        class: &seat.class,
        rank: seat.standing.rank,
    });
    let mut fault = None;
    for (seat, record) in listed.seats.iter().zip(rate_match(&listed.stage, parts.collect())) {
        if !is_near(record.overall.skill, Skill { mean: seat.mean, uncertainty: seat.uncertainty })
        {
            fault = Some(format!(
                "the rating of entry {} does not follow from the matches",
                seat.entry
            ));
        }
        records.insert(seat.entry, record);
    }
    fault
}

fn check_entries(
    db: &Connection,
    season: &Season,
    mut records: BTreeMap<i64, Record>,
    audit: &mut Audit,
) -> Result<()> {
    let fitted = if season.phase == Phase::Closed { finals::fit(db)? } else { BTreeMap::new() };
    for (entry, record, elo) in db.rows::<(i64, Option<Json<Record>>, Option<f64>)>(
        "SELECT id, record, final_elo FROM entries",
        [],
    )? {
        if !record
            .map(|record| record.0)
            .unwrap_or_default()
            .agrees_with(&records.remove(&entry).unwrap_or_default())
        {
            audit.fail(format!("entry {entry}: its rating does not follow from the matches"));
        }
        let own = fitted.get(&entry).map(|fitted| fitted.strength.elo);
        if own.is_some() != elo.is_some()
            || own.zip(elo).is_some_and(|(own, elo)| (own - elo).abs() > 0.01)
        {
            audit.fail(format!(
                "entry {entry}: its result in the final does not follow from the matches"
            ));
        }
    }
    Ok(())
}
