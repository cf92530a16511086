//! A match as a state machine: it says which seats it waits for, takes their answers in any order,
//! and advances. It runs no agent, so anything can drive it, at any pace.

use crate::llm::Exchange;
use crate::replay::{Digester, Entrant, Header, Replay, Slot, Standing, Summary};
use crate::{Fault, Label, Problem, Result, Sandbox, Stage, Terms};
use agon_games::{Dice, Game, GameError, Observation, Play, Provenance, Rejection, Setup, rank_by};

/// Orders as JSON, not yet judged, and the fuel that they took.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub orders: String,
    pub fuel: u64,
}

/// What became of an answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Stood,
    /// The seat is waited for again, and its observation now lists the faults under `rejected`.
    Repair(Fault),
    Fallback(Fault),
}

impl Verdict {
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Verdict::Stood => None,
            Verdict::Repair(fault) | Verdict::Fallback(fault) => Some(fault),
        }
    }
}

pub struct Match {
    play: Box<dyn Play>,
    header: Header,
    repairs: u32,
    round_name: &'static str,
    /// Rounds count from 1.
    round: u32,
    seats: Vec<Place>,
    /// Every finished round's slots.
    record: Vec<u8>,
    digest: Digester,
    end: Option<agon_games::Outcome>,
}

#[derive(Default)]
struct Place {
    waiting: bool,
    /// The first in which it was to move, or 0.
    first_round: u32,
    /// This round's slot, encoded. Empty until it is settled, and for a seat that is not to move.
    slot: Vec<u8>,
    repairs: u32,
    rejected: Vec<String>,
    exchanges: Vec<Exchange>,
    strikes: u32,
    standing: Standing,
}

impl Match {
    pub fn new(
        game: &dyn Game,
        setup: &Setup,
        terms: &Terms,
        entrants: Vec<Entrant>,
    ) -> Result<Match> {
        let (rules, play) = (game.rules(), start(game, setup, &entrants)?);
        if terms.strikes.is_some() && rules.strikes.is_none() {
            return Err(
                Problem::new(rules.name, "it has no strikes", "leave their number out").into()
            );
        }
        let header = Header {
            game: rules.name.to_owned(),
            component: rules.component.map(str::to_owned),
            rules: rules.version,
            metering: Sandbox::metering_id(),
            class: terms.class.name.clone(),
            limits: terms.limits(play.cells()),
            other_classes: Default::default(),
            strikes: terms.strikes.or(rules.strikes),
            setup: play.setup(),
            entrants,
        };
        Ok(Match::begin(game, play, header))
    }

    /// Before play, holds one seat to other terms than the match's.
    pub fn set_terms(&mut self, seat: usize, terms: &Terms) {
        let own = (terms.class.name.clone(), terms.limits(self.play.cells()));
        if (own.0.as_str(), own.1) != self.header.terms_of(seat) {
            self.header.other_classes.insert(seat, own);
        }
    }

    /// The opening position of a recorded match.
    pub(crate) fn restart(game: &dyn Game, header: &Header) -> Result<Match> {
        Ok(Match::begin(game, start(game, &header.setup, &header.entrants)?, header.clone()))
    }

