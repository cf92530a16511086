//! What is public of a series, what its organizer is warned of, and whether its history holds.

use super::game::{Game, seed_hash};
use super::lineup::{Candidate, History, Lineup, Substitution};
use crate::season::Season;
use crate::store::{Page, Sql};
use crate::{League, Result, Viewer, show_time};
use agon_runtime::replay::Playback;
use rusqlite::Connection;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
pub struct Series {
    /// Those who play the game that is under way, or else the next.
    pub roster: Vec<Model>,
    pub immune: Option<String>,
    pub pool: Vec<Model>,
    /// Eliminated, and not back in the pool.
    pub eliminated: Vec<Model>,
    /// They take effect when the game that is under way has ended.
    pub pending_substitutions: Vec<Substitution>,
    /// The game that is under way, or else the last.
    pub game: Option<SeriesGame>,
    /// Null during a game, without a schedule, and when the series has stopped.
    pub next_opens: Option<String>,
    pub stopped: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Model {
    pub entry: i64,
    pub name: String,
    /// It has given a legal sheet.
    pub verified: bool,
    /// It did so when it was last asked.
    pub available: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SeriesGame {
    /// Counting from 1.
    pub game: i64,
    pub opened: String,
    /// Those that are published.
    pub rounds: u32,
    /// When the next is called. Null without a schedule, and once it has ended.
    pub next_round: Option<String>,
    /// Its id among the matches, once it has ended.
    #[serde(rename = "match")]
    pub played_as: Option<i64>,
    #[serde(flatten)]
    pub history: History,
}

impl From<Game> for SeriesGame {
    fn from(game: Game) -> SeriesGame {
        let next_round = game.window().map(|[opens, _]| show_time(opens));
        SeriesGame {
            game: game.number,
            opened: show_time(game.opened),
            rounds: game.rounds,
            next_round,
            played_as: game.played_as,
            history: game.history,
        }
    }
}

impl League {
    fn read_series<T>(
        &self,
        viewer: Viewer,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        self.require_reader(viewer).and_then(|()| self.require_series())?;
        self.db.read(work)
    }

    pub fn series(&self, viewer: Viewer) -> Result<Series> {
        self.read_series(viewer, |db| {
            let (lineup, candidates, next) =
                (Lineup::read(db)?, Candidate::all(db)?, Season::read(db)?.matches + 1);
            let (next_opens, stopped): (Option<i64>, bool) = db
                .row("SELECT next_opens, standstill IS NOT NULL FROM season", [])?
                .unwrap_or_default();
            let (seated, mut lists) = (lineup.seated(&candidates), [const { Vec::new() }; 3]);
            for candidate @ Candidate { entry, name, verified, .. } in &candidates {
                let list = if seated.iter().any(|seat| seat.entry == *entry) {
                    0
                } else {
                    1 + usize::from(lineup.is_out(name, next, self))
                };
                lists[list].push(Model {
                    entry: *entry,
                    name: name.clone(),
                    verified: *verified,
                    available: candidate.is_available(),
                });
            }
            let ([roster, pool, eliminated], game) = (lists, Game::latest(db)?.map(Into::into));
            Ok(Series {
                roster,
                immune: lineup.immune,
                pool,
                eliminated,
                pending_substitutions: lineup.pending,
                game,
                next_opens: next_opens.filter(|_| !stopped).map(show_time),
                stopped,
            })
        })
    }

    /// Those that have ended, newest first.
    pub fn series_games(
        &self,
        viewer: Viewer,
        before: Option<i64>,
        limit: usize,
    ) -> Result<Page<SeriesGame>> {
        let sql = "SELECT number FROM games WHERE number < ? AND match IS NOT NULL ORDER BY number DESC LIMIT ?";
        self.read_series(viewer, |db| {
            Page::of(db.rows(sql, (before.unwrap_or(i64::MAX), limit + 1))?, limit, |number| {
                Ok(Game::read(db, number)?.into())
            })
        })
    }

    /// The opening and each published round, as `agon inspect` prints them. While the game is under
    /// way they do not say where the resources are.
    pub fn series_rounds(&self, viewer: Viewer, number: i64) -> Result<Vec<Value>> {
        let (game, replay) = self.read_series(viewer, |db| {
            let game = Game::read(db, number)?;
            let mut replay = game.replay(db, self)?;
            super::hiding::apply(db, number, &mut replay).map(|_| (game, replay))
        })?;
        let (mut playback, mut states) = (Playback::new(&replay, self.venue.game)?, Vec::new());
        for round in 0..=game.rounds {
            let slots = if round > 0 { playback.step()? } else { None };
            let mut state: Value =
                serde_json::from_str(&playback.referee.state(&slots.unwrap_or_default())?)
                    .expect("the game wrote it");
            for (list, secret) in [("board", "resource"), ("standings", "resources")]
                .into_iter()
                .filter(|_| game.played_as.is_none())
            {
                state[list]
                    .as_array_mut()
                    .into_iter()
                    .flatten()
                    .flat_map(Value::as_object_mut)
                    .for_each(|item| _ = item.remove(secret));
            }
            states.push(state);
        }
        Ok(states)
    }

    pub(crate) fn series_alerts(&self, db: &Connection) -> Result<Vec<String>> {
        let (lineup, next) = (Lineup::read(db)?, Season::read(db)?.matches + 1);
        let standstill: Option<String> = db.value("SELECT standstill FROM season", [])?;
        let alert = |Candidate { name, failure, .. }: Candidate| {
            let failure = failure.filter(|_| !lineup.is_out(&name, next, self))?;
            Some(match lineup.roster.contains(&name) {
                true => format!(
                    "{name} is on the roster and failed its probe, so games may fail the gate; mend it, or use `agon league substitute`: {failure}"
                ),
                false => format!("{name} failed its probe, and cannot be drawn: {failure}"),
            })
        };
        let stopped = standstill.map(|why| format!("the series has stopped: {why}"));
        Ok(stopped.into_iter().chain(Candidate::all(db)?.into_iter().filter_map(alert)).collect())
    }

    /// Each game's seed against its hash, its succession against its replay, and its roster against the last.
    pub(crate) fn audit_series(&self, db: &Connection, fail: &mut dyn FnMut(String)) -> Result<()> {
        let mut lineup = Lineup::default();
        for (number,) in
            db.rows("SELECT number FROM games WHERE match IS NOT NULL ORDER BY number", [])?
        {
            let game = Game::read(db, number)?;
            let (history, names) =
                (&game.history, |roster: &[String]| BTreeSet::from_iter(roster.to_vec()));
            history.substitutions.iter().for_each(|made| lineup.substitute(made.clone()));
            if number > 1
                && (names(&lineup.roster), &lineup.immune)
                    != (names(&history.roster), &history.immune)
            {
                fail(format!(
                    "game {number}: its roster or immunity does not follow from the game before"
                ));
            }
            lineup.follow(number, history);
            // A replay that cannot be read is reported with its match.
            let Ok(replay) = game.replay(db, self) else { continue };
            let (setup, seated) =
                (&replay.header.setup, replay.header.entrants.iter().map(|entrant| &entrant.name));
            if seed_hash(setup.seed) != history.seed_hash {
                fail(format!("game {number}: its seed is not the one whose hash was published"));
            } else if !seated.eq(&history.roster)
                || setup.options.get("immune") != history.immune.as_ref()
                || history.concluded(&replay, &history.drawn_from) != *history
            {
                fail(format!(
                    "game {number}: its result or its draw does not follow from its replay"
                ));
            }
        }
        Ok(())
    }
}
