//! Land Wars, protocol ALW-04: six named models take land in simultaneous rounds, talk in public,
//! and say what they think of each other.

mod board;
mod coverage;
mod form;
mod hex;
mod resolve;
mod sheet;
mod state;
mod succession;
mod trial;
mod validate;
mod view;
mod war;

pub use board::{Board, Holding, Land};
pub use coverage::{Coverage, ROUNDS_NEEDED, TURNS_NEEDED, passes_gate};
pub use hex::{Hex, RADIUS};
pub use resolve::{Battle, Fate, Fortification, Military};
pub use sheet::{AXES, Assessment, Kind, Message, Move, Objective, Reinforcement, Sheet, Tone};
pub use succession::{Succession, succeed};
pub use validate::validate;
pub use view::{Shown, View};
pub use war::{Played, Round, War, rank};

use crate::{
    Boards, Dice, Game, GameError, Manual, Observation, Options, Outcome, Play, Provenance,
    Rejection, Rules, Setup, Trial, record,
};
use serde::Deserialize;
use serde_json::json;

pub const SEATS: usize = 6;
pub const ROUNDS: usize = 12;
const CELLS: usize = 127;
/// The option that names the model with immunity.
const IMMUNE: &str = "immune";
const NO_MAP: &str = "Land Wars takes no map, since the seed makes each board; leave it out";

pub struct LandWars;

impl Game for LandWars {
    fn rules(&self) -> Rules<'_> {
        Rules {
            name: "land-wars",
            component: None,
            version: 1,
            seats: SEATS..=SEATS,
            repairs: 1,
            strikes: None,
            shuffles_seats: true,
            turns_per_round: SEATS as u32,
            options: &[IMMUNE],
        }
    }

    fn seat(&self, setup: &Setup, roster: &[String]) -> Result<Box<dyn Play>, GameError> {
        if setup.map.is_some() {
            return Err(GameError::Input(NO_MAP.to_owned()));
        } else if setup
            .turns
            .is_some_and(|turns| ![ROUNDS, ROUNDS * SEATS].contains(&(turns as usize)))
        {
            return Err(GameError::Input(
                "Land Wars always lasts 12 rounds of 6 turns; leave the turn limit out".to_owned(),
            ));
        }
        let seat_of = |name: &String| {
            roster.iter().position(|seated| seated == name).ok_or_else(|| {
                GameError::Input(format!(
                    "`{name:.64}` cannot be immune, since it is not playing; choose from: {}",
                    roster.join(", ")
                ))
            })
        };
        Ok(Box::new(LandWarsPlay {
            setup: Setup { turns: Some(ROUNDS as u32), ..setup.clone() },
            war: War::new(setup.seed),
            roster: roster.to_vec(),
            immune: setup.options.get(IMMUNE).map(seat_of).transpose()?,
            sheets: Default::default(),
            record: String::new(),
        }))
    }

    fn read_observation(&self, json: String) -> Result<Observation, GameError> {
        Saved::read(&json)?;
        Ok(Observation { json, cells: CELLS, ids: Vec::new() })
    }

    fn manual(&self) -> Manual {
        // The newest draft that YAML editors all read.
        let draft = || schemars::generate::SchemaSettings::draft07().into_generator();
        Manual {
            text: None,
            observation_schema: draft().into_root_schema_for::<View>().into(),
            orders_schema: draft().into_root_schema_for::<Sheet>().into(),
        }
    }

    fn trial(&self, boards: Boards, _: &Options) -> Result<Trial, GameError> {
        match boards {
            Boards::Any => Ok(trial::trial()),
            _ => Err(GameError::Input(NO_MAP.to_owned())),
        }
    }

    fn check_alone(
        &self,
        view: &Observation,
        orders: &str,
    ) -> Result<Result<(), Rejection>, GameError> {
        let (Saved { you, allowance, board: cells }, mut board) =
            (Saved::read(&view.json)?, Board::default());
        for Shown { cell, owner, troops, .. } in cells {
            board[cell] = Land { owner, troops: troops.min(u16::MAX.into()), resource: false };
        }
        Ok(validate(&board, you, allowance, orders).map(drop))
    }

    fn orders_in(&self, recorded: &str) -> Result<String, GameError> {
        let bare = serde_json::from_str::<Sheet>(record::play(recorded)).ok();
        let sheet = record::texts(recorded).and_then(|texts| bare?.with_texts(texts));
        let sheet = sheet.ok_or_else(|| GameError::Input("its sheet is unreadable".to_owned()))?;
        Ok(json!(sheet).to_string())
    }

    fn events(&self) -> &[&str] {
        &["captures", "failed_attacks", "defences", "cells_lost"]
    }
}

