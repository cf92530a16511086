//! Reads the whole observation and does little with it: an ant walks at food in a straight line, or
//! else drifts. It keeps no memory and draws no randomness, so it plays the same natively.

use agon_agent::ants::{Cell, Observation, Order};
use agon_agent::{Ports, Result};

pub fn step(inputs: Ports) -> Result<Ports> {
    let seen: Observation = inputs.json("observation")?;
    let size = seen.size;
    let mut blocked = seen.water.expand(size);
    let hills = seen.hills.iter().map(|hill| hill.cell());
    hills.chain(seen.food.iter().copied()).for_each(|at| blocked[size.index(at)] = true);
    let mut lures = vec![None; size.area()];
    for &food in &seen.food {
        for away in 0..4 {
            let line = (0..8).scan(food, |at, _| {
                *at = size.step(*at, Order::MOVES[away]);
                Some(size.index(*at))
            });
            line.take_while(|&index| !blocked[index])
                .for_each(|index| lures[index] = Some(away as u8 ^ 2));
        }
    }
    let mood = (seen.vis.rle.len() / 16 + seen.mine.len()) as u32;
    seen.mine.iter().for_each(|&at| blocked[size.index(at)] = true);

    let order = |(&ant, &id): (&Cell, &u32)| {
        let whim = (id.wrapping_add(mood << 8).wrapping_mul(0x9e37_79b9) >> 30) as u8;
        let heading = usize::from(lures[size.index(ant)].unwrap_or(whim));
        let mut moves = (heading..heading + 4).map(|turn| Order::MOVES[turn % 4]);
        let free = moves.find(|&order| !blocked[size.index(size.step(ant, order))]);
        let order = free.unwrap_or(Order::Stay);
        blocked[size.index(size.step(ant, order))] = true;
        order
    };
    Ports::default()
        .with_json("orders", &Vec::from_iter(seen.mine.iter().zip(&seen.ids).map(order)))
}

agon_agent::agent!(step);
