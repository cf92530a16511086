//! The match loop for seats that are all sandboxed agents.

use crate::{Agent, Call, Match, Replay, Result, Sandbox, Seat, Verdict};
use agon_games::{GameError, Observation};
use rayon::prelude::*;
use std::sync::Arc;

/// About 100 µs of work. Below it, waking another thread costs more than it saves.
const WORTH_A_THREAD: u64 = 1_500_000;

/// Which threads a match may use. It never changes the replay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// The caller's alone, for running many matches at once.
    InTurn,
    /// Slow seats think side by side, on the current rayon pool.
    SideBySide,
}

/// One call, and what the referee made of it.
pub struct Called<'a> {
    pub turn: u32,
    pub seat: usize,
    pub call: &'a Call,
    pub verdict: &'a Verdict,
}

/// Seats and their buffers, for any driver of a [`Match`].
pub(crate) struct Table {
    chairs: Vec<Chair>,
    pace: Pace,
}

struct Chair {
    seat: Seat,
    view: Observation,
    asked: bool,
    call: Option<Result<Call>>,
    /// What its last call took, which predicts the next.
    fuel: u64,
}

impl Table {
    pub fn new(referee: &Match, agents: &[Arc<Agent>], pace: Pace) -> Result<Table> {
        let header = referee.header();
        if agents.len() != header.entrants.len() {
            return Err(GameError::Input(format!(
                "the match has {} seats; give an agent for each, in order",
                header.entrants.len()
            ))
            .into());
        }
        agents.iter().try_for_each(|agent| agent.check_game(&header.game))?;
        let chair = |(number, agent): (usize, &Arc<Agent>)| {
            let seat = Seat::new(agent.clone(), number, header.setup.seed, header.limits);
            Chair { seat, view: Observation::default(), asked: false, call: None, fuel: 0 }
        };
        Ok(Table { chairs: agents.iter().enumerate().map(chair).collect(), pace })
    }

    /// Calls every seat that the match waits for, until it waits for none.
    pub fn settle_turn(
        &mut self,
        sandbox: &Sandbox,
        referee: &mut Match,
        watch: &mut dyn FnMut(Called) -> Result<()>,
    ) -> Result<()> {
        let turn = referee.turn();
        while referee.waiting().next().is_some() {
            for (seat, chair) in self.chairs.iter_mut().enumerate() {
                chair.asked = referee.is_waiting_for(seat);
                if chair.asked {
                    referee.observe(seat, &mut chair.view)?;
                }
            }
            let think = |chair: &mut Chair| {
                chair.call = chair.asked.then(|| chair.seat.call(sandbox, &chair.view, turn))
            };
            let slow = self
                .chairs
                .iter()
                .filter(|chair| chair.asked && chair.fuel >= WORTH_A_THREAD)
                .count();
            if self.pace == Pace::SideBySide && slow > 1 {
                let span = tracing::Span::current();
                self.chairs.par_iter_mut().for_each(|chair| span.in_scope(|| think(chair)));
            } else {
                self.chairs.iter_mut().for_each(think);
            }
            for (seat, chair) in self.chairs.iter_mut().enumerate() {
                let Some(call) = chair.call.take().transpose()? else { continue };
                let verdict = referee.answer(seat, call.answer.as_ref())?;
                watch(Called { turn, seat, call: &call, verdict: &verdict })?;
                chair.fuel = call.answer.as_ref().map_or(u64::MAX, |answer| answer.fuel);
                match verdict.fault() {
                    None => chair.seat.remember(call, &chair.view),
                    Some(fault) => {
                        tracing::debug!(seat, turn, label = %fault.label, stage = %fault.stage, "fault")
                    }
                }
            }
        }
        Ok(())
    }
}

/// Plays a whole match. `watch` sees every call, in the order of turns and seats.
pub fn play(
    sandbox: &Sandbox,
    mut referee: Match,
    agents: &[Arc<Agent>],
    pace: Pace,
    mut watch: impl FnMut(Called) -> Result<()>,
) -> Result<Replay> {
    let _span =
        tracing::info_span!("match", game = referee.header().game, seats = agents.len()).entered();
    let mut table = Table::new(&referee, agents, pace)?;
    while !referee.is_over() {
        table.settle_turn(sandbox, &mut referee, &mut watch)?;
        referee.advance()?;
    }
    Ok(referee.into_replay().expect("the match is over"))
}
