//! Grading a course: every owner's entry as of one time, against the same opponents on the same seeds.

use crate::config::Edge;
use crate::runner::Stable;
use crate::store::{Sql, Word};
use crate::{League, Refusal, Result, show_time};
use agon_games::{Seed, Setup};
use agon_ratings::{points, wilson};
use agon_runtime::replay::Standing;
use agon_runtime::{Agent, Match, Pace, Sandbox, batch, play};
use serde_json::{Value, json};
use std::ops::ControlFlow;
use std::sync::Arc;

const COLUMNS: &str = "owner pseudonym status entry version class submitted bundle games score low high fallback_rate";

pub struct Grading<'a> {
    /// A time as league.yaml has them. `None` is when the league closes, or else now.
    pub as_of: Option<&'a str>,
    pub opponents: &'a [Arc<Agent>],
    /// For each opponent. Each is played from every seat.
    pub seeds: u32,
}

/// An owner's last admitted upload before the time, unless it was withdrawn by then.
struct Work {
    entry: String,
    number: u32,
    class: String,
    submitted: i64,
    bundle: String,
}

impl League {
    /// Returns the columns, and a row for each owner. `progress` is told of the owners done, and of all.
    pub fn grade(
        &self,
        sandbox: &Sandbox,
        grading: &Grading,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(Vec<String>, Vec<Vec<Value>>)> {
        let (dates, rules) = (&self.config.dates, self.venue.game.rules());
        let read = |text| {
            dates
                .read(text, Edge::End)
                .map_err(|(cause, help)| Refusal::Invalid.of("--as-of", cause, help))
        };
        let as_of = grading.as_of.map(read).transpose()?.or(dates.closes).unwrap_or(i64::MAX);
        grading.opponents.iter().try_for_each(|opponent| opponent.check_game(rules.name))?;
        let (Word(secret), owners) = self.db.read(|db| {
            self.check_pin(db).and_then(|()| self.require_verdicts(db, as_of))?;
            let sql = "SELECT id, name, pseudonym FROM owners o
                       WHERE id IN (SELECT owner FROM versions) OR id NOT IN (SELECT owner FROM tokens WHERE organizer) ORDER BY key";
            Ok((db.value("SELECT secret FROM season", [])?, db.rows::<(i64, String, String)>(sql, [])?))
        })?;
        let (stable, mut rows) = (Stable::new(sandbox, &self.files), Vec::new());
        let columns = COLUMNS
            .split(' ')
            .map(str::to_owned)
            .chain(grading.opponents.iter().map(|opponent| format!("against {}", opponent.name())));
        let columns = Vec::from_iter(columns);
        for (owner, name, pseudonym) in &owners {
            progress(rows.len(), owners.len());
            let mut row = vec![json!(name), json!(pseudonym)];
            match self.work_of(*owner, as_of)? {
                Err(why) => row.push(json!(why)),
                Ok(work) => {
                    let marks = self.mark(
                        sandbox,
                        grading,
                        secret,
                        &stable.load(&work.bundle)?,
                        &work.class,
                    )?;
                    let Work { entry, number, class, submitted, bundle } = work;
                    row.extend([
                        json!("graded"),
                        json!(entry),
                        json!(number),
                        json!(class),
                        json!(show_time(submitted)),
                        json!(bundle),
                    ]);
                    row.extend(marks);
                }
            }
            row.resize(columns.len(), Value::Null);
            rows.push(row);
        }
        Ok((columns, rows))
    }

    /// Or why there is none.
    fn work_of(&self, owner: i64, as_of: i64) -> Result<Result<Work, &'static str>> {
        self.db.read(|db| {
            let sql = "SELECT e.name, number, class, submitted, bundle FROM versions v JOIN entries e ON e.id = v.entry
                       WHERE v.id IN (SELECT max(id) FROM versions WHERE owner = ?1 AND submitted < ?2 AND entry IS NOT NULL GROUP BY entry)
                       AND (withdrawn IS NULL OR withdrawn >= ?2) ORDER BY v.id DESC LIMIT 1";
            if let Some((entry, number, class, submitted, bundle)) = db.row(sql, (owner, as_of))? {
                return Ok(Ok(Work { entry, number, class, submitted, bundle }));
            }
            let last = db.row::<(bool,)>("SELECT state = 'rejected' FROM versions WHERE owner = ? AND submitted < ? ORDER BY id DESC LIMIT 1", (owner, as_of))?;
            Ok(Err(last.map_or("no entry", |(rejected,)| if rejected { "rejected" } else { "withdrawn" })))
        })
    }

    /// The cells from `games` on. One opponent fills the other seats, and a game's score is the share
    /// of them that the entry outranks.
    fn mark(
        &self,
        sandbox: &Sandbox,
        grading: &Grading,
        secret: Seed,
        agent: &Arc<Agent>,
        class: &str,
    ) -> Result<Vec<Value>> {
        let (terms, fewest) =
            (self.venue.terms(Some(class))?, self.venue.tables().into_iter().min());
        let boards = Vec::from_iter(
            self.venue
                .boards
                .iter()
                .filter(|board| board.map.is_some() || Some(board.seats) == fewest),
        );
        let seeds = (0..grading.opponents.len())
            .flat_map(|opponent| (0..grading.seeds).map(move |seed| (opponent, seed)));
        let board = |seed: u32| boards[seed as usize % boards.len()];
        let games = Vec::from_iter(seeds.flat_map(|(opponent, seed)| {
            (0..board(seed).seats).map(move |seat| (opponent, seed, seat))
        }));
        let play_game = |number: usize, halt: &batch::Halt| {
            let (opponent, seed, seat) = games[number];
            let mut seated = vec![grading.opponents[opponent].clone(); board(seed).seats];
            seated[seat] = agent.clone();
            let map = board(seed).map.as_ref().map(|map| map.1.clone());
            let setup = Setup {
                map,
                ..self.setup(seated.len(), secret.derive("grade", &[opponent as u32, seed]))
            };
            let mut referee = Match::new(
                self.venue.game,
                &setup,
                &self.venue.classes[0],
                seated.iter().map(|agent| agent.entrant()).collect(),
            )?;
            referee.set_terms(seat, terms);
            play(sandbox, referee, &seated, Pace::InTurn, |called| halt.check(called))
                .map(|replay| (opponent, seat, replay.summary.seats))
        };
        let (mut scores, mut fallen, mut turns) = (vec![0.0; grading.opponents.len()], 0, 0);
        batch::in_order(
            games.len(),
            play_game,
            |(opponent, seat, seats): (_, _, Vec<Standing>)| {
                let (own, count) = (&seats[seat], seats.len() as f64);
                let beaten =
                    seats.iter().map(|other| points(own.rank, other.rank)).sum::<f64>() - 0.5;
                scores[opponent] += beaten / (count - 1.0) / count / f64::from(grading.seeds);
                let fallbacks: u32 = own.fallbacks.values().sum();
                (fallen, turns) = (fallen + fallbacks, turns + fallbacks + own.generated);
                ControlFlow::Continue(())
            },
        )?;
        let score = (scores.iter().sum::<f64>() / scores.len() as f64).clamp(0.0, 1.0);
        // The games of one seed are not independent, so they count as one.
        let [low, high] = wilson(score, scores.len() * grading.seeds as usize);
        let figures = [score, low, high, f64::from(fallen) / f64::from(turns.max(1))]
            .into_iter()
            .chain(scores);
        Ok([json!(games.len())]
            .into_iter()
            .chain(figures.map(|figure| json!((figure * 1e4).round() / 1e4)))
            .collect())
    }
}
