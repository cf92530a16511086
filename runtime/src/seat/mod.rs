//! One agent's place in one match: its calls, and the memory between them.

mod command;
mod json;
mod memory;
mod outputs;
mod turn;

pub(crate) use json::add_field;

use crate::llm::Ask;
use crate::sandbox::Value;
use crate::{Agent, Answer, Fault, Label, Limits, Problem, Result, Sandbox};
use agon_games::{Observation, Seed};
use memory::Memory;
use std::sync::Arc;
use turn::Turn;

pub struct Seat {
    agent: Arc<Agent>,
    number: usize,
    /// The match's. An agent gets only what is derived from it.
    seed: Seed,
    limits: Limits,
    memory: Memory,
}

/// One call, laid open. All but the answer is private to the agent's owner.
#[derive(Debug)]
pub struct Call {
    pub answer: Result<Answer, Fault>,
    /// What it asks of its model, in place of orders. The answer is then `unavailable`, for a
    /// driver that has no model to ask.
    pub ask: Option<Ask>,
    /// What it burnt, which is exact only if it gave orders or asked.
    pub fuel: u64,
    pub log: String,
    /// As far as the call got.
    pub inputs: Vec<(String, Value)>,
    pub outputs: Vec<(String, Value)>,
}

impl Seat {
    pub fn new(agent: Arc<Agent>, number: usize, seed: Seed, limits: Limits) -> Seat {
        Seat { agent, number, seed, limits, memory: Memory::default() }
    }

    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// Runs the adapters and the agent. It changes nothing: see [`Seat::remember`]. An error is
    /// the host's, never the agent's.
    pub fn call(&self, sandbox: &Sandbox, view: &Observation, round: u32) -> Result<Call> {
        self.call_after(0, sandbox, view, round)
    }

    /// A further call, with what is left of the turn's fuel.
    pub(crate) fn call_after(
        &self,
        burnt: u64,
        sandbox: &Sandbox,
        view: &Observation,
        round: u32,
    ) -> Result<Call> {
        let _span = tracing::debug_span!("call", seat = self.number, round).entered();
        let attempt = || Turn::new(self, sandbox, view, round, burnt).play();
        match attempt()? {
            // One stall of the machine should not cost a strike.
            Call { answer: Err(Fault { label: Label::Timeout, .. }), .. } => attempt(),
            call => Ok(call),
        }
    }

    /// Keeps the memory of a call whose turn stood.
    pub fn remember(&mut self, call: Call, view: &Observation) {
        self.memory.keep(call.outputs, &view.ids);
    }

    /// Moves the memory out of a saved observation and into the seat, so that its turn runs as it
    /// did in a match. `file` is for messages.
    pub fn recall(&mut self, view: &mut Observation, file: &str) -> Result<(), Problem> {
        let help = "write it as the manifest declares that output, or leave it out";
        self.memory = Memory::extract(view, &self.agent.manifest)
            .map_err(|cause| Problem::new(file, cause, help))?;
        Ok(())
    }
}
