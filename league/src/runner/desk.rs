//! The runner's bookkeeping: one transaction records what has ended and hands out what is next.

use super::job::Job;
use super::ledger::Played;
use super::queue::{self, StoredBoard};
use super::{Goal, MAX_ATTEMPTS};
use crate::season::Season;
use crate::standings::Active;
use crate::{Error, League, Phase, Result, finals, fresh_seed};
use agon_games::Dice;
use agon_ratings::{Contender, Field, Pairing};
use rusqlite::Connection;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// A job's id, and its result with the replay's file, or why it failed.
pub type Ended = (i64, Result<(Played, String)>);

pub struct Desk<'a> {
    league: &'a League,
    goal: Goal,
    /// How many jobs may be out at once.
    pub capacity: usize,
    /// Whether they are played in this process.
    is_local: bool,
    boards: Vec<StoredBoard>,
    tables: Vec<usize>,
    field: Field,
    /// The roster that the field was read at.
    roster: Option<i64>,
    dice: Dice,
    /// With its pairing, unless it came from the queue.
    pub out: BTreeMap<i64, Option<Pairing>>,
    /// A job on its last attempt has the machine to itself, so that it is not parked for another's crash.
    alone: Option<i64>,
    /// The ladder matches that `matches_per_day` allows, as of a moment.
    ration: (f64, Instant),
    /// How many matches have failed in a row, and when the next may start. Without the wait, a
    /// passing fault of the host would park them all.
    back_off: (u32, Instant),
    /// How many matches in a row the game has failed in, and how it last did.
    pub voids: (u32, String),
    pub season: Season,
}

