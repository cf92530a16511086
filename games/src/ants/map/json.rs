//! JSON maps, as the Tiny-Brains ladder writes them.

use super::{Hill, Map, PLAYERS, check_range, check_size, problem};
use crate::GameError;
use crate::ants::grid::{Bits, Cell, Size};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct File {
    rows: usize,
    cols: usize,
    players: usize,
    symmetry: Option<Shift>,
    water: Vec<usize>,
    hills: Vec<(usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    food: Option<Vec<(usize, usize)>>,
}

#[derive(Serialize, Deserialize)]
struct Shift {
    dr: i32,
    dc: i32,
}

pub fn parse(source: &str) -> Result<Map, GameError> {
    let file = serde_json::from_str(source).map_err(|error| {
        problem(format!("{error}; a JSON map has `rows`, `cols`, `players`, `water` and `hills`"))
    })?;
    build(file).map_err(problem)
}

fn build(file: File) -> Result<Map, String> {
    let size = check_size(file.rows, file.cols)?;
    let players = check_range("players", file.players, PLAYERS)?;
    let Shift { dr, dc } = file
        .symmetry
        .unwrap_or(Shift { dr: (size.rows / players) as i32, dc: (size.cols / players) as i32 });
    let water = expand(size, &file.water)?;
    let mut taken = water.clone();
    let mut place = |list: &str, points: Vec<(usize, usize)>| -> Result<Vec<Cell>, String> {
        let place_one = |(index, (row, col))| {
            let at = size.get(row, col).filter(|&at| !taken.contains(at)).ok_or_else(|| {
                format!("{list}[{index}] is [{row}, {col}]; choose land on the board that holds no other hill or food")
            })?;
            taken.insert(at);
            Ok(at)
        };
        points.into_iter().enumerate().map(place_one).collect()
    };
    let hills = place("hills", file.hills)?.into_iter().zip((0..players).cycle());
    Ok(Map {
        size,
        players,
        water,
        hills: hills.map(|(at, owner)| Hill { at, owner }).collect(),
        food: file.food.map(|food| place("food", food)).transpose()?,
        shift: Some(size.wrap(dr, dc)),
    })
}

fn expand(size: Size, runs: &[usize]) -> Result<Bits, String> {
    let (pairs, odd) = runs.as_chunks();
    if !odd.is_empty() || pairs.iter().any(|&[value, _]| value > 1) {
        return Err("`water` must be pairs of a value, 0 or 1, and a count".to_owned());
    }
    let total = pairs.iter().fold(0, |total: usize, &[_, count]| total.saturating_add(count));
    if total != size.area() {
        return Err(format!(
            "the counts in `water` add up to {total}, but must cover all {} cells",
            size.area()
        ));
    }
    let values = pairs.iter().flat_map(|&[value, count]| std::iter::repeat_n(value, count));
    let wet = size.cells().zip(values).filter(|&(_, value)| value == 1);
    Ok(Bits::from_cells(size, wet.map(|(at, _)| at)))
}

pub fn write(map: &Map, shift: Cell) -> String {
    let point = |at: &Cell| (at.row.into(), at.col.into());
    let mut water = Vec::new();
    map.water.each_run(|wet, count| water.extend([usize::from(wet), count as usize]));
    let file = File {
        rows: map.size.rows,
        cols: map.size.cols,
        players: map.players,
        symmetry: Some(Shift { dr: shift.row.into(), dc: shift.col.into() }),
        water,
        hills: map.hills.iter().map(|hill| point(&hill.at)).collect(),
        food: map.food.as_ref().map(|food| food.iter().map(point).collect()),
    };
    serde_json::to_string(&file).expect("a map is plain data") + "\n"
}
