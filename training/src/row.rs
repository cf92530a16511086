//! One of the trainer's seats, which is one row of every array.

use crate::actions::{Actions, Cutter, Padding};
use crate::layout::{Layout, is_memory};
use crate::{Error, Plan, Result};
use agon_games::{Observation, Tally};
use agon_runtime::{Call, Fault, Match, Prompt, Seat, Verdict, previous_rows};

pub struct Row {
    holder: Seat,
    pub sight: Sight,
    /// Checked, but not yet given to the referee.
    answer: Option<Result<Call, Fault>>,
    /// As of the last step.
    tally: Tally,
    is_done: bool,
}

/// What a seat is shown on one turn.
#[derive(Default)]
pub struct Sight {
    /// Its place in the batch.
    pub row: usize,
    pub environment: usize,
    pub seat: usize,
    pub round: u32,
    pub view: Observation,
    /// Each ant's row when the seat last looked, or -1.
    pub previous: Vec<i64>,
    /// `None` if it is not to move.
    pub prompt: Option<Result<Prompt, Fault>>,
}

/// What one step brought a seat.
#[derive(Default)]
pub struct Change {
    pub reward: i64,
    pub events: Vec<i64>,
    /// Its own first, and then the following seats'.
    pub scores: Vec<i64>,
    pub is_out: bool,
    /// Its episode was ended by the limit on turns.
    pub truncated: bool,
    /// 0 unless the match has ended.
    pub rank: usize,
    pub fallback: Option<Fault>,
    /// What it would have been shown next, if its episode has ended.
    pub last: Option<Sight>,
}

impl Sight {
    pub fn inputs(&self) -> Option<&Prompt> {
        self.prompt.as_ref()?.as_ref().ok()
    }

    pub fn ids(&self) -> &[u32] {
        if self.inputs().is_some() { &self.view.ids } else { &[] }
    }

    pub fn blame(&self, fault: Fault) -> Error {
        Error::Seat { environment: self.environment, seat: self.seat, turn: self.round, fault }
    }
}

impl Row {
    pub fn new(plan: &Plan, referee: &Match, sight: Sight) -> Result<Row> {
        let (header, tally) = (referee.header(), referee.tally(sight.seat)?);
        let holder = Seat::new(plan.trainee.clone(), sight.seat, header.setup.seed, header.limits);
        Ok(Row { holder, sight, answer: None, tally, is_done: false })
    }

    /// Makes the inputs, if the seat is to move.
    pub fn look(&mut self, plan: &Plan, referee: &mut Match) -> Result<()> {
        self.sight.round = referee.round();
        self.sight.prompt = None;
        if referee.is_waiting_for(self.sight.seat) {
            self.make_inputs(plan, referee)?;
        }
        Ok(())
    }

    fn make_inputs(&mut self, plan: &Plan, referee: &mut Match) -> Result<()> {
        let Sight { seat, round, view, previous, prompt, .. } = &mut self.sight;
        let before = std::mem::take(&mut view.ids);
        referee.glance(*seat, view)?;
        previous.clear();
        previous.extend(rows_before(&before, &view.ids));
        *prompt = Some(self.holder.prompt(plan.sandbox, view, *round)?);
        Ok(())
    }

    /// Turns the row's actions into orders, and checks them. The match does not change.
    pub fn judge(
        &mut self,
        plan: &Plan,
        referee: &mut Match,
        layout: &Layout,
        padding: &Padding,
        actions: &Actions,
    ) -> Result<()> {
        let Sight { row, seat, round, view, prompt, .. } = &self.sight;
        let Some(Ok(prompt)) = prompt else {
            self.answer = prompt.as_ref().and_then(|made| made.as_ref().err()).cloned().map(Err);
            return Ok(());
        };
        let cutter =
            Cutter { layout, padding, moves: plan.game.moves(), prompt, ants: view.ids.len() };
        let answer = match actions.response(*row, &cutter) {
            Err(fault) => Err(fault),
            Ok(response) => {
                let mut call =
                    self.holder.respond(plan.sandbox, view, *round, prompt, &response)?;
                call.outputs.retain(|(name, _)| is_memory(name));
                call.inputs.clear();
                match &call.answer {
                    Err(fault) => Err(fault.clone()),
                    Ok(answer) => match referee.foresee(*seat, &answer.orders)? {
                        Ok(()) => Ok(call),
                        Err(rejection) => Err(Fault::illegal(&rejection)),
                    },
                }
            }
        };
        match answer {
            Err(fault) if plan.strict => return Err(self.sight.blame(fault)),
            answer => self.answer = Some(answer),
        }
        Ok(())
    }

    /// Gives the referee what was judged, and returns the fault if that is a fallback.
    pub fn answer(&mut self, referee: &mut Match) -> Result<Option<Fault>> {
        let Some(call) = self.answer.take() else { return Ok(None) };
        let answer = call.as_ref().and_then(|call| call.answer.as_ref());
        loop {
            match referee.answer(self.sight.seat, answer)? {
                // All rows move on together, so none can be asked again.
                Verdict::Repair(_) => {}
                Verdict::Fallback(fault) => return Ok(Some(fault)),
                Verdict::Stood => break,
            }
        }
        call.into_iter().for_each(|call| self.holder.remember(call, &self.sight.view));
        Ok(None)
    }

    /// Notes what has changed since the last step. `tallies` are by seat.
    pub fn account(
        &mut self,
        plan: &Plan,
        referee: &mut Match,
        tallies: &[Tally],
        change: &mut Change,
    ) -> Result<()> {
        let (seat, seats) = (self.sight.seat, tallies.len());
        change.scores = Vec::from_iter((0..seats).map(|next| tallies[(seat + next) % seats].score));
        if self.is_done {
            return Ok(());
        }
        let now = &tallies[seat];
        change.reward = now.score - self.tally.score;
        change.events =
            now.events.iter().zip(&self.tally.events).map(|(now, then)| now - then).collect();
        self.tally.clone_from(now);
        self.is_done = now.is_out || referee.is_over();
        if self.is_done {
            self.sight.round += 1;
            self.make_inputs(plan, referee)?;
            let Sight { row, environment, round, .. } = self.sight;
            let idle = Sight { row, environment, seat, round, ..Sight::default() };
            change.last = Some(std::mem::replace(&mut self.sight, idle));
            change.is_out = now.is_out;
        }
        Ok(())
    }
}

/// Each ant's row among the ids of `before`, or -1.
pub fn rows_before(before: &[u32], now: &[u32]) -> impl Iterator<Item = i64> {
    previous_rows(before, now).map(|row| row.map_or(-1, |row| row as i64))
}
