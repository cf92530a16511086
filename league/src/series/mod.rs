//! The Land Wars series: one game at a time among a roster of six, and succession after each.
//!
//! Each step reads where the series stands, does one thing and commits it. So a restart takes no
//! other path than the next step would.

mod dataset;
mod game;
mod hiding;
mod lineup;
mod probe;
mod schedule;
mod views;

pub use hiding::Text;
pub use lineup::{History, Substitution};
pub use schedule::Settings;
pub use views::{Model, Series, SeriesGame};

use crate::runner::{Goal, Stable};
use crate::season::Season;
use crate::store::Sql;
use crate::{League, Phase, Refusal, Result, STORE};
use agon_games::land_wars::SEATS;
use agon_runtime::admission::Report;
use agon_runtime::llm::Grants;
use agon_runtime::{Package, Problem, Sandbox};
use lineup::{Candidate, Lineup};
use rusqlite::Connection;
use std::path::PathBuf;

/// Who holds the entries that league.yaml's models make.
const HOUSE: &str = "house";

pub(crate) enum Step {
    Worked,
    Waiting,
    /// No game can begin. It is looked at again, since an upload or an endpoint may change that.
    Stopped(String),
}

/// What plays the series, in the runner's process.
pub(crate) struct Host<'a> {
    league: &'a League,
    grants: &'a Grants,
    stable: Stable<'a>,
    goal: Goal,
    started: i64,
}

impl League {
    pub fn is_series(&self) -> bool {
        self.config.is_series()
    }

    pub(crate) fn require_series(&self) -> Result<()> {
        let refusal = || {
            Refusal::NotFound.of(
                &*self.config.name,
                "this league is a ladder, and has no series",
                "only Land Wars has one",
            )
        };
        self.is_series().then_some(()).ok_or_else(refusal)
    }

    /// Reads the keys, enters each model that is new, and refuses a series that could not be played.
    pub(crate) fn prepare_series(&self, sandbox: &Sandbox) -> Result<Grants> {
        let (models, file) = (self.config.models(), &self.source.name);
        let grants = models.grant(&self.source, models.names())?;
        let (candidates, lineup) =
            self.db.read(|db| Ok((Candidate::all(db)?, Lineup::read(db)?)))?;
        for (name, played) in
            self.db.read(|db| db.rows::<(String, String)>("SELECT name, model FROM models", []))?
        {
            match models.id(&name) {
                Some(id) if id != played => {
                    let cause =
                        format!("`{name}` has played as the model `{played}`, and is now `{id}`");
                    return Err(Problem::new(
                        file,
                        cause,
                        "give the new model a name of its own, so that the data keep them apart",
                    )
                    .into());
                }
                None if lineup.roster.contains(&name) => {
                    let help = "list it again, or first take it off with `agon league substitute`";
                    return Err(Problem::new(
                        file,
                        format!("`{name}` is on the roster, but not under `models`"),
                        help,
                    )
                    .into());
                }
                _ => {}
            }
        }
        let known: Vec<(String,)> = self.db.read(|db| db.rows("SELECT name FROM entries", []))?;
        let new = Vec::from_iter(
            models.names().filter(|name| known.iter().all(|known| known.0 != *name)),
        );
        let entrants = Vec::from_iter(
            candidates.iter().map(|candidate| candidate.name.as_str()).chain(new.iter().copied()),
        );
        if entrants.len() < SEATS {
            let cause = format!(
                "a series needs {SEATS} entrants, and this has {}: [{}]",
                entrants.len(),
                entrants.join(", ")
            );
            return Err(Problem::new(
                file,
                cause,
                "list more under `models`, or enter agents with `agon league add`",
            )
            .into());
        }
        for name in new {
            let bundle =
                Package::read(format!("builtin:llm={name}").as_ref(), u64::MAX)?.to_bundle();
            if let Some(problem) = self
                .add(sandbox, HOUSE, None, &bundle)?
                .report
                .and_then(|report| report.problems.into_iter().next())
            {
                return Err(Problem::new(
                    file,
                    format!("`{name}` is not admitted: {}", problem.cause),
                    problem.fix,
                )
                .into());
            }
        }
        Ok(grants)
    }

