//! The match loop for seats that are all sandboxed agents.

use crate::llm::{Models, Reply, Spent, Talk};
use crate::purse::Purse;
use crate::seat::Keepsake;
use crate::{Agent, Call, Error, Fault, Label, Match, Replay, Result, Sandbox, Seat, Verdict};
use agon_games::{GameError, Observation};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::{Arc, mpsc};

/// About 100 µs of work. Below it, waking another thread costs more than it saves.
const WORTH_A_THREAD: u64 = 1_500_000;

/// Which threads a match may use for wasm. It never changes the replay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// The caller's alone, for running many matches at once.
    InTurn,
    /// Slow seats think side by side, on the current rayon pool.
    SideBySide,
}

/// One call, and what came of it.
#[derive(Clone, Copy)]
pub struct Called<'a> {
    pub round: u32,
    pub seat: usize,
    pub call: &'a Call,
    /// `None` if its orders stood, or its model replied.
    pub fault: Option<&'a Fault>,
    /// The seat is called again, to repair that fault.
    pub may_repair: bool,
    /// What it was shown, and the seat with the memory that it had.
    pub view: &'a Observation,
    pub holder: &'a Seat,
}

/// A match's seats, for any driver of a [`Match`].
pub struct Table<'a> {
    sandbox: &'a Sandbox,
    chairs: Vec<Chair>,
    pace: Pace,
    models: Option<Models<'a>>,
    /// Not when a record is played again, which a slower machine must be able to do.
    caps_cpu: bool,
}

struct Chair {
    seat: Seat,
    view: Observation,
    talk: Talk,
    purse: Purse,
    /// It is to be called now.
    due: bool,
    /// Its model has yet to reply.
    listening: bool,
    call: Option<Result<Call>>,
    /// What its last call took, which predicts the next.
    fuel: u64,
}

type Watch<'a> = &'a mut dyn FnMut(Called) -> Result<()>;

impl<'a> Table<'a> {
    /// `agents` are by seat.
    pub fn new(
        sandbox: &'a Sandbox,
        referee: &Match,
        agents: &[Arc<Agent>],
        pace: Pace,
    ) -> Result<Table<'a>> {
        let header = referee.header();
        if agents.len() != header.entrants.len() {
            let seats = header.entrants.len();
            return Err(GameError::Input(format!(
                "the match has {seats} seats; give an agent for each, in order"
            ))
            .into());
        }
        agents.iter().try_for_each(|agent| agent.check_game(&header.game))?;
        let chair = |(number, agent): (usize, &Arc<Agent>)| Chair {
            seat: Seat::new(agent.clone(), number, header.setup.seed, header.terms_of(number).1),
            purse: Purse::new(header.terms_of(number).1, header.setup.turns.unwrap_or(1)),
            view: Observation::default(),
            talk: Talk::default(),
            due: false,
            listening: false,
            call: None,
            fuel: 0,
        };
        Ok(Table {
            sandbox,
            chairs: agents.iter().enumerate().map(chair).collect(),
            pace,
            models: None,
            caps_cpu: false,
        })
    }

    /// For [`Playback::rehearse`](crate::replay::Playback::rehearse), which only ever calls one seat.
    pub fn for_one(sandbox: &'a Sandbox, referee: &Match, agent: Arc<Agent>) -> Result<Table<'a>> {
        Table::new(sandbox, referee, &vec![agent; referee.header().entrants.len()], Pace::InTurn)
    }

    /// Without models, an agent that asks gets `unavailable`.
    pub fn with_models(self, models: Option<Models<'a>>) -> Self {
        Table { models, ..self }
    }

    pub fn seat(&self, seat: usize) -> &Seat {
        &self.chairs[seat].seat
    }

    /// Between rounds, all that the seats have and the match has not, with the driver's own `notes`.
    /// It holds their memories, so it is private.
    pub fn put_aside(&self, notes: &impl Serialize) -> Vec<u8> {
        let chairs = self
            .chairs
            .iter()
            .map(|chair| (chair.seat.keepsake(), chair.talk.spent, chair.purse.burnt));
        postcard::to_stdvec(&(Vec::from_iter(chairs), notes)).expect("it is plain data")
    }

    /// Goes on from there, and returns the notes.
    pub fn take_up<T: DeserializeOwned>(&mut self, bytes: &[u8]) -> Result<T> {
        let (chairs, notes): (Vec<(Keepsake, Spent, u64)>, T) =
            postcard::from_bytes(bytes).map_err(Error::host)?;
        for (chair, (keepsake, spent, burnt)) in self.chairs.iter_mut().zip(chairs) {
            chair.seat.take_up(keepsake).map_err(Error::host)?;
            (chair.talk.spent, chair.purse.burnt) = (spent, burnt);
        }
        Ok(notes)
    }

    /// The fuel that a seat has for this round.
    pub fn allowance(&self, seat: usize, round: u32) -> u64 {
        self.chairs[seat].purse.allowance(round)
    }

    /// Plays a whole match. `watch` sees every call, each seat's in order.
    pub fn play(
        mut self,
        mut referee: Match,
        mut watch: impl FnMut(Called) -> Result<()>,
    ) -> Result<Replay> {
        let _span = tracing::info_span!("match", game = referee.header().game).entered();
        self.caps_cpu = true;
        while !referee.is_over() {
            self.settle_round(&mut referee, &mut watch)?;
            referee.advance()?;
        }
        Ok(referee.into_replay().expect("the match is over"))
    }

    /// Calls every seat that the match waits for, until it waits for none. Each request to a model
    /// has a thread of its own, so no seat waits for another's.
    pub fn settle_round(&mut self, referee: &mut Match, watch: Watch) -> Result<()> {
        self.chairs.iter_mut().for_each(|chair| chair.talk.next_round());
        let (sender, replies) = mpsc::channel();
        std::thread::scope(|scope| {
            while referee.waiting().next().is_some() {
                if !self.call_those_due(referee)? {
                    let (seat, call, reply): (usize, Call, Result<Reply>) =
                        replies.recv().expect("a sender is kept");
                    let is_late = self.models.is_some_and(|models| models.is_too_late());
                    self.chairs[seat].hear(seat, call, &reply?, is_late, referee, watch)?;
                }
                for (seat, chair) in self.chairs.iter_mut().enumerate() {
                    let Some(mut call) = chair.call.take().transpose()? else { continue };
                    let Some(models) = self.models.filter(|_| call.ask.is_some()) else {
                        chair.conclude(seat, call, referee, watch)?;
                        continue;
                    };
                    match chair.talk.next_place(seat, referee.round()) {
                        Ok(place) => {
                            let (sender, spent) = (sender.clone(), chair.talk.spent);
                            let name = chair.seat.agent().llm().unwrap_or_default().to_owned();
                            chair.listening = true;
                            scope.spawn(move || {
                                let reply = models.consult(
                                    &name,
                                    place,
                                    call.ask.as_ref().expect("it asked"),
                                    spent,
                                );
                                // Nobody listens once the match has failed.
                                _ = sender.send((seat, call, reply));
                            });
                        }
                        Err(fault) => {
                            call.answer = Err(fault);
                            chair.conclude(seat, call, referee, watch)?;
                        }
                    }
                }
            }
            Ok(())
        })
    }

    /// Says whether any was.
    fn call_those_due(&mut self, referee: &mut Match) -> Result<bool> {
        for (seat, chair) in self.chairs.iter_mut().enumerate() {
            chair.due = referee.is_waiting_for(seat) && !chair.listening;
            if chair.due {
                chair.seat.limits.rounds_waited = referee.rounds_waited(seat);
                chair.purse.limits = chair.seat.limits;
                referee.observe(seat, &mut chair.view)?;
                chair.talk.add_to(&mut chair.view.json);
            }
        }
        let (sandbox, round, caps_cpu) = (self.sandbox, referee.round(), self.caps_cpu);
        let think = |chair: &mut Chair| {
            chair.call = chair.due.then(|| match chair.purse.refusal().filter(|_| caps_cpu) {
                Some(refusal) => Ok(refusal),
                None => {
                    let burnt = chair.purse.withheld(round) + chair.talk.fuel;
                    let call = chair.seat.call_after(burnt, sandbox, &chair.view, round);
                    call.inspect(|call| chair.purse.cpu += call.usage.cpu)
                }
            })
        };
        let slow = self.chairs.iter().filter(|chair| chair.due && chair.fuel >= WORTH_A_THREAD);
        if self.pace == Pace::SideBySide && slow.count() > 1 {
            let span = tracing::Span::current();
            self.chairs.par_iter_mut().for_each(|chair| span.in_scope(|| think(chair)));
        } else {
            self.chairs.iter_mut().for_each(think);
        }
        Ok(self.chairs.iter().any(|chair| chair.due))
    }
}

