//! Gives the same orders on every turn. They are legal at least in one opening.

use serde_json::{Value, json};

/// Takes the inputs that agent.yaml names, and gives its outputs.
pub fn play(inputs: Value) -> Value {
    eprintln!("it sees {:.200}", inputs["observation"].to_string()); // goes to the log
    let orders: Value = serde_json::from_str("ORDERS").expect("they are JSON");
    json!({"orders": orders})
}
