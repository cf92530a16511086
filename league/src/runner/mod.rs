//! Playing a league: threads that play matches, and one that keeps the books, so that no match
//! waits for the disk.

mod crew;
mod desk;
mod exam;
mod job;
mod ledger;
pub(crate) mod queue;
mod series;
mod stable;

pub use crate::store::Shelf;
pub use crew::{Charter, Crew, Results};
pub use exam::Exam;
pub use job::Job;
pub use ledger::{Ledger, Played};
pub use stable::Stable;

use crate::{Error, League, Phase, Refusal, Result, STORE};
use agon_runtime::Sandbox;
use agon_runtime::batch::Halt;
use agon_runtime::llm::Grants;
use desk::{Desk, Ended};
use std::fs::{File, TryLockError};
use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

/// For a match, and for an upload's admission.
pub const MAX_ATTEMPTS: u32 = 3;
/// So many void matches in a row end `agon league run`.
const MAX_VOIDS: u32 = 50;
/// How soon a change by another process is seen.
const POLL: Duration = Duration::from_millis(50);
/// After the host has failed, as on a full disk.
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Until halted, by the league's dates and quota, and through any failure of the host.
    Serve,
    /// Until so many are on record, or the season has closed.
    Matches(i64),
}

/// The one process that plays a league's matches and admits its uploads.
pub struct Runner {
    league: Arc<League>,
    sandbox: Sandbox,
    /// A series' models.
    grants: Grants,
    /// Threads for matches. With none, it only admits uploads.
    threads: usize,
    /// With one, the ladder's matches and all admission are its work.
    pub crew: Option<Box<dyn Crew>>,
    pub halt: Halt,
    /// The upload that is being tried.
    admitting: Mutex<Option<i64>>,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Runner {
    pub fn new(league: Arc<League>, threads: usize) -> Result<Runner> {
        let lock = File::create(league.folder.join(STORE).join("runner.lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                let help = "stop that `agon serve` or `agon league run` first; other commands work beside it";
                Refusal::Busy.of(league.folder.display(), "another process is playing this league", help)
            }
            TryLockError::Error(error) => error.into(),
        })?;
        league.db.read(|db| league.check_pin(db))?;
        league.files.sweep()?;
        let sandbox = league.sandbox()?;
        let plays_series = league.is_series() && threads > 0;
        let grants =
            if plays_series { league.prepare_series(&sandbox)? } else { Grants::default() };
        Ok(Runner {
            sandbox,
            grants,
            threads,
            league,
            crew: None,
            halt: Halt::default(),
            admitting: Mutex::default(),
            _lock: lock,
        })
    }

    /// Gives a verdict to every upload that is waiting.
    pub fn admit_waiting(&self) -> Result<()> {
        while self.admit_next(Goal::Matches(0))? {}
        Ok(())
    }

    /// The same as they come, until halted. It need not be waited for.
    pub fn admit_until_halted(&self) {
        while !self.halt.is_raised() {
            match self.admit_next(Goal::Serve) {
                Ok(true) => {}
                Ok(false) => std::thread::sleep(POLL),
                Err(error) => pause(&error),
            }
        }
    }

    /// Says whether there was one.
    fn admit_next(&self, goal: Goal) -> Result<bool> {
        let current = || self.admitting.lock().unwrap_or_else(PoisonError::into_inner);
        let id = {
            let mut current = current();
            *current = if self.halt.is_raised() { None } else { self.league.claim_upload()? };
            let Some(id) = *current else { return Ok(false) };
            id
        };
        let report = guarded(|| {
            self.league.try_upload(id, |exam| match &self.crew {
                Some(crew) => crew.examine(id, exam),
                None => exam.run(&self.sandbox, &*self.league),
            })
        });
        if !self.halt.is_raised() {
            current().take();
        }
        let report = report?;
        while let Err(error) = self.league.keep_verdict(id, report.clone()) {
            if goal != Goal::Serve || self.halt.is_raised() {
                return Err(error);
            }
            pause(&error);
        }
        Ok(true)
    }

    /// `progress` is told how many matches are on record.
    pub fn play(self: &Arc<Self>, goal: Goal, mut progress: impl FnMut(i64)) -> Result<()> {
        let played = match self.league.is_series() && self.threads > 0 {
            true => self.play_series(goal, &mut progress),
            false => self.play_ladder(goal, &mut progress),
        };
        let upload = self.admitting.lock().unwrap_or_else(PoisonError::into_inner).take();
        played.and(upload.map_or(Ok(()), |id| self.league.release_upload(id)))
    }

