//! Reads the whole observation and does little with it: each ant steps toward food that is close,
//! or else drifts. It keeps no memory and draws no randomness, so it plays the same natively.

use agon_agent::ants::{Cell, Observation, Order};
use agon_agent::{Ports, Result};

pub fn step(inputs: Ports) -> Result<Ports> {
    let seen: Observation = inputs.json("observation")?;
    let size = seen.size;
    let mut blocked = seen.water.expand(size);
    let hills = seen.hills.iter().map(|hill| hill.cell());
    hills
        .chain(seen.mine.iter().chain(&seen.food).copied())
        .for_each(|at| blocked[size.index(at)] = true);
    let mood = (seen.vis.rle.len() / 16 + seen.mine.len()) as u32;

    let order = |(&ant, &id): (&Cell, &u32)| {
        let foe = seen.foes.iter().map(|foe| foe.cell()).find(|&at| size.distance2(ant, at) <= 17);
        let food = seen.food.iter().copied().find(|&at| size.distance2(ant, at) <= 50);
        let mut moves = Order::MOVES;
        moves.rotate_left((id.wrapping_add(mood << 8).wrapping_mul(0x9e37_79b9) >> 30) as usize);
        let cost = |&order: &Order| match (foe, food) {
            (Some(foe), _) => usize::MAX - size.distance2(size.step(ant, order), foe),
            (_, Some(food)) => size.distance2(size.step(ant, order), food),
            _ => 0,
        };
        let free = moves.into_iter().filter(|&order| !blocked[size.index(size.step(ant, order))]);
        let order = free.min_by_key(cost).unwrap_or(Order::Stay);
        blocked[size.index(size.step(ant, order))] = true;
        order
    };
    Ports::default()
        .with_json("orders", &Vec::from_iter(seen.mine.iter().zip(&seen.ids).map(order)))
}

agon_agent::agent!(step);