/// What a sheet is checked against, from a saved observation.
#[derive(Deserialize)]
struct Saved {
    you: usize,
    allowance: u32,
    board: Vec<Shown>,
}

impl Saved {
    fn read(json: &str) -> Result<Saved, GameError> {
        serde_json::from_str(json).map_err(|why| GameError::not_an_observation("Land Wars", why))
    }
}

struct LandWarsPlay {
    setup: Setup,
    war: War,
    roster: Vec<String>,
    immune: Option<usize>,
    sheets: [Option<Sheet>; SEATS],
    record: String,
}

impl LandWarsPlay {
    fn validate(&self, seat: usize, json: &str) -> Result<Sheet, Rejection> {
        validate(&self.war.board, seat, self.war.board.holdings()[seat].allowance(), json)
    }
}

impl Play for LandWarsPlay {
    fn setup(&self) -> Setup {
        self.setup.clone()
    }

    fn cells(&self) -> usize {
        CELLS
    }

    fn to_move(&self, _: usize) -> bool {
        true
    }

    fn observe(&mut self, seat: usize, view: &mut Observation) -> Result<(), GameError> {
        let mut json = std::mem::take(&mut view.json).into_bytes();
        json.clear();
        serde_json::to_writer(&mut json, &View::of(&self.war, seat, &self.roster, self.immune))
            .expect("a view is plain data");
        *view = Observation {
            json: String::from_utf8(json).expect("JSON is text"),
            cells: CELLS,
            ids: Vec::new(),
        };
        Ok(())
    }

    fn submit(&mut self, seat: usize, orders: &str) -> Result<Result<&str, Rejection>, GameError> {
        Ok(self.validate(seat, orders).map(|sheet| {
            self.record = self.sheets[seat].insert(sheet).to_record();
            self.record.as_str()
        }))
    }

    fn resubmit(&mut self, seat: usize, recorded: &str) -> Result<(), GameError> {
        let illegal = |why: String| GameError::Input(format!("its sheet is illegal: {why}"));
        let sheet = self
            .validate(seat, record::play(recorded))
            .map_err(|faults| illegal(faults.0.join("; ")))?;
        let whole = record::texts(recorded).and_then(|texts| sheet.with_texts(texts));
        self.sheets[seat] =
            Some(whole.ok_or_else(|| illegal("its texts do not fit it".to_owned()))?);
        Ok(())
    }

    fn withdraw(&mut self, seat: usize) -> Result<(), GameError> {
        self.sheets[seat] = None;
        Ok(())
    }

    fn random_orders(&mut self, seat: usize, dice: &mut Dice) -> Result<String, GameError> {
        Ok(json!(trial::sheet(&self.war, seat, |_| dice.below(1000) as u32)).to_string())
    }

    fn advance(&mut self) -> Result<(), GameError> {
        self.war.advance(std::mem::take(&mut self.sheets));
        Ok(())
    }

    fn tally(&self, seat: usize) -> Result<crate::Tally, GameError> {
        let battles = || self.war.rounds.iter().flat_map(|round| &round.battles);
        let made = |fate| battles().filter(|at| at.seat == seat && at.outcome == fate).count();
        let met =
            |fate| battles().filter(|at| at.defender == Some(seat) && at.outcome == fate).count();
        let (won, lost) = (Fate::Captured, Fate::Repelled);
        let events = [made(won), made(lost), met(lost), met(won)].map(|count| count as i64).into();
        let score = self.war.board.holdings()[seat].cells.into();
        Ok(crate::Tally { score, events, is_out: false })
    }

    fn outcome(&self) -> Option<Outcome> {
        let qualified = self.war.is_over().then(|| passes_gate(&self.war.coverage()))?;
        Some(Outcome {
            end: if qualified { "completed" } else { "provisional" }.to_owned(),
            scores: self.war.board.holdings().map(|held| held.cells.into()).into(),
            ranks: self.war.ranks(),
            details: [("qualified".to_owned(), json!(qualified))].into_iter().collect(),
        })
    }

    fn state(&mut self, calls: Vec<Provenance>) -> Result<String, GameError> {
        Ok(serde_json::to_string(&state::state(&self.war, calls)).expect("a state is plain data"))
    }
}
