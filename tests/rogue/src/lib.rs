//! A `step` agent for tests. It does the input `act`, and returns what it found as `found`, beside
//! all its inputs. So a manifest's adapters decide what it answers.

#![cfg(target_arch = "wasm32")]

mod acts;

use agon_agent::{Dtype, Ports, Result, Tensor, Value};

fn step(inputs: Ports) -> Result<Ports> {
    let act: String = inputs.json("act").unwrap_or_default();
    let only = |name: &str, value| Ok(Ports::default().with(name, value));
    match act.as_str() {
        "refuse" => Err("not today".to_owned()),
        "huge_answer" => only("orders", Value::Json(" ".repeat(40 << 20))),
        "not_json" => only("orders", Value::Json("[\"N\"".to_owned())),
        "deep_json" => only("orders", Value::Json("[".repeat(100_000) + &"]".repeat(100_000))),
        "short_tensor" => only(
            "policy",
            Value::Tensor(Tensor { dtype: Dtype::Float32, shape: vec![2, 5], data: vec![0; 39] }),
        ),
        "twice" => inputs.with_json("orders", &["N"]),
        _ => inputs.with_json("found", &acts::perform(&act)),
    }
}

agon_agent::agent!(step);
