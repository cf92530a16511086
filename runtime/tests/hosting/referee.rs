//! The match as a state machine, driven from outside with a game unlike Ants.

use crate::*;
use agon_games::{GameError, Outcome, Play, Rejection, Rules, rank_by};
use agon_runtime::replay::{Entrant, Playback, Slot};
use agon_runtime::{Answer, Verdict};

/// Each seat bids a digit on each turn, and scores it. One repair, and no strikes.
struct Auction;

struct Bidding {
    setup: Setup,
    turn: u32,
    scores: Vec<i64>,
    bid: String,
}

impl Game for Auction {
    fn rules(&self) -> Rules<'_> {
        Rules {
            name: "ants",
            component: None,
            version: 1,
            seats: 2..=3,
            repairs: 1,
            strikes: None,
            shuffles_seats: false,
            turns_per_round: 1,
            options: &[],
        }
    }

    fn seat(&self, setup: &Setup, _: &[String]) -> Result<Box<dyn Play>, GameError> {
        Ok(Box::new(Bidding {
            setup: setup.clone(),
            turn: 0,
            scores: vec![0; setup.seats],
            bid: String::new(),
        }))
    }

    fn manual(&self) -> agon_games::Manual {
        unreachable!("a match needs none")
    }

    fn trial(
        &self,
        _: agon_games::Boards,
        _: &agon_games::Options,
    ) -> Result<agon_games::Trial, GameError> {
        unreachable!("a match needs none")
    }

    fn read_observation(&self, json: String) -> Result<Observation, GameError> {
        Ok(Observation { json, ..Observation::default() })
    }

    fn check_alone(
        &self,
        _: &Observation,
        orders: &str,
    ) -> Result<Result<(), Rejection>, GameError> {
        Ok(matches!(orders.as_bytes(), [b'0'..=b'9'])
            .then_some(())
            .ok_or(Rejection(vec!["bid a digit".to_owned()])))
    }
}

impl Play for Bidding {
    fn setup(&self) -> Setup {
        self.setup.clone()
    }

    fn cells(&self) -> usize {
        0
    }

    fn to_move(&self, _: usize) -> bool {
        true
    }

    fn observe(&mut self, _: usize, view: &mut Observation) -> Result<(), GameError> {
        view.json = json!({"turn": self.turn}).to_string();
        Ok(())
    }

    fn submit(&mut self, seat: usize, orders: &str) -> Result<Result<&str, Rejection>, GameError> {
        Ok(Auction.check_alone(&Observation::default(), orders)?.map(|()| {
            self.resubmit(seat, orders).unwrap();
            self.bid = orders.to_owned();
            self.bid.as_str()
        }))
    }

    fn resubmit(&mut self, seat: usize, record: &str) -> Result<(), GameError> {
        self.scores[seat] += record.parse::<i64>().unwrap();
        Ok(())
    }

    fn withdraw(&mut self, seat: usize) -> Result<(), GameError> {
        self.scores[seat] -= std::mem::take(&mut self.bid).parse().unwrap_or(0);
        Ok(())
    }

    fn random_orders(
        &mut self,
        _: usize,
        dice: &mut agon_games::Dice,
    ) -> Result<String, GameError> {
        Ok(dice.below(10).to_string())
    }

    fn tally(&self, seat: usize) -> Result<agon_games::Tally, GameError> {
        Ok(agon_games::Tally { score: self.scores[seat], ..Default::default() })
    }

    fn advance(&mut self) -> Result<(), GameError> {
        self.turn += 1;
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let outcome = || Outcome {
            end: "sold".to_owned(),
            scores: self.scores.clone(),
            ranks: rank_by(&self.scores),
            details: Default::default(),
        };
        (Some(self.turn) == self.setup.turns).then(outcome)
    }

    fn state(&mut self, _: Vec<agon_games::Provenance>) -> Result<String, GameError> {
        Ok(json!({"scores": self.scores}).to_string())
    }
}

fn auction(seats: usize, turns: u32) -> Match {
    let setup = Setup {
        options: Default::default(),
        seats,
        seed: Seed::from(0),
        turns: Some(turns),
        map: None,
    };
    let entrants = vec![Entrant { name: "bidder".to_owned(), hash: None }; seats];
    Match::new(&Auction, &setup, &class("open"), entrants).unwrap()
}

fn bid(referee: &mut Match, seat: usize, orders: &str) -> Verdict {
    referee.answer(seat, Ok(&Answer { orders: orders.to_owned(), fuel: 0 })).unwrap()
}

#[test]
fn the_order_of_answers_changes_nothing() {
    let [forward, backward] = [[0, 1, 2], [2, 0, 1]].map(|order| {
        let mut referee = auction(3, 1);
        for seat in order {
            assert!(referee.is_waiting_for(seat));
            assert_eq!(bid(&mut referee, seat, &seat.to_string()), Verdict::Stood);
            assert!(referee.answer(seat, Ok(&Answer { orders: "9".to_owned(), fuel: 0 })).is_err());
        }
        referee.advance().unwrap();
        assert!(referee.advance().is_err());
        referee.into_replay().unwrap().to_bytes()
    });
    assert_eq!(forward, backward);
}

#[test]
fn a_rejected_seat_is_asked_once_more_and_told_why() {
    let (mut referee, mut view) = (auction(2, 1), Observation::default());
    for seat in 0..2 {
        assert!(matches!(bid(&mut referee, seat, "12"), Verdict::Repair(_)));
        referee.observe(seat, &mut view).unwrap();
        assert_eq!(view.json, r#"{"turn":0,"rejected":["bid a digit"]}"#);
    }
    assert_eq!(bid(&mut referee, 0, "3"), Verdict::Stood);
    assert!(matches!(bid(&mut referee, 1, "13"), Verdict::Fallback(_)));
    assert_eq!(
        referee.slot(0),
        Some(Slot::Orders { orders: "3", fuel: 0, repairs: 1, exchanges: "" })
    );
    assert_eq!(referee.waiting().count(), 0);
}

#[test]
fn the_match_loop_makes_repair_calls() {
    let bidder =
        load(STEP, json!({"inputs": {"orders": {"adapter": "if .rejected then 4 else 44 end"}}}));
    let replay =
        play(&POOLED, auction(2, 3), &[bidder.clone(), bidder], Pace::InTurn, |_| Ok(())).unwrap();
    assert_eq!(replay.summary.seats[0].score, 12);
}

#[test]
fn absent_seats_are_labelled_and_without_strikes_never_forfeit() {
    let mut referee = auction(2, 9);
    let outage = Fault::new(Label::Unavailable, Stage::Agent, "the model did not answer");
    while !referee.is_over() {
        assert_eq!(referee.answer(0, Err(&outage)).unwrap(), Verdict::Fallback(outage.clone()));
        referee.advance().unwrap();
    }
    let replay = referee.into_replay().unwrap();
    assert_eq!(replay.summary.seats[0].fallbacks, [(Label::Unavailable, 9)].into());
    assert_eq!(replay.summary.seats[1].fallbacks, [(Label::Missing, 9)].into());
    Playback::new(&replay, &Auction).unwrap().finish().unwrap();
}
