//! A turn in two halves, for a trainer that takes the component's place between them.

use super::turn::Turn;
use super::{Call, Seat};
use crate::sandbox::Value;
use crate::{Fault, Result, Sandbox};
use agon_games::Observation;

/// What the component would be given.
#[derive(Debug)]
pub struct Prompt {
    pub inputs: Vec<(String, Value)>,
    pub(super) fuel: u64,
    /// The turn as the jq engine takes it, which need not be packed twice.
    pub(super) packed: Vec<u8>,
}

/// What the trainer gives in its place.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// A tensor may be JSON, as a command writes it.
    pub outputs: Vec<(String, Value)>,
    /// JSON, in place of the orders adapter's. No output is then required.
    pub orders: Option<String>,
}

impl Seat {
    /// Runs the input adapters. It changes nothing.
    pub fn prompt(
        &self,
        sandbox: &Sandbox,
        view: &Observation,
        round: u32,
    ) -> Result<Result<Prompt, Fault>> {
        let mut packed = Vec::new();
        let call =
            super::patiently(|| Turn::new(self, sandbox, view, round, 0).first_half(&mut packed))?;
        Ok(call.answer.map(|answer| Prompt { inputs: call.inputs, fuel: answer.fuel, packed }))
    }

    /// Checks the outputs as a component's are checked, and runs the orders adapter. It changes
    /// nothing: see [`Seat::remember`].
    pub fn respond(
        &self,
        sandbox: &Sandbox,
        view: &Observation,
        round: u32,
        prompt: &Prompt,
        response: &Response,
    ) -> Result<Call> {
        super::patiently(|| Turn::new(self, sandbox, view, round, 0).second_half(prompt, response))
    }
}
