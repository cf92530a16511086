//! Joins bot.rs to Agon: the inputs come on stdin, and the outputs end stdout.

mod bot;

use std::hash::{BuildHasher, RandomState};
use std::io;

fn main() -> io::Result<()> {
    // Left alone, fastrand seeds itself from the clock, which starts at zero on every turn.
    fastrand::seed(RandomState::new().hash_one(0));
    let inputs = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    println!("{}", serde_json::to_string(&bot::play(inputs))?);
    Ok(())
}
