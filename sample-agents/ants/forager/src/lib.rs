//! Gathers and explores. It pays no heed to enemies.

use agon_agent::{Ports, Result};
use agon_colony::Colony;

fn step(inputs: Ports) -> Result<Ports> {
    let mut colony = Colony::read(&inputs)?;
    colony.gather();
    colony.scout(colony.idle());
    colony.finish()
}

agon_agent::agent!(step);
