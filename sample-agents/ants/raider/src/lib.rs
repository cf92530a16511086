//! A forager that stays out of fights that it would lose, guards its hills and razes others.

mod combat;

use agon_agent::ants::Cell;
use agon_agent::{Ports, Result};
use agon_colony::Colony;

/// A foe within this squared distance of an own hill is met.
const GUARDED: usize = 150;
/// Below this many ants, growing matters more than raiding.
const RAIDING_PARTY: usize = 10;

fn step(inputs: Ports) -> Result<Ports> {
    let mut colony = Colony::read(&inputs)?;
    let (size, ants) = (colony.size, colony.seen.mine.len());
    let (homes, targets) = colony.chart.hills();
    let within = |hills: &[Cell], at: Cell, range2: usize| {
        hills.iter().any(|&hill| size.distance2(hill, at) <= range2)
    };

    // An even trade is worth it to save a hill, or for a large colony to take one.
    combat::shun_losing_cells(&mut colony, |at| {
        within(&homes, at, GUARDED) || ants >= 3 * RAIDING_PARTY && within(&targets, at, GUARDED)
    });

    for &hill in &targets {
        colony.summon(hill, 12, 4);
    }
    let intruders: Vec<_> = colony
        .seen
        .foes
        .iter()
        .map(|foe| foe.cell())
        .filter(|&at| within(&homes, at, GUARDED))
        .collect();
    for intruder in intruders {
        colony.summon(intruder, 20, 2);
    }
    colony.gather();

    if ants >= RAIDING_PARTY && !targets.is_empty() {
        let raiders =
            colony.idle().into_iter().filter(|&ant| colony.seen.ids[ant] % 3 != 0).collect();
        let to_hills = colony.paths.field(targets);
        colony.march(raiders, &to_hills);
    }
    colony.scout(colony.idle());
    colony.finish()
}

agon_agent::agent!(step);
