//! Answers with five of its seven input planes as its policy.

use agon_agent::{Ports, Result, Value};

pub fn step(mut inputs: Ports) -> Result<Ports> {
    let Some(Value::Tensor(mut board)) = inputs.0.pop().map(|port| port.value) else {
        return Err("the last input must be a tensor".to_owned());
    };
    board.data.truncate(board.data.len() / 7 * 5);
    board.shape[1] = 5;
    Ok(Ports::default().with("policy", Value::Tensor(board)))
}

agon_agent::agent!(step);
