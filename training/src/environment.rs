//! One match after another. It can stop between any two rounds, and go on from there.

use crate::actions::{Actions, Padding};
use crate::crew::Check;
use crate::layout::Layout;
use crate::plan::Opening;
use crate::row::{Change, Row, Sight};
use crate::{Plan, Result};
use agon_games::Seed;
use agon_runtime::{Match, Pace, Replay, Table};
use std::sync::Arc;

/// The ending that cuts an episode short.
const TURN_LIMIT: &str = "turn_limit";

pub struct Environment<'a> {
    number: usize,
    /// That of the next match.
    seed: Seed,
    stage: Stage,
    running: Option<(Match, Table<'a>)>,
    pub rows: Vec<Row>,
    /// By row. They outlive the match that they ended.
    pub changes: Vec<Change>,
    /// The last match that ended, and its last state if no other followed.
    pub replay: Option<Arc<Replay>>,
    last_state: String,
    pub has_just_ended: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unopened,
    /// The rows hold their answers.
    Answered,
    /// Until the trainer's next move.
    Playing,
    Ready,
}

impl<'a> Environment<'a> {
    pub fn new(number: usize, seed: Seed, rows: usize) -> Self {
        Environment {
            number,
            seed,
            stage: Stage::Unopened,
            running: None,
            rows: Vec::new(),
            changes: Vec::from_iter((0..rows).map(|_| Change::default())),
            replay: None,
            last_state: String::new(),
            has_just_ended: false,
        }
    }

    /// Drops the match that is under way.
    pub fn reset(&mut self, seed: Option<Seed>) {
        let fresh = Environment::new(self.number, seed.unwrap_or(self.seed), self.changes.len());
        *self = Environment { replay: self.replay.take(), ..fresh };
    }

    pub fn judge(
        &mut self,
        plan: &Plan,
        layout: &Layout,
        padding: &Padding,
        actions: &Actions,
    ) -> Result<()> {
        let Some((referee, _)) = &mut self.running else { return Ok(()) };
        self.rows.iter_mut().try_for_each(|row| row.judge(plan, referee, layout, padding, actions))
    }

    /// Commits to the answers that the rows have judged.
    pub fn accept(&mut self) {
        self.stage = Stage::Answered;
    }

    /// Plays until the trainer is to move again.
    pub fn catch_up(&mut self, plan: &Plan<'a>, check: Check) -> Result<()> {
        while self.stage != Stage::Ready {
            self.stage = match self.stage {
                Stage::Unopened => self.open(plan)?,
                Stage::Answered => self.answer()?,
                _ => self.play(plan, check)?,
            };
        }
        Ok(())
    }

    /// The map's text, and the referee's view as JSON.
    pub fn position(&mut self) -> Result<(Option<String>, String)> {
        Ok(match &mut self.running {
            Some((referee, _)) => (referee.header().setup.map.clone(), referee.state(&[])?),
            None => {
                let map = self.replay.as_ref().and_then(|replay| replay.header.setup.map.clone());
                (map, self.last_state.clone())
            }
        })
    }

    fn open(&mut self, plan: &Plan<'a>) -> Result<Stage> {
        let Opening { referee, agents, seats } = plan.open(self.seed)?;
        let (environment, first) = (self.number, self.number * seats.len());
        let row = |(row, seat)| {
            Row::new(plan, &referee, Sight { row, environment, seat, ..Sight::default() })
        };
        self.rows = (first..).zip(seats).map(row).collect::<Result<_>>()?;
        let table = Table::new(plan.sandbox, &referee, &agents, Pace::InTurn)?;
        (self.running, self.seed) = (Some((referee, table)), self.seed.derive("next", &[]));
        Ok(Stage::Playing)
    }

    fn answer(&mut self) -> Result<Stage> {
        self.has_just_ended = false;
        for (row, change) in self.rows.iter_mut().zip(&mut self.changes) {
            *change = Change { scores: std::mem::take(&mut change.scores), ..Change::default() };
            if let Some((referee, _)) = &mut self.running {
                change.fallback = row.answer(referee)?;
            }
        }
        Ok(Stage::Playing)
    }

    fn play(&mut self, plan: &Plan, check: Check) -> Result<Stage> {
        let Some((referee, table)) = &mut self.running else { return Ok(Stage::Ready) };
        while !referee.is_over()
            && !self.rows.iter().any(|row| referee.is_waiting_for(row.sight.seat))
        {
            check()?;
            if referee.waiting().next().is_some() {
                table.settle_round(referee, &mut |_| Ok(()))?;
            }
            referee.advance()?;
        }
        // The step that ends a match reports that one, and not the opening of the next.
        if !self.has_just_ended || referee.is_over() {
            let tallies = (0..plan.players.len()).map(|seat| referee.tally(seat));
            let tallies = tallies.collect::<Result<Vec<_>, _>>()?;
            for (row, change) in self.rows.iter_mut().zip(&mut self.changes) {
                row.account(plan, referee, &tallies, change)?;
            }
        }
        if referee.is_over() {
            if !plan.restarts {
                self.last_state = referee.state(&[])?;
            }
            self.close();
            return Ok(if plan.restarts { Stage::Unopened } else { Stage::Ready });
        }
        self.rows.iter_mut().try_for_each(|row| row.look(plan, referee))?;
        Ok(Stage::Ready)
    }

    fn close(&mut self) {
        let Some(replay) = self.running.take().and_then(|(referee, _)| referee.into_replay())
        else {
            return;
        };
        for (row, change) in self.rows.iter().zip(&mut self.changes) {
            change.rank = replay.summary.seats[row.sight.seat].rank;
            change.truncated =
                change.last.is_some() && !change.is_out && replay.summary.end == TURN_LIMIT;
        }
        (self.replay, self.has_just_ended) = (Some(Arc::new(replay)), true);
    }
}
