//! The text maps of the 2011 contest.

use super::{Hill, Map, PLAYERS, SIDE, check_range, problem};
use crate::GameError;
use crate::ants::grid::{Bits, Cell, Grid, Size};

/// A line that is not blank or a comment.
struct Line<'a> {
    number: usize,
    keyword: &'a str,
    value: &'a str,
}

impl Line<'_> {
    fn error(&self, problem: String) -> GameError {
        GameError::Map { line: Some(self.number), problem }
    }
}

fn lines<'a>(source: &'a str, keyword: &'a str) -> impl Iterator<Item = Line<'a>> {
    let split = |(number, line): (usize, &'a str)| {
        let line = line.trim();
        let (keyword, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Line { number, keyword, value: value.trim_start() }
    };
    (1..)
        .zip(source.lines().flat_map(|line| line.split('\r')))
        .map(split)
        .filter(move |line| line.keyword.eq_ignore_ascii_case(keyword))
}

fn header(
    source: &str,
    keyword: &str,
    range: std::ops::RangeInclusive<usize>,
) -> Result<usize, GameError> {
    let mut found = lines(source, keyword);
    let line = found.next().ok_or_else(|| {
        problem(format!(
            "there is no `{keyword}` line; a map has `rows N`, `cols N`, `players N` and an `m` line for each row"
        ))
    })?;
    if let Some(again) = found.find(|again| again.value != line.value) {
        return Err(
            again.error(format!("`{keyword}` is already set on line {}; keep one", line.number))
        );
    }
    let value = line
        .value
        .parse()
        .map_err(|_| format!("`{keyword}` needs a whole number, not \"{:.20}\"", line.value));
    value.and_then(|value| check_range(keyword, value, range)).map_err(|why| line.error(why))
}

pub fn parse(source: &str) -> Result<Map, GameError> {
    let size = Size { rows: header(source, "rows", SIDE)?, cols: header(source, "cols", SIDE)? };
    let players = header(source, "players", PLAYERS)?;
    for line in lines(source, "score").chain(lines(source, "hive")) {
        let numbers: Result<Vec<i64>, _> = line.value.split_whitespace().map(str::parse).collect();
        if numbers.ok().is_none_or(|numbers| numbers.len() != players) {
            return Err(line.error(format!(
                "`{}` needs one number for each of the {players} players; it has no effect, so the line can go",
                line.keyword
            )));
        }
    }

    let mut map =
        Map { size, players, water: Bits::new(size), hills: Vec::new(), food: None, shift: None };
    let mut rows = 0;
    for line in lines(source, "m") {
        read_row(&mut map, rows, line.value).map_err(|why| line.error(why))?;
        rows += 1;
    }
    if rows != size.rows {
        return Err(problem(format!(
            "there are {rows} `m` lines, but `rows` is {}; add the missing rows or correct `rows`",
            size.rows
        )));
    }
    Ok(map)
}

fn read_row(map: &mut Map, row: usize, symbols: &str) -> Result<(), String> {
    let Size { rows, cols } = map.size;
    let width = symbols.chars().count();
    if row >= rows {
        return Err(format!(
            "this is one `m` line more than `rows`, which is {rows}; remove it or correct `rows`"
        ));
    } else if width != cols {
        return Err(format!("this row has {width} cells, but `cols` is {cols}; make them agree"));
    }
    for (col, symbol) in symbols.chars().enumerate() {
        let at = Cell { row: row as u8, col: col as u8 };
        let (first, is_hill) = match symbol {
            '.' | '*' => continue,
            '%' => {
                map.water.insert(at);
                continue;
            }
            '0'..='9' => ('0', true),
            'A'..='J' => ('A', true),
            'a'..='j' => ('a', false),
            _ => {
                return Err(format!(
                    "{symbol:?} at {at} is no map symbol; use . % * 0-9 a-j or A-J"
                ));
            }
        };
        let owner = symbol as usize - first as usize;
        if owner >= map.players {
            return Err(format!(
                "{symbol:?} at {at} belongs to player {owner}, but `players` is {} and they count from 0",
                map.players
            ));
        } else if is_hill {
            map.hills.push(Hill { at, owner });
        }
    }
    Ok(())
}

impl Map {
    /// The board as a text map. Listed food is drawn, though a text map's food is never played.
    pub fn to_text(&self) -> String {
        let mut symbols = Grid::new(self.size, b'.');
        self.water.each_within(&self.water, |at| symbols[at] = b'%');
        self.food.iter().flatten().for_each(|&at| symbols[at] = b'*');
        self.hills.iter().for_each(|hill| symbols[hill.at] = b'0' + hill.owner as u8);
        let Size { rows, cols } = self.size;
        let mut text = format!("rows {rows}\ncols {cols}\nplayers {}", self.players);
        self.size.cells().for_each(|at| {
            if at.col == 0 {
                text.push_str("\nm ");
            }
            text.push(char::from(symbols[at]));
        });
        text + "\n"
    }
}
