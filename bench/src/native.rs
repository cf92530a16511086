//! The yardstick for the sandbox: the same match, with its agents called in-process.

use agon_agent::{Ports, Value};
use agon_games::Observation;
use agon_runtime::{Answer, Match, Replay};
use anyhow::{Context, Error, Result};

pub type Step = fn(Ports) -> agon_agent::Result<Ports>;

/// An agent's orders, and its JSON memory if it has one.
pub fn think(step: Step, observation: &str) -> Result<(String, Option<String>)> {
    let inputs = Ports::default().with("observation", Value::Json(observation.to_owned()));
    let mut outputs =
        step(inputs).map_err(Error::msg)?.0.into_iter().filter_map(|port| match port.value {
            Value::Json(json) => Some(json),
            Value::Tensor(_) => None,
        });
    Ok((outputs.next().context("it gave no orders")?, outputs.next()))
}

/// `steps` are by seat, and `watch` sees each observation.
pub fn natively(mut referee: Match, steps: &[Step], mut watch: impl FnMut(&str)) -> Result<Replay> {
    let (mut view, mut memories) = (Observation::default(), vec![None::<String>; steps.len()]);
    while !referee.is_over() {
        for (seat, (&step, memory)) in steps.iter().zip(&mut memories).enumerate() {
            if referee.is_waiting_for(seat) {
                referee.observe(seat, &mut view)?;
                if let Some(memory) = memory {
                    view.json.pop();
                    view.json.extend([",\"memory\":", memory, "}"]);
                }
                watch(&view.json);
                let (orders, kept) = think(step, &view.json)?;
                referee.answer(seat, Ok(&Answer { orders, fuel: 0 }))?;
                *memory = kept;
            }
        }
        referee.advance()?;
    }
    Ok(referee.into_replay().expect("the match is over"))
}