impl<'a> Desk<'a> {
    pub fn new(league: &'a League, goal: Goal, is_local: bool) -> Result<Desk<'a>> {
        Ok(Desk {
            league,
            goal,
            capacity: 0,
            is_local,
            boards: league.store_boards()?,
            tables: league.venue.tables(),
            field: Field::default(),
            roster: None,
            dice: fresh_seed()?.dice(),
            out: BTreeMap::new(),
            alone: None,
            ration: (f64::INFINITY, Instant::now()),
            back_off: (0, Instant::now()),
            voids: Default::default(),
            season: league.db.read(Season::read)?,
        })
    }

    /// If this fails, nothing has changed, and it can be given the same results again.
    pub fn turn_over(&mut self, ended: &[Ended], wants_more: bool) -> Result<Vec<(i64, Job)>> {
        for (id, result) in ended {
            if let Some(pairing) = self.out.remove(id).flatten() {
                self.field.settle(
                    &pairing,
                    result.as_ref().ok().map(|(played, _)| &played.ledger.seconds[..]),
                );
            }
        }
        let mut jobs = Vec::new();
        let done = self.league.db.write(|db| {
            for (id, result) in ended {
                match result {
                    Ok((played, file)) => {
                        let skills = self.league.record(db, *id, played, file)?;
                        skills
                            .into_iter()
                            .for_each(|(entry, skill)| self.field.update(entry, skill));
                    }
                    Err(failure) => queue::note_failure(db, *id, failure)?,
                }
            }
            self.league.expire_logs(db)?;
            if wants_more && Instant::now() >= self.back_off.1 {
                self.hand_out(db, &mut jobs)?;
            }
            Season::read(db)
        });
        match done {
            Ok(season) => {
                self.season = season;
                for (_, result) in ended {
                    let cause = result.as_ref().err().and_then(Error::of_the_game);
                    self.voids = cause.map_or_else(Default::default, |cause| {
                        (self.voids.0 + 1, cause.to_owned())
                    });
                }
                for (_, result) in ended.iter().filter(|_| self.goal == Goal::Serve) {
                    let failures = if result.is_ok() { 0 } else { self.back_off.0 + 1 };
                    self.back_off = (
                        failures,
                        Instant::now()
                            + Duration::from_millis(250 << failures.min(8)) * failures.min(1),
                    );
                }
            }
            Err(error) => {
                self.roster = None;
                for pairing in jobs.iter().filter_map(|(id, _)| self.out.remove(id).flatten()) {
                    self.field.settle(&pairing, None);
                }
                return Err(error);
            }
        }
        Ok(jobs)
    }

    fn hand_out(&mut self, db: &Connection, jobs: &mut Vec<(i64, Job)>) -> Result<()> {
        let league = self.league;
        if self.goal == Goal::Serve
            && league.is_past_closing()
            && league.require_verdicts(db, i64::MAX).is_ok()
        {
            league.begin_final(db)?;
        }
        let season = Season::read(db)?;
        if self.roster != Some(season.roster) {
            league.check_pin(db).and_then(|()| self.read_field(db))?;
            self.roster = Some(season.roster);
        }
        let mut room = match self.goal {
            Goal::Matches(wanted) => self.capacity.min((wanted - season.matches).max(0) as usize),
            _ => self.capacity,
        };
        if self.alone.is_some_and(|id| self.out.contains_key(&id)) {
            return Ok(());
        }
        for (id, attempts) in queue::due(db, self.out.len() + self.capacity + 1)? {
            if self.out.contains_key(&id) {
                continue;
            } else if attempts >= MAX_ATTEMPTS {
                // That may bench a version, so the field is read again before anyone is paired.
                queue::park(db, id)?;
                room = 0;
            } else if attempts + 1 == MAX_ATTEMPTS && self.is_local {
                (room, self.alone) = (room.min(1), Some(id).filter(|_| self.out.is_empty()));
            }
            if self.out.len() < room {
                jobs.push((id, league.claim(db, id)?));
                self.out.insert(id, None);
            }
        }
        match if self.goal == Goal::Serve { league.phase(&season) } else { season.phase } {
            Phase::Final if queue::due(db, 1)?.is_empty() => finals::end_final(db),
            Phase::Open if self.goal != Goal::Serve || !league.is_past_closing() => {
                self.pair(db, room, jobs)
            }
            _ => Ok(()),
        }
    }

    fn pair(&mut self, db: &Connection, room: usize, jobs: &mut Vec<(i64, Job)>) -> Result<()> {
        let league = self.league;
        // A tenth of a day's worth can be saved up, so that a new entry finds its place quickly.
        let (daily, (left, since)) = (f64::from(league.config.quotas.matches_per_day), self.ration);
        self.ration = (
            (left + daily * since.elapsed().as_secs_f64() / 86_400.0).min((daily / 10.0).ceil()),
            Instant::now(),
        );
        while self.out.len() < room && (self.goal != Goal::Serve || self.ration.0 >= 1.0) {
            let seed = fresh_seed()?;
            let Some(pairing) = self.field.pair(&self.tables, &mut self.dice) else { break };
            let versions = Vec::from_iter(
                pairing.seats.iter().map(|&entry| self.field.contender(entry).version),
            );
            let queued = league.pin(db).and_then(|()| {
                queue::push(db, "ladder", seed, &self.boards[pairing.table], &versions)
            });
            let claimed = queued.and_then(|id| Ok((id, league.claim(db, id)?)));
            let (id, job) = claimed.inspect_err(|_| self.field.settle(&pairing, None))?;
            jobs.push((id, job));
            self.out.insert(id, Some(pairing));
            self.ration.0 -= 1.0;
        }
        Ok(())
    }

    fn read_field(&mut self, db: &Connection) -> Result<()> {
        let (benched, classes) = (queue::benched(db)?, &self.league.venue.classes);
        let contender = |Active { entry, owner, version, record }| {
            let class =
                classes.iter().position(|terms| terms.class.name == record.class).unwrap_or(0);
            (
                entry,
                Contender { owner: owner as usize, class, version, skill: record.overall.skill },
            )
        };
        self.field.set(
            Active::all(db)?
                .into_iter()
                .filter(|entry| !benched.contains(&entry.version))
                .map(contender),
        );
        Ok(())
    }
}
