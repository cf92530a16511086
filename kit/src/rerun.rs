//! One seat of a replay, played again on what it was shown. The game follows the record, whatever
//! the agent answers now.

use agon_games::Game;
use agon_runtime::llm::Models;
use agon_runtime::replay::{Playback, Slot};
use agon_runtime::{Agent, Called, Error, Fault, Label, Replay, Result, Sandbox, Table};
use serde::Serialize;
use std::sync::Arc;

/// One round of the seat's. A round with a repair or a language model has several calls.
#[derive(Debug, Default, Serialize)]
pub struct Turn {
    pub turn: u32,
    pub round: u32,
    /// False where the record has a fallback that would not repeat, or a forfeit.
    pub called: bool,
    pub allowance: u64,
    pub fuel: Option<u64>,
    pub recorded_fuel: Option<u64>,
    /// The bytes of memory that it wrote.
    pub memory: usize,
    pub label: Option<Label>,
    pub recorded_label: Option<Label>,
    pub cause: Option<String>,
    pub log: String,
    /// How the answer departs from the record.
    pub difference: Option<String>,
}

pub struct Rerun<'a> {
    game: &'a dyn Game,
    playback: Playback<'a>,
    table: Table<'a>,
    seat: usize,
    /// A changed agent asked its model something that the journal cannot answer.
    stranded: bool,
}

impl<'a> Rerun<'a> {
    pub fn new(
        sandbox: &'a Sandbox,
        game: &'a dyn Game,
        replay: &'a Replay,
        (seat, agent): (usize, Arc<Agent>),
        models: Option<Models<'a>>,
    ) -> Result<Rerun<'a>> {
        let playback = Playback::new(replay, game)?;
        let table = Table::for_one(sandbox, &playback.referee, agent)?.with_models(models);
        Ok(Rerun { game, playback, table, seat, stranded: false })
    }

    /// The round that is next.
    pub fn round(&self) -> Option<u32> {
        (!self.playback.referee.is_over() && !self.stranded).then(|| self.playback.referee.round())
    }

    /// What the seat is about to be shown, with its memory, or `None` if it is not to move.
    pub fn observation(&mut self) -> Result<Option<String>> {
        let (referee, mut view) = (&mut self.playback.referee, Default::default());
        if !referee.is_waiting_for(self.seat) {
            return Ok(None);
        }
        referee.observe(self.seat, &mut view)?;
        let saved = self.table.seat(self.seat).save(&view);
        let unwritable = |why| {
            agon_games::GameError::Input(format!("its memory cannot be written as JSON: {why}"))
        };
        Ok(Some(saved.map_err(unwritable)?))
    }

    /// Plays the next round. `None` if the seat had no part in it.
    pub fn step(&mut self) -> Result<Option<Turn>> {
        let round = self.playback.referee.round();
        let mut turn =
            Turn { round, turn: self.game.rules().turn_of(round, self.seat), ..Turn::default() };
        turn.allowance = self.table.allowance(self.seat, round);
        let mut fuel = 0;
        let mut watch = |called @ Called { call, fault, may_repair, .. }: Called| {
            turn.called = true;
            called.add_to_log(&mut turn.log);
            fuel = if may_repair { 0 } else { fuel + call.fuel };
            (turn.fuel, turn.memory) = (fault.is_none().then_some(fuel), call.memory_size());
            (turn.label, turn.cause) =
                fault.map(|Fault { label, cause, .. }| (*label, cause.clone())).unzip();
            Ok(())
        };
        let (recorded, difference) =
            match self.playback.rehearse(self.seat, &mut self.table, &mut watch) {
                Ok(None) => return Ok(None),
                Ok(Some(rehearsed)) => rehearsed,
                Err(Error::Difference(why))
                    if self.table.seat(self.seat).agent().llm().is_some() =>
                {
                    self.stranded = true;
                    return Ok(Some(Turn { called: true, difference: Some(why), ..turn }));
                }
                Err(error) => return Err(error),
            };
        match recorded {
            Slot::Orders { fuel, .. } => turn.recorded_fuel = Some(fuel),
            Slot::Fallback { label, .. } => turn.recorded_label = Some(label),
        }
        Ok(Some(Turn { difference, ..turn }))
    }
}
