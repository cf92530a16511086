//! Playing a replay through the referee again, which rebuilds every state and proves the result.

use super::{Replay, Slot};
use crate::{Called, Error, Match, Result, Sandbox, Table, games};
use agon_games::{Game, GameError, record};

fn differs<T>(message: String) -> Result<T> {
    Err(Error::Difference(message))
}

pub struct Playback<'a> {
    replay: &'a Replay,
    pub referee: Match,
    unread: &'a [u8],
}

/// One round's slots, with their seats.
pub type Step<'a> = Vec<(usize, Slot<'a>)>;

impl<'a> Playback<'a> {
    pub fn new(replay: &'a Replay, game: &dyn Game) -> Result<Playback<'a>> {
        let (recorded, rules) = (replay.header.rules, game.rules());
        if (replay.header.game_id(), replay.header.game.as_str()) != (rules.id(), rules.name) {
            let cause = format!(
                "it is a match of {}, not of {}; name the game that it was played with",
                games::title(&replay.header.game, replay.header.component.as_deref()),
                games::title(rules.name, rules.component)
            );
            return Err(GameError::Input(cause).into());
        } else if recorded != rules.version {
            let cause = format!(
                "it was played under version {recorded} of the rules of {}, and this Agon has version {}; upgrade Agon",
                rules.name, rules.version
            );
            return Err(GameError::Input(cause).into());
        }
        Ok(Playback::from_opening(replay, Match::restart(game, &replay.header)?))
    }

    /// `referee` has the replay's header, and has played nothing.
    pub fn from_opening(replay: &'a Replay, referee: Match) -> Playback<'a> {
        Playback { replay, referee, unread: &replay.record }
    }

    /// Plays the next recorded round, if the match is not over.
    pub fn step(&mut self) -> Result<Option<Step<'a>>> {
        self.step_with(|referee, slots| {
            slots.iter().try_for_each(|&(seat, slot)| restore(referee, seat, slot))
        })
    }

    /// The match, after the last round on record.
    pub fn resume(mut self) -> Result<Match> {
        while !self.unread.is_empty() && self.step()?.is_some() {}
        Ok(self.referee)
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
                "the match is over after {} rounds, but the replay goes on",
                rebuilt.rounds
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
    /// compared too, unless the match was metered differently. `progress` is told of each round.
    pub fn rerun(mut self, mut table: Table, mut progress: impl FnMut(u32)) -> Result<()> {
        let header = &self.replay.header;
        let seated = Vec::from_iter(
            (0..header.entrants.len()).map(|seat| table.seat(seat).agent().entrant()),
        );
        let stranger = seated
            .iter()
            .zip(&header.entrants)
            .position(|(agent, entrant)| agent.hash != entrant.hash);
        let same_fuel = stranger.is_none() && header.metering == Sandbox::metering_id();
        let mut settle = |referee: &mut Match, slots: &Step| {
            for &(seat, slot) in slots {
                if matches!(slot, Slot::Fallback { label, .. } if !label.repeats()) {
                    restore(referee, seat, slot)?;
                }
            }
            progress(referee.round());
            table.settle_round(referee, &mut |_| Ok(()))?;
            slots.iter().try_for_each(|&(seat, recorded)| {
                match referee.slot(seat).and_then(|again| contrast(recorded, again, same_fuel)) {
                    Some(difference) => {
                        differs(format!("{}, seat {seat}: {difference}", referee.moment()))
                    }
                    None => Ok(()),
                }
            })
        };
        while self.step_with(&mut settle)?.is_some() {}
        stranger.map_or(Ok(()), |seat| {
            differs(format!("seat {seat}: the orders agree, but `{}` is not the agent that played: its hash differs", seated[seat].name))
        })
    }

    /// Plays the next recorded round, but first has `table` answer for one seat, whose answer then
    /// gives way to the record. Returns that seat's recorded slot and how the answer differs from
    /// it. A turn that would not repeat, such as a `timeout`, is not called, so the memory stays as it did.
    pub fn rehearse(
        &mut self,
        seat: usize,
        table: &mut Table,
        watch: &mut dyn FnMut(Called) -> Result<()>,
    ) -> Result<Option<(Slot<'a>, Option<String>)>> {
        let mut rehearsed = None;
        self.step_with(|referee, slots| {
            let own = slots.iter().find(|slot| slot.0 == seat).map(|slot| slot.1);
            rehearsed = own.map(|own| (own, None));
            let repeats =
                |own: &Slot| !matches!(own, Slot::Fallback { label, .. } if !label.repeats());
            let own = own.filter(|own| repeats(own) && referee.is_waiting_for(seat));
            let mut others = slots.iter().filter(|slot| own.is_none() || slot.0 != seat);
            others.try_for_each(|&(other, slot)| restore(referee, other, slot))?;
            let Some(recorded) = own else { return Ok(()) };
            table.settle_round(referee, watch)?;
            rehearsed =
                referee.slot(seat).map(|again| (recorded, contrast(recorded, again, false)));
            referee.reopen(seat)?;
            restore(referee, seat, recorded)
        })?;
        Ok(rehearsed)
    }

    fn step_with(
        &mut self,
        settle: impl FnOnce(&mut Match, &Step<'a>) -> Result<()>,
    ) -> Result<Option<Step<'a>>> {
        if self.referee.is_over() {
            return Ok(None);
        }
        let mut slots = Vec::new();
        for seat in 0..self.replay.header.entrants.len() {
            let settled = self.referee.slot(seat);
            if settled.is_none() && !self.referee.is_waiting_for(seat) {
                continue;
            }
            let Some((slot, rest)) = Slot::read(self.unread) else {
                return differs(format!(
                    "{}, seat {seat}: the match goes on, but the replay has no orders for it",
                    self.referee.moment()
                ));
            };
            if settled.is_some_and(|settled| settled != slot) {
                return differs(format!(
                    "{}, seat {seat}: it had forfeited, but the replay has it play on",
                    self.referee.moment()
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
    referee.restore(seat, slot).or_else(|why| match why {
        GameError::Failed(_) => Err(why.into()),
        _ => differs(format!("{}, seat {seat}: {why}", referee.moment())),
    })
}

/// How an agent's slot differs from the recorded one, if it does.
fn contrast(recorded: Slot, again: Slot, same_fuel: bool) -> Option<String> {
    let describe = |slot, other| match (slot, other) {
        (Slot::Orders { orders, .. }, Slot::Orders { orders: other, .. }) => {
            let [orders, other] = [orders, other].map(record::play);
            let same = orders.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
            let from = orders.floor_char_boundary(same.saturating_sub(30));
            let [before, after] =
                [from > 0, orders.len() > from + 80].map(|cut| if cut { "..." } else { "" });
            let cut = orders.floor_char_boundary(same);
            let rest = 80_usize.saturating_sub(cut - from);
            format!("the orders `{before}{}»{:.rest$}{after}`", &orders[from..cut], &orders[cut..])
        }
        (Slot::Orders { orders, .. }, _) => format!("the orders `{:.80}`", record::play(orders)),
        (Slot::Fallback { label, stage, .. }, _) => format!("a fallback, {label} ({stage})"),
    };
    let agree = match (recorded, again) {
        (
            Slot::Orders { orders, fuel, repairs, .. },
            Slot::Orders { orders: given, fuel: burnt, repairs: tries, .. },
        ) if record::play(orders) == record::play(given) => {
            if same_fuel && fuel != burnt {
                return Some(format!("the replay has {fuel} fuel, but the agent burnt {burnt}"));
            } else if !record::agree(orders, given) || repairs != tries {
                return Some("the orders agree, but their texts or repairs do not".to_owned());
            }
            true
        }
        (Slot::Fallback { label, stage, .. }, Slot::Fallback { label: same, stage: at, .. }) => {
            (label, stage) == (same, at)
        }
        _ => false,
    };
    if !agree {
        return Some(format!(
            "the replay has {}, but the agent gave {}",
            describe(recorded, again),
            describe(again, recorded)
        ));
    }
    (recorded.exchanges() != again.exchanges())
        .then(|| "its requests to the model are not those in the journal".to_owned())
}
