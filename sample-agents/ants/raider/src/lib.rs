//! A forager that fights where it will win, guards its hills and razes others.

mod combat;

use agon_agent::ants::Cell;
use agon_agent::{Ports, Result};
use agon_colony::Colony;
use combat::Front;

/// Squared distances from a hill: where foes are met, and where an even trade is worth it.
const GUARDED: usize = 50;
const LAST_DITCH: usize = 20;
const SIEGE: usize = 50;
/// Below this many ants, growing matters more than raiding.
const RAIDING_PARTY: usize = 10;

fn step(inputs: Ports) -> Result<Ports> {
    let mut colony = Colony::read(&inputs)?;
    let (size, ants) = (colony.size, colony.seen.mine.len());
    let (homes, targets) = colony.chart.hills();
    let within = |hills: &[Cell], at: Cell, range2: usize| {
        hills.iter().any(|&hill| size.distance2(hill, at) <= range2)
    };

    let front = Front::survey(&colony);
    front.attack(&mut colony, |at| {
        within(&homes, at, LAST_DITCH) || ants >= 3 * RAIDING_PARTY && within(&targets, at, SIEGE)
    });
    front.avoid(&mut colony);
    colony.gather();

    for &hill in &targets {
        colony.summon(hill, 12, 4);
    }
    let foes = colony.seen.foes.iter().map(|foe| foe.cell());
    for intruder in Vec::from_iter(foes.filter(|&at| within(&homes, at, GUARDED))) {
        colony.summon(intruder, 20, 1);
    }
    if ants >= RAIDING_PARTY && !targets.is_empty() {
        let mut raiders = colony.idle();
        raiders.retain(|&ant| !colony.seen.ids[ant].is_multiple_of(3));
        let to_hills = colony.paths.field(targets);
        colony.march(raiders, &to_hills);
    }
    colony.scout(colony.idle());
    colony.finish()
}

agon_agent::agent!(step);
