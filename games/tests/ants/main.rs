//! The rules of Ants, checked against the 2011 engine's games and against a plain engine.

mod fog;
mod maps;
mod plain;
mod recorded;
mod rules;
mod supply;

use agon_games::Seed;
use agon_games::ants::Size;
use agon_games::ants::map::{Blueprint, Map};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2011), failure_persistence: None, ..Config::default() }
}

/// A board small enough that seats soon meet. Its width varies around a 64-bit word's.
fn crowded_map(players: usize, seed: u64) -> Map {
    let size = Size {
        rows: players * (20 / players + 2),
        cols: players * ([24, 62, 64, 70, 130][seed as usize % 5] / players + 3),
    };
    let blueprint = Blueprint {
        rows: Some(size.rows),
        cols: Some(size.cols),
        ..Blueprint::for_players(players)
    };
    blueprint.generate(Seed::from(seed)).unwrap()
}

/// A text map of open land with these symbols on it.
fn text_map(rows: usize, cols: usize, players: usize, symbols: &[(usize, usize, char)]) -> String {
    let mut grid = vec![vec!['.'; cols]; rows];
    symbols.iter().for_each(|&(row, col, symbol)| grid[row][col] = symbol);
    let rows_text: String =
        grid.iter().map(|row| format!("m {}\n", String::from_iter(row))).collect();
    format!("rows {rows}\ncols {cols}\nplayers {players}\n{rows_text}")
}
