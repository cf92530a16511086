//! Boards as text.

use agon_games::ants::State;
use agon_games::ants::map::Map;
use agon_games::land_wars::{RADIUS, Shown};
use console::style;

/// One colour for each seat, from the terminal's 256.
const SEAT_COLOURS: [u8; 10] = [203, 83, 213, 51, 208, 141, 231, 190, 173, 247];
const WATER_COLOUR: u8 = 25;
const FOOD_COLOUR: u8 = 220;

/// The map, or a position on it, with a legend. In colour if stdout is a terminal.
pub fn draw(map: &Map, state: Option<&State>) -> String {
    let mut cells = vec![vec![style('.').dim(); map.size.cols]; map.size.rows];
    let mut put = |row: u8, col: u8, symbol: u8, colour: u8| {
        cells[usize::from(row)][usize::from(col)] = style(char::from(symbol)).color256(colour)
    };
    map.water.cells().into_iter().for_each(|at| put(at.row, at.col, b'%', WATER_COLOUR));
    let food = state.map_or(map.food.as_ref(), |state| Some(&state.food));
    food.into_iter().flatten().for_each(|at| put(at.row, at.col, b'*', FOOD_COLOUR));
    let opening =
        Vec::from_iter(map.hills.iter().map(|hill| (hill.at.row, hill.at.col, hill.owner)));
    let (ants, hills) = state.map_or((&[][..], &opening), |state| (&state.ants[..], &state.hills));
    for (pieces, first) in [(ants, b'a'), (&hills[..], b'0')] {
        pieces
            .iter()
            .for_each(|&(row, col, seat)| put(row, col, first + seat as u8, SEAT_COLOURS[seat]));
    }
    let rows: String = cells
        .iter()
        .flat_map(|row| row.iter().map(ToString::to_string).chain(["\n".to_owned()]))
        .collect();
    rows + "% water   * food   0-9 hills, by seat"
        + if state.is_some() { "   a-j ants, by seat\n" } else { "\n" }
}

/// A Land Wars position.
#[derive(serde::Deserialize)]
pub struct Hexes {
    board: Vec<Shown>,
}

pub fn draw_hexes(Hexes { board }: &Hexes) -> String {
    let mut rows = Vec::from_iter((-RADIUS..=RADIUS).map(|r| "  ".repeat(r.unsigned_abs().into())));
    for Shown { cell, owner, troops, resource } in board {
        let ([_, r], first) =
            (<[i8; 2]>::from(*cell), if *resource == Some(true) { b'A' } else { b'a' });
        let text = style(format!(
            "{}{troops:<3}",
            owner.map_or('.', |seat| char::from(first + seat as u8))
        ));
        let text = owner.map_or(text.clone(), |seat| text.color256(SEAT_COLOURS[seat]));
        rows[(r + RADIUS) as usize] += &text.to_string();
    }
    rows.join("\n") + "\na-f cells and their troops, by seat   A-F resource cells\n"
}
