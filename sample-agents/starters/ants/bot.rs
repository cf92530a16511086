//! Sends the nearest ant to each enemy hill and food. The others walk straight on, to explore.
//!
//! To do better: avoid `foes`, remember enemy hills, and head for what has not been seen.

use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet, VecDeque};
use std::iter::repeat_n;
use std::time::{Duration, Instant};

/// Row, column.
type Cell = (usize, usize);

/// A heading is an index into this.
const LETTERS: [char; 4] = ['N', 'E', 'S', 'W'];
/// The most steps that an ant walks to a target.
const REACH: u32 = 12;

/// As agent.yaml names them.
#[derive(Deserialize)]
pub struct Inputs {
    observation: Observation,
    turn_ms: u64,
}

#[derive(Serialize)]
pub struct Outputs {
    orders: Vec<char>,
    ant_memory: Vec<usize>,
}

#[derive(Deserialize)]
struct Observation {
    size: (usize, usize),
    mine: Vec<Cell>,
    food: Vec<Cell>,
    /// Row, column, owner; 0 is this seat. `foes` has the same form.
    hills: Vec<(usize, usize, u8)>,
    water: Runs,
    /// Absent on the first turn.
    #[serde(default)]
    ant_memory: Vec<Option<usize>>,
}

#[derive(Deserialize)]
struct Runs {
    /// Value, count, value, count...
    rle: Vec<usize>,
}

struct Board {
    rows: usize,
    cols: usize,
    water: Vec<bool>,
}

impl Board {
    fn new(seen: &Observation) -> Board {
        let runs = seen.water.rle.chunks(2);
        let water = runs.flat_map(|run| repeat_n(run[0] == 1, run[1])).collect();
        Board { rows: seen.size.0, cols: seen.size.1, water }
    }

    fn step(&self, (row, col): Cell, heading: usize) -> Cell {
        let (down, right) = [(self.rows - 1, 0), (0, 1), (1, 0), (0, self.cols - 1)][heading];
        ((row + down) % self.rows, (col + right) % self.cols)
    }

    fn is_land(&self, (row, col): Cell) -> bool {
        !self.water[row * self.cols + col]
    }

    /// The idle ant with the shortest walk to the target, and its first heading.
    fn nearest(&self, target: Cell, idle: &HashSet<Cell>) -> Option<(Cell, usize)> {
        let (mut queue, mut reached) = (VecDeque::from([(target, 0)]), HashSet::from([target]));
        while let Some((cell, steps)) = queue.pop_front() {
            for heading in 0..4 {
                let near = self.step(cell, heading);
                if idle.contains(&near) {
                    return Some((near, (heading + 2) % 4));
                }
                if steps + 1 < REACH && self.is_land(near) && reached.insert(near) {
                    queue.push_back((near, steps + 1));
                }
            }
        }
        None
    }
}

pub fn play(Inputs { observation: seen, turn_ms }: Inputs) -> Outputs {
    let deadline = Instant::now() + Duration::from_millis(turn_ms / 4);
    let board = Board::new(&seen);
    let hills = seen.hills.iter().filter(|hill| hill.2 != 0).map(|hill| (hill.0, hill.1));

    let mut idle: HashSet<Cell> = seen.mine.iter().copied().collect();
    let mut errands = HashMap::new();
    for target in hills.chain(seen.food.iter().copied()) {
        if Instant::now() > deadline {
            break;
        }
        if let Some((ant, heading)) = board.nearest(target, &idle) {
            idle.remove(&ant);
            errands.insert(ant, heading);
        }
    }
    eprintln!("{} of {} ants explore", idle.len(), seen.mine.len()); // goes to the log

    // Two ants on one cell both die, and food blocks a step.
    let mut taken: HashSet<Cell> = seen.mine.iter().chain(&seen.food).copied().collect();
    let mut outputs = Outputs { orders: Vec::new(), ant_memory: Vec::new() };
    for (i, &ant) in seen.mine.iter().enumerate() {
        let kept = seen.ant_memory.get(i).copied().flatten().filter(|_| fastrand::u8(..20) > 0);
        let first = errands.get(&ant).copied().or(kept).unwrap_or_else(|| fastrand::usize(..4));
        let side = if fastrand::bool() { 1 } else { 3 };
        let mut choices = [0, side, 4 - side, 2].into_iter().map(|turn| (first + turn) % 4);
        let heading = choices.find(|&heading| {
            let to = board.step(ant, heading);
            board.is_land(to) && !taken.contains(&to)
        });
        if let Some(heading) = heading {
            taken.remove(&ant);
            taken.insert(board.step(ant, heading));
        }
        outputs.orders.push(heading.map_or('-', |heading| LETTERS[heading]));
        outputs.ant_memory.push(heading.unwrap_or(first));
    }
    outputs
}
