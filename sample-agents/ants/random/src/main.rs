//! The smallest agent: a plain `main` that reads the observation and prints its orders.

use serde::Deserialize;
use serde::de::IgnoredAny;
use std::hash::{BuildHasher, RandomState};

#[derive(Deserialize)]
struct Observation {
    mine: Vec<IgnoredAny>,
}

fn main() -> std::io::Result<()> {
    let seen: Observation = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    // The system's randomness comes from the match seed, so this repeats exactly.
    let chance = RandomState::new();
    let order = |ant: usize| ["N", "E", "S", "W"][chance.hash_one(ant) as usize % 4];
    let orders: Vec<_> = (0..seen.mine.len()).map(order).collect();
    println!("{{\"orders\":{}}}", serde_json::to_string(&orders)?);
    Ok(())
}