impl Chair {
    fn hear(
        &mut self,
        seat: usize,
        mut call: Call,
        reply: &Reply,
        is_late: bool,
        referee: &mut Match,
        watch: Watch,
    ) -> Result<()> {
        self.listening = false;
        referee.note(seat, reply.exchange.clone())?;
        if let Err(outage) = self.talk.hear(call.ask.as_ref().expect("it asked"), reply) {
            call.answer =
                Err(if is_late { Fault { label: Label::Missing, ..outage } } else { outage });
            return self.conclude(seat, call, referee, watch);
        }
        self.talk.fuel += call.fuel;
        let (round, view, holder) = (referee.round(), &self.view, &self.seat);
        watch(Called { round, seat, call: &call, fault: None, may_repair: false, view, holder })
    }

    /// Takes a call to the referee.
    fn conclude(
        &mut self,
        seat: usize,
        mut call: Call,
        referee: &mut Match,
        watch: Watch,
    ) -> Result<()> {
        call.answer.iter_mut().for_each(|answer| answer.fuel += self.talk.fuel);
        let verdict = referee.answer(seat, call.answer.as_ref())?;
        let (round, fault) =
            (referee.round(), verdict.fault().map(|fault| self.talk.explain(fault)));
        let (may_repair, view, holder) =
            (matches!(verdict, Verdict::Repair(_)), &self.view, &self.seat);
        watch(Called {
            round,
            seat,
            call: &call,
            fault: fault.as_ref(),
            may_repair,
            view,
            holder,
        })?;
        self.purse.pay(self.talk.fuel + call.fuel, round, &verdict);
        self.fuel = call.answer.as_ref().map_or(u64::MAX, |_| call.fuel);
        if let Some(Fault { label, stage, .. }) = fault {
            tracing::debug!(seat, round, %label, %stage, "fault");
        }
        match verdict {
            Verdict::Stood => self.seat.remember(call, &self.view),
            Verdict::Repair(_) => self.talk.repair(),
            Verdict::Fallback(_) => {}
        }
        Ok(())
    }
}

/// Plays a whole match in which no seat has a language model.
pub fn play(
    sandbox: &Sandbox,
    referee: Match,
    agents: &[Arc<Agent>],
    pace: Pace,
    watch: impl FnMut(Called) -> Result<()>,
) -> Result<Replay> {
    Table::new(sandbox, &referee, agents, pace)?.play(referee, watch)
}
