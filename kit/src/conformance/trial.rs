//! One random match, and the checks on it.

use super::schemas::Schemas;
use super::{Breach, Promise, nonsense};
use agon_games::{Dice, Game, Observation, Setup};
use agon_runtime::replay::{Entrant, Playback, Summary};
use agon_runtime::{Answer, Classes, Fault, Label, Match, Replay, Result, Stage, Terms, Verdict};
use sha2::{Digest, Sha256};

/// After so many turns, only one in so many is probed.
const SPARSE: u32 = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Legal orders alone.
    Random,
    /// Nonsense first, and then whatever twisted orders the game takes.
    Hostile,
    /// A fallback on one turn in three.
    Flaky,
    /// Nothing but fallbacks.
    Idle,
}

pub struct Trial<'a> {
    pub game: &'a dyn Game,
    pub schemas: &'a Schemas,
    pub setup: Setup,
    pub style: Style,
}

pub struct Played {
    pub summary: Summary,
    pub nonsense: u64,
}

/// Leaves the function with a breach, if there is one.
macro_rules! keep {
    ($checked:expr) => {
        if let Err(breach) = $checked {
            return Ok(Err(breach));
        }
    };
}

fn promise(is_kept: bool, promise: Promise, cause: impl FnOnce() -> String) -> Result<(), Breach> {
    if is_kept { Ok(()) } else { Err((promise, cause())) }
}

impl Trial<'_> {
    pub fn place(&self) -> String {
        let style = match self.style {
            Style::Random => "random orders",
            Style::Hostile => "hostile orders",
            Style::Flaky => "some fallbacks",
            Style::Idle => "only fallbacks",
        };
        format!("seed {} with {} seats and {style}", self.setup.seed, self.setup.seats)
    }

    /// Unless it is a random one, the match is probed as it is played, and then played again from
    /// its replay with no probes. So a probe that changes the position shows.
    pub(super) fn run(&self) -> Result<Result<Played, Breach>> {
        let strikes = self.game.rules().strikes.map(|_| u32::MAX);
        let terms = Terms { strikes, ..Terms::of(Classes::default().get("open")?) };
        let entrant = |seat| Entrant { name: format!("seat {seat}"), hash: None };
        let mut referee = Match::new(
            self.game,
            &self.setup,
            &terms,
            (0..self.setup.seats).map(entrant).collect(),
        )?;
        let (dice, mut nonsense) = (&mut self.setup.seed.derive("orders", &[]).dice(), 0);
        let (is_thorough, mut glimpses) = (self.style != Style::Random, Vec::new());
        loop {
            let is_probed = is_thorough && is_probed(&referee);
            if is_probed {
                glimpses.push(glimpse(&mut referee)?);
                for seat in (0..self.setup.seats).map(Some).chain([None]) {
                    referee.picture(seat)?;
                }
            }
            if referee.is_over() {
                break;
            }
            for seat in Vec::from_iter(referee.waiting()) {
                let mut orders = referee.random_orders(seat, dice)?;
                if is_probed {
                    keep!(self.probe(&mut referee, seat, &mut orders, dice, &mut nonsense)?);
                }
                keep!(self.answer(&mut referee, seat, orders, dice)?);
            }
            referee.advance()?;
        }
        let replay = referee.into_replay().expect("the match is over");
        if is_thorough {
            keep!(self.repeat(
                &Replay::from_bytes(&replay.to_bytes(), "the replay".as_ref())?,
                &glimpses
            )?);
        }
        Ok(Ok(Played { summary: replay.summary, nonsense }))
    }

    fn answer(
        &self,
        referee: &mut Match,
        seat: usize,
        orders: String,
        dice: &mut Dice,
    ) -> Result<Result<(), Breach>> {
        if self.style == Style::Idle || self.style == Style::Flaky && dice.below(3) == 0 {
            return referee
                .answer(seat, Err(&Fault::new(Label::Trap, Stage::Agent, "")))
                .map(|_| Ok(()));
        }
        let answer = Answer { orders, fuel: 0 };
        Ok(match referee.answer(seat, Ok(&answer))? {
            Verdict::Stood => Ok(()),
            Verdict::Repair(fault) | Verdict::Fallback(fault) => Err((
                Promise::Legal,
                format!("{}: {:.80} was refused: {}", referee.moment(), answer.orders, fault.cause),
            )),
        })
    }

    /// May put twisted orders in the place of `orders`.
    fn probe(
        &self,
        referee: &mut Match,
        seat: usize,
        orders: &mut String,
        dice: &mut Dice,
        tried: &mut u64,
    ) -> Result<Result<(), Breach>> {
        let (mut view, moment) = (Observation::default(), referee.moment());
        referee.observe(seat, &mut view)?;
        keep!(self.schemas.check_observation(&view.json).and(self.schemas.check_orders(orders)));
        let saved = self.game.read_observation(view.json.clone())?;
        keep!(promise(saved.ids == view.ids, Promise::Schema, || format!(
            "{moment}: a view's `ids` are not those in its JSON"
        )));
        keep!(self.game.check_alone(&view, orders)?.map_err(|rejection| {
            (
                Promise::Legal,
                format!("{moment}: `validate-alone` refused {orders:.80}: {}", rejection.0[0]),
            )
        }));
        if self.style != Style::Hostile {
            return Ok(Ok(()));
        }
        for junk in nonsense::blatant().iter().map(ToString::to_string) {
            let is_refused = referee.foresee(seat, &junk)?.is_err()
                & self.game.check_alone(&view, &junk)?.is_err();
            let is_allowed = || self.schemas.check_orders(&junk).is_ok();
            keep!(promise(is_refused || is_allowed(), Promise::Refuses, || format!(
                "{moment}: it took {junk:.60} for orders"
            )));
            *tried += 1;
        }
        for twisted in [(); 8].map(|()| nonsense::twisted(orders, dice)) {
            if referee.foresee(seat, &twisted)?.is_ok() {
                *orders = twisted;
            }
            *tried += 1;
        }
        Ok(Ok(()))
    }

    fn repeat(&self, replay: &Replay, glimpses: &[[u8; 32]]) -> Result<Result<(), Breach>> {
        let (mut playback, mut glimpses) = (Playback::new(replay, self.game)?, glimpses.iter());
        loop {
            let referee = &mut playback.referee;
            let is_same = !is_probed(referee) || glimpses.next() == Some(&glimpse(referee)?);
            keep!(promise(is_same, Promise::Repeats, || {
                format!(
                    "{}: the same seed and orders gave another state or observation",
                    referee.moment()
                )
            }));
            if playback.step()?.is_none() {
                // And once with nothing looked at, as `agon verify` plays it.
                return Playback::new(replay, self.game)?.finish().map(Ok);
            }
        }
    }
}

fn is_probed(referee: &Match) -> bool {
    referee.round() <= SPARSE || referee.round().is_multiple_of(SPARSE) || referee.is_over()
}

/// A hash of the state and of every seat's view.
fn glimpse(referee: &mut Match) -> Result<[u8; 32]> {
    let (mut hash, mut view) =
        (Sha256::new_with_prefix(referee.state(&[])?), Observation::default());
    for seat in 0..referee.header().entrants.len() {
        referee.glance(seat, &mut view)?;
        hash.update(&view.json);
    }
    Ok(hash.finalize().into())
}
