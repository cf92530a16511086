//! Playing a replay through the referee again, which rebuilds every state and proves the result.

use super::{Replay, Slot};
use crate::play::Table;
use crate::{Agent, Error, Match, Pace, Result, Sandbox};
use agon_games::{Game, GameError};
use std::sync::Arc;

fn differs<T>(message: String) -> Result<T> {
    Err(Error::Difference(message))
}

pub struct Playback<'a> {
    replay: &'a Replay,
    pub referee: Match,
    unread: &'a [u8],
}

/// One turn's slots, with their seats.
pub type Step<'a> = Vec<(usize, Slot<'a>)>;

impl<'a> Playback<'a> {
    pub fn new(replay: &'a Replay, game: &dyn Game) -> Result<Playback<'a>> {
        let (recorded, rules) = (replay.header.rules, game.rules());
        if recorded != rules.version {
            let cause = format!(
                "it was played under version {recorded} of the rules of {}, and this Agon has version {}; upgrade Agon",
                rules.name, rules.version
            );
            return Err(GameError::Input(cause).into());
        }
        Ok(Playback {
            replay,
            referee: Match::restart(game, &replay.header)?,
            unread: &replay.record,
        })
    }

    /// Plays the next recorded turn, if the match is not over.
    pub fn step(&mut self) -> Result<Option<Step<'a>>> {
        self.step_with(|referee, slots| {
            slots.iter().try_for_each(|&(seat, slot)| restore(referee, seat, slot))
        })
    }

    /// Checks that the record ends where the match does, and with its result.
    pub fn finish(mut self) -> Result<()> {
        while self.step()?.is_some() {}
        let (rebuilt, recorded) = (
            self.referee.into_replay().expect("every turn was played").summary,
            &self.replay.summary,
        );
        if !self.unread.is_empty() {
            differs(format!(
                "the match is over after turn {}, but the replay goes on",
                rebuilt.turns
            ))
        } else if rebuilt != *recorded {
            let json = |summary| serde_json::json!(summary).to_string();
            differs(format!(
                "the orders lead to {:.2000}, but the replay claims {:.2000}",
                json(&rebuilt),
                json(recorded)
            ))
        } else {
            Ok(())
        }
    }

    /// Runs the agents again on every turn, and compares what they give with the record. Fuel is
    /// compared too, unless the match was metered differently. `progress` is told of each turn.
    pub fn rerun(
        mut self,
        sandbox: &Sandbox,
        agents: &[Arc<Agent>],
        pace: Pace,
        mut progress: impl FnMut(u32),
    ) -> Result<()> {
        let header = &self.replay.header;
        let stranger = agents
            .iter()
            .zip(&header.entrants)
            .position(|(agent, entrant)| agent.entrant().hash != entrant.hash);
        let same_fuel = stranger.is_none() && header.metering == Sandbox::metering_id();
        let mut table = Table::new(&self.referee, agents, pace)?;
        let mut settle = |referee: &mut Match, slots: &Step| {
            for &(seat, slot) in slots {
                if matches!(slot, Slot::Fallback { label, .. } if !label.repeats()) {
                    restore(referee, seat, slot)?;
                }
            }
            progress(referee.turn());
            table.settle_turn(sandbox, referee, &mut |_| Ok(()))?;
            slots.iter().try_for_each(|&(seat, recorded)| {
                match referee.slot(seat).and_then(|again| contrast(recorded, again, same_fuel)) {
                    Some(difference) => {
                        differs(format!("turn {}, seat {seat}: {difference}", referee.turn()))
                    }
                    None => Ok(()),
                }
            })
        };
        while self.step_with(&mut settle)?.is_some() {}
        stranger.map_or(Ok(()), |seat| {
            differs(format!("seat {seat}: the orders agree, but `{}` is not the agent that played: its hash differs", agents[seat].name()))
        })
    }

    fn step_with(
        &mut self,
        settle: impl FnOnce(&mut Match, &Step<'a>) -> Result<()>,
    ) -> Result<Option<Step<'a>>> {
        if self.referee.is_over() {
            return Ok(None);
        }
        let (turn, mut slots) = (self.referee.turn(), Vec::new());
        for seat in 0..self.replay.header.entrants.len() {
            let settled = self.referee.slot(seat);
            if settled.is_none() && !self.referee.is_waiting_for(seat) {
                continue;
            }
            let Some((slot, rest)) = Slot::split(self.unread) else {
                return differs(format!(
                    "turn {turn}, seat {seat}: the match goes on, but the replay has no orders for it"
                ));
            };
            if settled.is_some_and(|settled| settled != slot) {
                return differs(format!(
                    "turn {turn}, seat {seat}: it had forfeited, but the replay has it play on"
                ));
            }
            self.unread = rest;
            slots.push((seat, slot));
        }
        settle(&mut self.referee, &slots)?;
        self.referee.advance()?;
        Ok(Some(slots))
    }
}

fn restore(referee: &mut Match, seat: usize, slot: Slot) -> Result<()> {
    if !referee.is_waiting_for(seat) {
        return Ok(());
    }
    referee
        .restore(seat, slot)
        .or_else(|why| differs(format!("turn {}, seat {seat}: {why}", referee.turn())))
}

/// How an agent's slot differs from the recorded one, if it does.
fn contrast(recorded: Slot, again: Slot, same_fuel: bool) -> Option<String> {
    let describe = |slot| match slot {
        Slot::Orders { orders, .. } => format!("the orders `{orders:.200}`"),
        Slot::Fallback { label, stage } => format!("a fallback, {label} ({stage})"),
    };
    match (recorded, again) {
        (Slot::Orders { orders, fuel, .. }, Slot::Orders { orders: same, fuel: burnt, .. })
            if orders == same =>
        {
            (same_fuel && fuel != burnt)
                .then(|| format!("the replay has {fuel} fuel, but the agent burnt {burnt}"))
        }
        _ => (recorded != again).then(|| {
            format!("the replay has {}, but the agent gave {}", describe(recorded), describe(again))
        }),
    }
}