    fn begin(game: &dyn Game, play: Box<dyn Play>, header: Header) -> Match {
        let seats = header.entrants.iter().map(|_| Place::default()).collect();
        let digest = Digester::new(&header);
        let mut opening = Match {
            play,
            header,
            repairs: game.rules().repairs,
            round_name: game.rules().round_name(),
            round: 0,
            seats,
            record: Vec::new(),
            digest,
            end: None,
        };
        opening.open_round();
        opening
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The round that is being played, counting from 1.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// The same in the game's words, such as `turn 7`.
    pub fn moment(&self) -> String {
        format!("{} {}", self.round_name, self.round)
    }

    pub fn is_over(&self) -> bool {
        self.end.is_some()
    }

    /// The seats that have yet to answer in this round.
    pub fn waiting(&self) -> impl Iterator<Item = usize> {
        (0..self.seats.len()).filter(|&seat| self.is_waiting_for(seat))
    }

    pub fn is_waiting_for(&self, seat: usize) -> bool {
        self.seats.get(seat).is_some_and(|place| place.waiting)
    }

    /// How many rounds passed before a seat's first move, in a game of turns.
    pub(crate) fn rounds_waited(&self, seat: usize) -> u32 {
        self.seats[seat].first_round.saturating_sub(1)
    }

    /// Overwrites `view` with what a seat is to be sent, less its memory.
    pub fn observe(&mut self, seat: usize, view: &mut Observation) -> Result<()> {
        self.expect(seat)?;
        self.play.observe(seat, view)?;
        let rejected = &self.seats[seat].rejected;
        if !rejected.is_empty() {
            crate::seat::add_field(
                &mut view.json,
                "rejected",
                &serde_json::json!(rejected).to_string(),
            );
        }
        Ok(())
    }

    /// What a seat knows now, even if it is not to move or the match is over.
    pub fn glance(&mut self, seat: usize, view: &mut Observation) -> Result<()> {
        Ok(self.play.observe(seat, view)?)
    }

    /// A seat that has forfeited is out, and the score is final once the match is over.
    pub fn tally(&self, seat: usize) -> Result<agon_games::Tally> {
        let mut tally = self.play.tally(seat)?;
        tally.is_out |= self.seats[seat].standing.forfeited;
        tally.score = self.end.as_ref().map_or(tally.score, |outcome| outcome.scores[seat]);
        Ok(tally)
    }

    /// The referee's view, as one JSON object. `slots` are those of the last round.
    pub fn state(&mut self, slots: &[(usize, Slot)]) -> Result<String> {
        let calls: Vec<Provenance> =
            slots.iter().map(|(seat, slot)| slot.provenance(*seat)).collect();
        Ok(self.play.state(calls)?)
    }

    /// See [`Play::picture`].
    pub fn picture(&mut self, seat: Option<usize>) -> Result<Option<String>> {
        Ok(self.play.picture(seat)?)
    }

    pub fn random_orders(&mut self, seat: usize, dice: &mut Dice) -> Result<String> {
        self.expect(seat)?;
        Ok(self.play.random_orders(seat, dice)?)
    }

    /// Whether orders would stand. The match does not change.
    pub fn foresee(&mut self, seat: usize, orders: &str) -> Result<Result<(), Rejection>> {
        self.expect(seat)?;
        let verdict = self.play.submit(seat, orders)?.map(drop);
        Ok(self.play.withdraw(seat).map(|()| verdict)?)
    }

    /// Adds a request to a model to the seat's slot.
    pub fn note(&mut self, seat: usize, exchange: Exchange) -> Result<()> {
        self.expect(seat)?;
        self.seats[seat].exchanges.push(exchange);
        Ok(())
    }

    /// Takes a seat's answer, or its failure to give one.
    pub fn answer(&mut self, seat: usize, answer: Result<&Answer, &Fault>) -> Result<Verdict> {
        self.expect(seat)?;
        let place = &mut self.seats[seat];
        let exchanges = &place.exchanges();
        let (fault, reasons) = match answer {
            Err(fault) => (fault.clone(), vec![fault.cause.clone()]),
            Ok(Answer { orders, fuel }) => match self.play.submit(seat, orders)? {
                Ok(orders) => {
                    place.settle(Slot::Orders {
                        orders,
                        fuel: *fuel,
                        repairs: place.repairs,
                        exchanges,
                    });
                    return Ok(Verdict::Stood);
                }
                Err(rejection) => (Fault::illegal(&rejection), rejection.0),
            },
        };
        if fault.is_repairable() && place.repairs < self.repairs {
            (place.repairs, place.rejected) = (place.repairs + 1, reasons);
            return Ok(Verdict::Repair(fault));
        }
        place.settle(Slot::Fallback { label: fault.label, stage: fault.stage, exchanges });
        Ok(Verdict::Fallback(fault))
    }

    /// Takes a seat's slot from a replay.
    pub(crate) fn restore(&mut self, seat: usize, slot: Slot) -> Result<(), GameError> {
        match slot {
            Slot::Orders { repairs, .. } if repairs > self.repairs => {
                return Err(GameError::Input(
                    "it had more repairs than the rules allow".to_owned(),
                ));
            }
            Slot::Orders { orders, .. } => self.play.resubmit(seat, orders)?,
            Slot::Fallback { label: Label::Forfeited, .. } => {
                return Err(GameError::Input("it had not forfeited".to_owned()));
            }
            Slot::Fallback { .. } => {}
        }
        self.seats[seat].settle(slot);
        Ok(())
    }

    /// Undoes a seat's answer in this round, so that another can take its place.
    pub(crate) fn reopen(&mut self, seat: usize) -> Result<()> {
        self.seats[seat].slot.clear();
        self.seats[seat].waiting = true;
        Ok(self.play.withdraw(seat)?)
    }

    /// How a seat's turn was settled, if it has been.
    pub fn slot(&self, seat: usize) -> Option<Slot<'_>> {
        Slot::split(&self.seats[seat].slot).map(|(slot, _)| slot)
    }

