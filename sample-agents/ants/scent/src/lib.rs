//! Tensors in, tensors out, like a small recurrent network. Its manifest does all the translating.
//!
//! Food, enemy hills and unwatched land give off a scent, which spreads over land from turn to
//! turn in `memory`. The policy at each cell is the scent one step away in each direction.

use agon_agent::ants::{Order, Size};
use agon_agent::{Ports, Result};

/// How much of a neighbour's scent reaches a cell.
const FADE: f32 = 0.8;

fn step(inputs: Ports) -> Result<Ports> {
    let (shape, board) = inputs.tensor::<i8>("board")?;
    let (_, mut scent) = inputs.tensor::<f32>("scent")?;
    let (&[1, 7, rows, cols], true) = (shape, board.len() == 7 * scent.len()) else {
        return Err("`board` must be [1, 7, H, W] and `scent` [1, 1, H, W]".to_owned());
    };
    let size = Size { rows: rows as usize, cols: cols as usize };
    let [mine, foes, food, own_hills, enemy_hills, water, vis] =
        std::array::from_fn(|plane| &board[plane * size.area()..][..size.area()]);

    // What each order leads to: the plane, moved one cell the other way.
    let toward = |plane: &[f32], order: Order| {
        let mut moved = plane.to_vec();
        match order {
            Order::North => moved.rotate_right(size.cols),
            Order::South => moved.rotate_left(size.cols),
            Order::East => moved.chunks_mut(size.cols).for_each(|row| row.rotate_left(1)),
            Order::West => moved.chunks_mut(size.cols).for_each(|row| row.rotate_right(1)),
            Order::Stay => {}
        }
        moved
    };
    let source = |at: usize| {
        f32::from(food[at]) + 4.0 * f32::from(enemy_hills[at]) + 0.02 * f32::from(1 - vis[at])
    };
    let sources: Vec<_> = (0..size.area()).map(source).collect();
    // An ant soaks up the scent, so the next one looks elsewhere.
    let open: Vec<_> = (0..size.area())
        .map(|at| f32::from(1 - (water[at] | mine[at] | foes[at] | own_hills[at])))
        .collect();
    for _ in 0..4 {
        let [north, east, south, west] = Order::MOVES.map(|order| toward(&scent, order));
        let strongest = |a: f32, b: f32| if a > b { a } else { b };
        for at in 0..size.area() {
            let arriving =
                strongest(strongest(north[at], east[at]), strongest(south[at], west[at]));
            scent[at] = open[at] * strongest(sources[at], FADE * arriving);
        }
    }

    let policy = Order::ALL.map(|order| toward(&scent, order)).concat();
    let outputs = Ports::default().with_tensor("policy", &[1, 5, size.rows, size.cols], &policy);
    Ok(outputs.with_tensor("memory", &[1, 1, size.rows, size.cols], &scent))
}

agon_agent::agent!(step);
