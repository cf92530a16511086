//! One agent's place in one match: its calls, and the memory between them.

mod command;
mod halves;
mod json;
mod keepsake;
mod memory;
mod outputs;
mod turn;

pub use halves::{Prompt, Response};
pub(crate) use json::{add_field, compact};
pub(crate) use keepsake::Keepsake;
pub use memory::previous_rows;

use crate::llm::Ask;
use crate::sandbox::Value;
use crate::{Agent, Answer, Fault, Label, Limits, Problem, Result, Sandbox};
use agon_games::{Observation, Seed};
use memory::Memory;
use std::sync::Arc;
use std::time::Duration;
use turn::Turn;

pub struct Seat {
    agent: Arc<Agent>,
    number: usize,
    /// The match's. An agent gets only what is derived from it.
    seed: Seed,
    pub(crate) limits: Limits,
    memory: Memory,
    /// An input that admission adds to the manifest's.
    pub(crate) extra_input: Option<(String, Value)>,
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
    /// Outputs that the manifest does not declare.
    pub ignored: Vec<String>,
    pub usage: Usage,
}

/// What a call took. Only the fuel repeats from run to run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Of the input adapters, the agent and the orders adapter, as far as they finished.
    pub fuel: [u64; 3],
    pub cpu: Duration,
    /// Of the agent or the jq engine, whichever had more.
    pub ram: u64,
}

impl Call {
    /// The bytes of memory that it wrote.
    pub fn memory_size(&self) -> usize {
        let memories = self.outputs.iter().filter(|(name, _)| memory::is_memory(name));
        memories.map(|(_, value)| value.size()).sum()
    }
}

/// One stall of the machine should not cost a strike.
fn patiently(mut attempt: impl FnMut() -> Result<Call>) -> Result<Call> {
    match attempt()? {
        Call { answer: Err(Fault { label: Label::Timeout, .. }), usage, .. } => {
            let mut again = attempt()?;
            again.usage.cpu += usage.cpu;
            Ok(again)
        }
        call => Ok(call),
    }
}

impl Seat {
    pub fn new(agent: Arc<Agent>, number: usize, seed: Seed, limits: Limits) -> Seat {
        Seat { agent, number, seed, limits, memory: Memory::default(), extra_input: None }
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
        sandbox.tidy();
        patiently(|| Turn::new(self, sandbox, view, round, burnt).play())
    }

    /// Keeps the memory of a call whose turn stood.
    pub fn remember(&mut self, call: Call, view: &Observation) {
        self.memory.keep(call.outputs, &view.ids);
    }

    /// An observation with the seat's memory, as [`Seat::recall`] reads it.
    pub fn save(&self, view: &Observation) -> Result<String, String> {
        let (mut saved, limit) = (view.json.clone(), self.limits.ram as usize);
        for (key, value) in self.memory.recall(&self.agent.manifest, &view.ids, limit)? {
            let json = value.to_json(usize::MAX).map_err(|why| format!("`{key}`: {why}"))?;
            add_field(&mut saved, key, &json);
        }
        Ok(saved)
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
