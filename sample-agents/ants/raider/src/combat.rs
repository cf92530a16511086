//! Which cells an ant can stand on next turn and live.
//!
//! An ant dies unless it has fewer foes than each of its foes has. Both counts are estimated from
//! everything that could be in range after one move.

use agon_agent::ants::{Cell, Order, Size};
use agon_colony::Colony;

/// The cells that an ant could attack after one move.
fn reach(size: Size, ant: Cell) -> impl Iterator<Item = Cell> {
    let offsets = (-3..=3).flat_map(|rows| (-3..=3).map(move |cols| (rows, cols)));
    offsets
        .filter(|(rows, cols)| rows * rows + cols * cols <= 10)
        .map(move |(rows, cols)| size.shift(ant, rows, cols))
}

/// How many of these ants could attack each cell.
fn pressure(size: Size, ants: impl Iterator<Item = Cell>) -> Vec<u8> {
    let mut counts = vec![0; size.area()];
    ants.flat_map(|ant| reach(size, ant)).for_each(|at| counts[size.index(at)] += 1);
    counts
}

/// Shuns the cells where an ant would die, and those where it would trade unless `worth_a_trade`.
pub fn shun_losing_cells(colony: &mut Colony, worth_a_trade: impl Fn(Cell) -> bool) {
    let size = colony.size;
    let foes: Vec<_> = colony.seen.foes.iter().map(|foe| foe.cell()).collect();
    let theirs = pressure(size, foes.iter().copied());
    let options = |ant: Cell| Order::ALL.map(|order| size.step(ant, order));
    let threatened = |&ant: &Cell| options(ant).iter().any(|&at| theirs[size.index(at)] > 0);
    let front: Vec<_> = colony.seen.mine.iter().copied().filter(threatened).collect();
    let ours = pressure(size, front.iter().copied());

    for at in front.into_iter().flat_map(options) {
        let near =
            foes.iter().filter(|&&foe| size.distance2(foe, at) <= 10).flat_map(|&foe| options(foe));
        let attackers =
            near.filter(|&from| colony.paths.is_land(from) && size.distance2(from, at) <= 5);
        if let Some(best_placed) = attackers.map(|from| ours[size.index(from)]).min() {
            let load = theirs[size.index(at)];
            colony.shunned[size.index(at)] |=
                load > best_placed || load == best_placed && !worth_a_trade(at);
        }
    }
}
