//! Rides towards the most room.
//!
//! To do better: count only the cells that it reaches before any foe does.

use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;

type Cell = [i32; 2];

const MOVES: [(&str, Cell); 4] = [("N", [-1, 0]), ("E", [0, 1]), ("S", [1, 0]), ("W", [0, -1])];

/// The inputs that agent.yaml names.
#[derive(Deserialize)]
pub struct Inputs {
    observation: Observation,
}

#[derive(Deserialize)]
struct Observation {
    size: Cell,
    you: Cell,
    walls: BTreeSet<Cell>,
}

/// How many free cells can be reached from `start`.
fn room(seen: &Observation, start: Cell) -> usize {
    let (mut reached, mut next) = (BTreeSet::new(), vec![start]);
    while let Some(cell @ [row, col]) = next.pop() {
        let is_inside = (0..seen.size[0]).contains(&row) && (0..seen.size[1]).contains(&col);
        if is_inside && !seen.walls.contains(&cell) && reached.insert(cell) {
            next.extend(MOVES.map(|(_, [down, right])| [row + down, col + right]));
        }
    }
    reached.len()
}

pub fn play(Inputs { observation: seen }: Inputs) -> Value {
    let [row, col] = seen.you;
    let worth = |(_, [down, right]): &(&str, Cell)| (room(&seen, [row + down, col + right]), fastrand::u8(..));
    let (best, _) = MOVES.into_iter().max_by_key(worth).expect("there are moves");
    json!({"orders": best})
}