    /// By another owner, or by a model of league.yaml that this agent is not.
    pub(crate) fn is_name_taken(
        &self,
        db: &Connection,
        name: &str,
        owner: i64,
        report: &Report,
    ) -> Result<bool> {
        let is_listed = self.config.models().id(name).is_some();
        let own = || {
            Package::read(format!("builtin:llm={name}").as_ref(), u64::MAX)
                .map(|package| hex::encode(package.agent_hash()))
        };
        let sql = "SELECT count(*) FROM entries WHERE lower(name) = lower(?) AND NOT (owner = ? AND name = ?1)";
        Ok(is_listed && report.hash != Some(own()?) || db.value(sql, (name, owner))?)
    }

    /// Memories and journals. They are no part of the record, and of no backup.
    fn private(&self, name: &str) -> PathBuf {
        self.folder.join(STORE).join("private").join(name)
    }
}

impl<'a> Host<'a> {
    pub fn new(
        league: &'a League,
        sandbox: &'a Sandbox,
        grants: &'a Grants,
        goal: Goal,
    ) -> Host<'a> {
        Host {
            league,
            grants,
            stable: Stable::new(sandbox, &league.files),
            goal,
            started: league.now(),
        }
    }

    pub fn step(&self) -> Result<Step> {
        let league = self.league;
        if let Some(game) = league.db.read(game::Game::under_way)? {
            return self.play_round(game);
        }
        erase(league.private("game"))?;
        let step = self.approach()?;
        let why = if let Step::Stopped(why) = &step { Some(why) } else { None };
        if league.db.read(|db| db.value("SELECT standstill IS NOT ? FROM season", [why]))? {
            why.inspect(|why| tracing::error!(why, "the series has stopped"));
            let sql = "UPDATE season SET standstill = ?, roster = roster + 1";
            league.db.write(|db| db.run(sql, [why]).and_then(|_| league.expire_logs(db)))?;
        }
        Ok(step)
    }

    /// One step towards the next game.
    fn approach(&self) -> Result<Step> {
        let league = self.league;
        let (season, candidates, lineup) =
            league.db.read(|db| Ok((Season::read(db)?, Candidate::all(db)?, Lineup::read(db)?)))?;
        let opens = self.plan()?;
        let is_too_late =
            |closes| self.goal == Goal::Serve && opens.unwrap_or(league.now()) >= closes;
        if season.phase != Phase::Open || league.config.dates.closes.is_some_and(is_too_late) {
            return Ok(Step::Stopped("the season has closed".to_owned()));
        }
        let (roster, number) = (lineup.seated(&candidates), season.matches + 1);
        let due = Vec::from_iter(candidates.iter().filter(|candidate| {
            !lineup.is_out(&candidate.name, number, league)
                && self.needs_probe(candidate, number, opens, roster.len() < SEATS)
        }));
        // The most that each could use is set aside, so no game is ever cut short.
        let (probes, seats) = (self.caps(&due)?.0, self.caps(&roster)?.1);
        let (spent, budget): (u64, _) = (
            league.db.read(|db| db.value("SELECT tokens FROM season", []))?,
            league.config.series().token_budget,
        );
        let most = probes.saturating_add(seats);
        if most > 0 && spent.saturating_add(most) > budget {
            return Ok(Step::Stopped(format!(
                "{spent} of the `token_budget` of {budget} are used, and the next game could take {most}; raise it, or lower the models' `tokens_per_game`"
            )));
        } else if !due.is_empty() {
            return self.probe(&due, number).map(|()| Step::Worked);
        } else if roster.len() < SEATS {
            let unverified = Vec::from_iter(
                candidates
                    .iter()
                    .filter(|candidate| !candidate.verified)
                    .map(|candidate| candidate.name.as_str()),
            );
            return Ok(Step::Stopped(format!(
                "only {} entrants are verified; these are not: [{}]",
                roster.len(),
                unverified.join(", ")
            )));
        } else if opens.is_some_and(|opens| league.now() < opens) {
            return Ok(Step::Waiting);
        }
        self.open_game(opens).map(|()| Step::Worked)
    }

    /// The most tokens that these could use together: on one turn each, and in one game.
    fn caps(&self, candidates: &[&Candidate]) -> Result<(u64, u64)> {
        candidates.iter().try_fold((0_u64, 0_u64), |(turn, game), candidate| {
            let caps = self
                .stable
                .load(&candidate.bundle)?
                .llm()
                .and_then(|name| self.grants.caps(name))
                .unwrap_or_default();
            Ok((turn.saturating_add(caps.0.min(caps.1)), game.saturating_add(caps.1)))
        })
    }
}

fn erase(folder: PathBuf) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder)?;
    }
    Ok(())
}