    /// Resolves the round. Seats that have not answered play their fallback, labelled `missing`.
    pub fn advance(&mut self) -> Result<()> {
        if self.is_over() {
            return Err(GameError::Input("the match is over".to_owned()).into());
        }
        // By seat and not by arrival, so that who answered first changes nothing.
        for place in &mut self.seats {
            if place.waiting {
                place.settle(Slot::Fallback {
                    label: Label::Missing,
                    stage: Stage::Referee,
                    exchanges: &place.exchanges(),
                });
            }
            if let Some((slot, _)) = Slot::split(&place.slot) {
                self.digest.add(slot);
                place.standing.count(slot);
                // An outage is not the agent's doing.
                place.strikes += u32::from(
                    matches!(slot, Slot::Fallback { label, .. } if label != Label::Unavailable),
                );
            }
            self.record.append(&mut place.slot);
        }
        self.play.advance()?;
        self.open_round();
        Ok(())
    }

    /// The rounds that are over, with an empty summary. [`Playback::resume`](crate::replay::Playback::resume)
    /// goes on from it.
    pub fn so_far(&self) -> Replay {
        Replay {
            header: self.header.clone(),
            summary: Summary::default(),
            record: self.record.clone(),
        }
    }

    /// The finished match, or `None` while it is not over.
    pub fn into_replay(self) -> Option<Replay> {
        let outcome = self.end?;
        let keys: Vec<_> = self
            .seats
            .iter()
            .zip(&outcome.ranks)
            .map(|(place, &rank)| (!place.standing.forfeited, std::cmp::Reverse(rank)))
            .collect();
        let placed = self.seats.into_iter().zip(rank_by(&keys)).zip(outcome.scores);
        let seats: Vec<_> = placed
            .map(|((place, rank), score)| Standing { rank, score, ..place.standing })
            .collect();
        let summary = Summary {
            rounds: self.round,
            digest: self.digest.finish(&outcome.end, &seats),
            end: outcome.end,
            details: outcome.details,
            seats,
        };
        Some(Replay { header: self.header, summary, record: self.record })
    }

    fn open_round(&mut self) {
        self.end = self.play.outcome();
        self.round += u32::from(self.end.is_none());
        for (seat, place) in self.seats.iter_mut().enumerate() {
            place.standing.forfeited =
                self.header.strikes.is_some_and(|strikes| place.strikes >= strikes);
            place.waiting = self.end.is_none() && self.play.to_move(seat);
            if place.waiting && place.first_round == 0 {
                place.first_round = self.round;
            }
            place.repairs = 0;
            place.rejected.clear();
            place.exchanges.clear();
            if place.waiting && place.standing.forfeited {
                place.settle(Slot::Fallback {
                    label: Label::Forfeited,
                    stage: Stage::Referee,
                    exchanges: "",
                });
            }
        }
    }

    fn expect(&self, seat: usize) -> Result<(), GameError> {
        match self.is_waiting_for(seat) {
            true => Ok(()),
            false => Err(GameError::Input(format!(
                "the match is not waiting for seat {seat} in {}",
                self.moment()
            ))),
        }
    }
}

impl Place {
    fn exchanges(&self) -> String {
        if self.exchanges.is_empty() {
            String::new()
        } else {
            serde_json::to_string(&self.exchanges).expect("they are plain data")
        }
    }

    fn settle(&mut self, slot: Slot) {
        self.waiting = false;
        slot.write(&mut self.slot);
    }
}

fn start(game: &dyn Game, setup: &Setup, entrants: &[Entrant]) -> Result<Box<dyn Play>> {
    let (rules, roster) =
        (game.rules(), Vec::from_iter(entrants.iter().map(|entrant| entrant.name.clone())));
    let entrants = entrants.len();
    if !rules.seats.contains(&entrants) || entrants != setup.seats {
        let (fewest, most) = rules.seats.into_inner();
        let count =
            if fewest == most { most.to_string() } else { format!("from {fewest} to {most}") };
        return Err(Problem::new(
            rules.name,
            format!("it cannot be played by {entrants}"),
            format!("give {count} agents, one for each seat"),
        )
        .into());
    }
    crate::games::check_options(&rules, &setup.options)?;
    Ok(game.seat(setup, &roster)?)
}
