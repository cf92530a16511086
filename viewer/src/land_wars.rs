//! Frames of Land Wars: each line of `agon inspect`, with the record so far. They need only those
//! lines, so a game that is under way has them too.

use crate::film::Projector;
use agon_games::Game;
use agon_games::land_wars::{
    AXES, Coverage, LandWars, ROUNDS, ROUNDS_NEEDED, SEATS, TURNS_NEEDED, passes_gate,
};
use agon_runtime::replay::{Header, Step};
use agon_runtime::{Error, Match, Result};
use serde_json::{Value, json};

pub(crate) fn projector(header: &Header) -> Option<Box<dyn Projector>> {
    let names = Vec::from_iter(header.entrants.iter().map(|entrant| entrant.name.clone()));
    let ledger = Ledger::new(&names, header.setup.options.get("immune"));
    (header.game_id() == LandWars.rules().name).then(|| Box::new(ledger) as _)
}

/// What the rounds so far add up to. Only model-generated sheets count.
#[derive(Default)]
pub struct Ledger {
    immune: Option<usize>,
    coverage: [Coverage; SEATS],
    /// By assessor, target and axis.
    sums: [[[i64; AXES.len()]; SEATS]; SEATS],
}

impl Ledger {
    pub fn new(names: &[String], immune: Option<&String>) -> Ledger {
        Ledger { immune: names.iter().position(|name| Some(name) == immune), ..Ledger::default() }
    }

    /// For a game that is under way, after `last` rounds.
    pub fn heading(&self, names: &[String], last: u32) -> Value {
        let rules = LandWars.rules();
        json!({
            "game": rules.name, "unit": rules.round_name(), "last": last, "names": names,
            "result": null, "scenery": self.scenery(),
        })
    }

    /// Takes the states in order, from the opening position.
    pub fn add(&mut self, mut state: Value) -> String {
        let round = state["round"].as_u64().unwrap_or_default() as usize;
        for (from, slot) in state["slots"].as_array().into_iter().flatten().take(SEATS).enumerate()
        {
            let Some(assessments) = slot["sheet"]["assessments"].as_array() else { continue };
            self.coverage[from].count(round);
            for (to, sums) in self.sums[from].iter_mut().enumerate() {
                let Some(given) = assessments.iter().find(|given| given["target"] == to) else {
                    continue;
                };
                for (sum, axis) in sums.iter_mut().zip(AXES) {
                    *sum += given[axis].as_i64().unwrap_or_default();
                }
            }
        }
        let seat = |(from, coverage): (usize, &Coverage)| {
            let n = f64::from(coverage.total());
            let mean = |to: usize| {
                (n > 0.0 && to != from).then(|| self.sums[from][to].map(|sum| sum as f64 / n))
            };
            json!({
                "n": coverage.total(), "halves": [coverage.first_half, coverage.second_half],
                "enough": coverage.is_enough(), "means": Vec::from_iter((0..SEATS).map(mean)),
            })
        };
        state["record"] = Value::from_iter(self.coverage.iter().enumerate().map(seat));
        state["gate"] = passes_gate(&self.coverage).into();
        state.to_string()
    }
}

impl Projector for Ledger {
    fn scenery(&self) -> Value {
        json!({
            "rounds": ROUNDS, "axes": AXES, "immune": self.immune,
            "needed": { "turns": TURNS_NEEDED, "rounds": ROUNDS_NEEDED },
        })
    }

    fn lookback(&self) -> u32 {
        u32::MAX
    }

    fn frame(&mut self, referee: &mut Match, slots: &Step) -> Result<String> {
        Ok(self.add(serde_json::from_str(&referee.state(slots)?).map_err(Error::host)?))
    }
}