    fn play_ladder(&self, goal: Goal, progress: &mut dyn FnMut(i64)) -> Result<()> {
        let (league, stable) = (&*self.league, Stable::new(&self.sandbox, &self.league.files));
        let mut desk = Desk::new(league, goal, self.crew.is_none())?;
        let ((hand_out, jobs), (hand_in, results)) =
            (mpsc::channel::<(i64, Job)>(), mpsc::channel());
        let (jobs, off, hand_in) = (Mutex::new(jobs), Halt::default(), &hand_in);
        let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv();
        let hand_out = move |(id, job)| match &self.crew {
            Some(crew) => crew.play(id, job, hand_in.clone()),
            None => _ = hand_out.send((id, job)),
        };
        let played = std::thread::scope(|scope| {
            for _ in 0..if self.crew.is_none() { self.threads } else { 0 } {
                scope.spawn(|| {
                    while let Ok((id, job)) = next_job()
                        && !off.is_raised()
                    {
                        _ = hand_in.send((id, guarded(|| job.play(&stable, &off))));
                    }
                });
            }
            let played = self.keep_books(&mut desk, goal, hand_out, &results, progress);
            off.raise();
            played
        });
        played.and(league.db.write(|db| desk.out.keys().try_for_each(|&id| queue::release(db, id))))
    }

    fn keep_books(
        &self,
        desk: &mut Desk,
        goal: Goal,
        hand_out: impl Fn((i64, Job)),
        results: &mpsc::Receiver<(i64, Result<Played>)>,
        progress: &mut dyn FnMut(i64),
    ) -> Result<()> {
        let (mut unfiled, mut ended, mut idle) = (Vec::new(), Vec::new(), 0);
        loop {
            let is_last = self.halt.is_raised();
            unfiled.extend(results.try_iter());
            let had = desk.season.roster;
            // Each thread has its next job at hand while the last is written.
            let crew = self.crew.as_ref().filter(|_| !self.league.is_series());
            desk.capacity = crew.map_or(2 * self.threads, |crew| crew.capacity());
            match self
                .file(&mut unfiled, &mut ended)
                .and_then(|()| desk.turn_over(&ended, !is_last))
            {
                Ok(jobs) => {
                    ended.clear();
                    jobs.into_iter().for_each(&hand_out);
                    progress(desk.season.matches);
                }
                Err(error) if goal != Goal::Serve || is_last => return Err(error),
                Err(error) => pause(&error),
            }
            idle = if desk.out.is_empty() && desk.season.roster == had { idle + 1 } else { 0 };
            match goal {
                _ if is_last => return Ok(()),
                Goal::Matches(wanted)
                    if desk.season.matches >= wanted && desk.season.phase == Phase::Open =>
                {
                    return Ok(());
                }
                Goal::Matches(_)
                    if desk.voids.0 >= MAX_VOIDS && desk.season.phase == Phase::Open =>
                {
                    let cause = format!("{MAX_VOIDS} matches in a row are void: {}", desk.voids.1);
                    return Err(Refusal::Conflict.of(
                        self.league.folder.display(),
                        cause,
                        "`agon game check` tries the game",
                    ));
                }
                Goal::Matches(wanted) if idle > 1 => return self.explain_standstill(desk, wanted),
                _ => unfiled.extend(results.recv_timeout(POLL)),
            }
        }
    }

    /// Puts replays in their files. What cannot be written stays to be tried again, and costs no attempt.
    fn file(&self, unfiled: &mut Vec<(i64, Result<Played>)>, ended: &mut Vec<Ended>) -> Result<()> {
        while let Some((_, result)) = unfiled.last() {
            let file = result
                .as_ref()
                .ok()
                .map(|played| self.league.files.put(Cursor::new(&played.bytes)))
                .transpose()?;
            let (job, result) = unfiled.pop().expect("it was just seen");
            let result = result.inspect_err(|error| tracing::warn!(job, %error, "a match failed"));
            ended.push((job, result.map(|played| (played, file.unwrap_or_default()))));
        }
        Ok(())
    }

    fn explain_standstill(&self, desk: &Desk, wanted: i64) -> Result<()> {
        if desk.season.phase != Phase::Open || desk.season.matches >= wanted {
            return Ok(());
        }
        let (league, fewest) =
            (&self.league, self.league.venue.tables().into_iter().min().unwrap_or(0));
        let (cause, help) = match league.db.read(queue::benched)?.len() {
            0 => (
                format!("a match needs active entries of {fewest} different owners"),
                "add some with `agon league add`",
            ),
            _ => (
                "its matches keep failing, and are parked".to_owned(),
                "`agon league status` says why, and `agon league retry` tries again",
            ),
        };
        Err(Refusal::Conflict.of(league.folder.display(), cause, help))
    }
}

/// One match's bug must not stop the league.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::host("Agon panicked")))
}

fn pause(error: &Error) {
    tracing::error!(%error, "trying again");
    std::thread::sleep(PAUSE);
}
