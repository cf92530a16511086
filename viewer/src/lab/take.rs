//! One agent's way through one seat's turns, with the latest calls kept for stepping back.

use crate::Film;
use agon_runtime::llm::Models;
use agon_runtime::manifest::{ANT_MEMORY, MEMORY};
use agon_runtime::replay::{Playback, Slot};
use agon_runtime::{Agent, Called, Fault, Result, Sandbox, Table, Value};
use std::collections::VecDeque;
use std::sync::Arc;

const KEPT_BYTES: usize = 256 << 20;

/// A round's last call, with the logs of all its calls.
#[derive(Default)]
pub struct Kept {
    pub round: u32,
    pub inputs: Vec<(String, Value)>,
    pub outputs: Vec<(String, Value)>,
    pub orders: Option<String>,
    pub fault: Option<Fault>,
    pub log: String,
    /// Of the stages that finished.
    pub fuel: Vec<u64>,
    pub allowance: u64,
    pub recorded_fuel: Option<u64>,
    pub difference: Option<String>,
}

impl Kept {
    fn size(&self) -> usize {
        let ports = self.inputs.iter().chain(&self.outputs).map(|(_, value)| value.size());
        size_of::<Kept>() + self.log.len() + ports.sum::<usize>()
    }

    fn note(&mut self, called @ Called { call, fault, .. }: Called) {
        called.add_to_log(&mut self.log);
        let finished =
            call.answer.as_ref().map_or_else(|fault| fault.stage as usize, |_| usize::MAX);
        self.fuel = call.usage.fuel.into_iter().take(finished).collect();
        (self.inputs, self.outputs) = (call.inputs.clone(), call.outputs.clone());
        self.orders = call.answer.as_ref().ok().map(|answer| answer.orders.clone());
        self.fault = fault.cloned();
    }
}

pub struct Take<'a> {
    seat: usize,
    playback: Playback<'a>,
    table: Table<'a>,
    /// Whether a call depends on earlier ones, through memory or a whole match's fuel.
    has_past: bool,
    /// The calls of every round from `first` on that has been played.
    kept: VecDeque<Kept>,
    first: u32,
    bytes: usize,
}

impl<'a> Take<'a> {
    pub fn new(
        sandbox: &'a Sandbox,
        film: &Film<'a>,
        seat: usize,
        agent: Arc<Agent>,
        models: Option<Models<'a>>,
    ) -> Result<Take<'a>> {
        let (header, playback) = (&film.replay.header, Playback::new(film.replay, film.game)?);
        let has_past = header.terms_of(seat).1.match_fuel.is_some()
            || [MEMORY, ANT_MEMORY].iter().any(|name| agent.manifest.output(name).is_some());
        let table = Table::for_one(sandbox, &playback.referee, agent)?.with_models(models);
        Ok(Take { seat, playback, table, has_past, kept: VecDeque::new(), first: 1, bytes: 0 })
    }

    pub fn can_show(&self, seat: usize, round: u32) -> bool {
        seat == self.seat && round >= self.first
    }

    pub fn played(&self) -> u32 {
        self.playback.referee.round() - u32::from(!self.playback.referee.is_over())
    }

    pub fn is_before(&self, round: u32) -> bool {
        self.played() < round && !self.playback.referee.is_over()
    }

    pub fn call(&self, round: u32) -> Option<&Kept> {
        self.kept.iter().rfind(|kept| kept.round == round)
    }

    /// Plays one round on the way to `goal`.
    pub fn step(&mut self, goal: u32) -> Result<()> {
        let round = self.played() + 1;
        if round < goal && !self.has_past {
            self.kept.clear();
            (self.first, self.bytes) = (round + 1, 0);
            return self.playback.step().map(drop);
        }
        let (allowance, mut kept) = (self.table.allowance(self.seat, round), None);
        let rehearsed = self.playback.rehearse(self.seat, &mut self.table, &mut |called| {
            kept.get_or_insert_with(|| Kept { round, allowance, ..Kept::default() }).note(called);
            Ok(())
        })?;
        let Some((mut kept, (recorded, difference))) = kept.zip(rehearsed) else { return Ok(()) };
        kept.difference = difference;
        if let Slot::Orders { fuel, .. } = recorded {
            kept.recorded_fuel = Some(fuel);
        }
        while self.bytes + kept.size() > KEPT_BYTES
            && let Some(oldest) = self.kept.pop_front()
        {
            (self.first, self.bytes) = (oldest.round + 1, self.bytes - oldest.size());
        }
        self.bytes += kept.size();
        self.kept.push_back(kept);
        Ok(())
    }
}
