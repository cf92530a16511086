//! From `testing` to a verdict.

use crate::runner::{Exam, MAX_ATTEMPTS};
use crate::season::Season;
use crate::store::{Json, Sql};
use crate::{Error, League, Result, Version, Viewer};
use agon_runtime::Sandbox;
use agon_runtime::admission::{Finding, Report};
use rusqlite::Connection;
use std::io::Cursor;

impl League {
    /// The organizer's own way in: no quotas, no dates, and no wait. It makes the owner if need be.
    pub fn add(
        &self,
        sandbox: &Sandbox,
        owner: &str,
        class: Option<&str>,
        bundle: &[u8],
    ) -> Result<Version> {
        self.db.read(|db| self.check_pin(db).and_then(|()| self.require_open(db, false)))?;
        let class = &self.venue.terms(class)?.class.name;
        let hash = self.files.put(Cursor::new(bundle))?;
        let report = self.exam(class, hash.clone(), true)?.run(sandbox, self)?;
        self.db.write(|db| {
            self.require_open(db, false)?;
            let id = self.insert_version(
                db,
                self.owner_named(db, owner)?,
                class,
                &hash,
                bundle.len() as u64,
            )?;
            self.decide(db, id, report, u32::MAX)?;
            self.describe(db, Viewer::LOCAL, id)
        })
    }

    /// Owners take turns, so that one's slow uploads do not hold up the others'. An attempt is
    /// counted first, in case it ends the process.
    pub(crate) fn claim_upload(&self) -> Result<Option<i64>> {
        let next = "SELECT id FROM versions v WHERE state = 'testing'
                      ORDER BY (SELECT max(id) FROM versions WHERE owner = v.owner AND state != 'testing'), id LIMIT 1";
        let Some((id,)) = self.db.read(|db| db.row(next, []))? else { return Ok(None) };
        self.db
            .write(|db| db.run("UPDATE versions SET attempts = attempts + 1 WHERE id = ?", [id]))?;
        Ok(Some(id))
    }

    /// For one that was not at fault.
    pub(crate) fn release_upload(&self, id: i64) -> Result<()> {
        self.db
            .write(|db| {
                db.run("UPDATE versions SET attempts = max(attempts - 1, 0) WHERE id = ?", [id])
            })
            .map(drop)
    }

    pub(crate) fn try_upload(
        &self,
        id: i64,
        run: impl FnOnce(Exam) -> Result<Report>,
    ) -> Result<Report> {
        let sql = "SELECT class, bundle, attempts FROM versions WHERE id = ?";
        let (class, bundle, attempts): (String, String, u32) =
            self.db.read(|db| db.row(sql, [id]))?.unwrap_or_default();
        let exam = self.exam(&class, bundle, self.config.series().uploads_may_ask)?;
        match (attempts <= MAX_ATTEMPTS).then(|| run(exam)) {
            Some(Err(ref failure)) if let Some(cause) = failure.of_the_game() => {
                self.raise_alert("admission", &format!("upload {id} could not be tried: {cause}"));
                let (cause, fix) = (
                    "the game itself failed in the trial, which is no fault of the agent",
                    "the organizer has been told; upload it again later",
                );
                let finding = Finding::new("game_failed", "the server".to_owned(), cause, fix);
                Ok(Report { problems: vec![finding], ..Report::new(&class) })
            }
            None | Some(Err(Error::Refused(..))) => {
                let (cause, fix) = (
                    format!("the host failed {MAX_ATTEMPTS} times while trying it"),
                    "upload it again, and tell the organizer",
                );
                Ok(Report {
                    problems: vec![Finding::new(
                        "host_failed",
                        "the server".to_owned(),
                        &cause,
                        fix,
                    )],
                    ..Report::new(&class)
                })
            }
            Some(result) => result,
        }
    }

    pub(crate) fn keep_verdict(&self, id: i64, report: Report) -> Result<()> {
        self.db.write(|db| self.decide(db, id, report, self.config.quotas.entries))
    }

    fn exam(&self, class: &str, bundle: String, may_ask: bool) -> Result<Exam> {
        Ok(Exam {
            game: self.venue.game.rules().id().to_owned(),
            options: self.venue.options.clone(),
            maps: self.store_boards()?.into_iter().flatten().map(|(_, hash)| hash).collect(),
            bundle,
            terms: self.venue.terms(Some(class))?.clone(),
            rounds: self.turns(),
            granted: self.config.models().names().filter(|_| may_ask).map(str::to_owned).collect(),
        })
    }

    /// The old version plays on unless this one passes.
    fn decide(&self, db: &Connection, id: i64, mut report: Report, max_entries: u32) -> Result<()> {
        let Some((owner,)) = db
            .row::<(i64,)>("SELECT owner FROM versions WHERE id = ? AND state = 'testing'", [id])?
        else {
            return Ok(());
        };
        let name = report.name.clone().unwrap_or_default();
        let others = "SELECT e.name FROM versions v JOIN entries e ON e.id = v.entry WHERE v.owner = ? AND state = 'active' AND e.name != ?";
        let others = Vec::from_iter(
            db.rows::<(String,)>(others, (owner, &name))?.into_iter().map(|other| other.0),
        );
        if report.admitted && others.len() >= max_entries as usize {
            let cause = format!(
                "the limit is {max_entries} active `entries` for each owner, and you have: {}",
                others.join(", ")
            );
            report.problems.push(Finding::new(
                "quota",
                "the league".to_owned(),
                &cause,
                "give it one of those names to replace that entry, or withdraw one",
            ));
            report.admitted = false;
        }
        if report.admitted && self.is_series() && self.is_name_taken(db, &name, owner, &report)? {
            let cause =
                format!("`{name}` is another's name, and a series knows its models by their names");
            report.problems.push(Finding::new(
                "name_taken",
                "the league".to_owned(),
                &cause,
                "choose another `name`",
            ));
            report.admitted = false;
        }
        tracing::info!(version = id, owner, admitted = report.admitted, "verdict");
        db.run(
            "UPDATE versions SET state = 'rejected', report = ? WHERE id = ?",
            (Json(&report), id),
        )?;
        if !report.admitted {
            return Ok(());
        }
        db.run(
            "INSERT INTO entries (owner, name) VALUES (?, ?) ON CONFLICT DO NOTHING",
            (owner, &name),
        )?;
        let entry: i64 =
            db.value("SELECT id FROM entries WHERE owner = ? AND name = ?", (owner, &name))?;
        let sql = "UPDATE versions SET state = 'superseded' WHERE entry = ? AND state = 'active' AND id < ?";
        db.run(sql, (entry, id))?;
        let sql = "UPDATE versions SET entry = ?1, hash = ?2, number = 1 + (SELECT count(*) FROM versions WHERE entry = ?1),
               state = iif(EXISTS (SELECT 1 FROM versions WHERE entry = ?1 AND id > ?3), 'superseded', 'active') WHERE id = ?3";
        db.run(sql, (entry, &report.hash, id))?;
        Season::touch_roster(db)
    }
}
