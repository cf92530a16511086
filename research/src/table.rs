//! The record as flat tables, for a terminal or a spreadsheet.

use crate::{By, Record};
use agon_games::land_wars::AXES;
use agon_runtime::Sheet;
use serde_json::{Value, json};
use std::io;

pub const TABLES: [&str; 4] = ["declared", "said", "done", "models"];

pub struct Table {
    pub columns: Vec<&'static str>,
    /// Null is an empty cell.
    pub rows: Vec<Vec<Value>>,
}

impl Record {
    /// One of [`TABLES`]. Its columns are named as in the JSON.
    pub fn table(&self, name: &str) -> Table {
        let declared =
            [&["first_half", "second_half", "qualified"], &AXES[..], &["pressure", "coordinate"]]
                .concat();
        let pair = |own: &[&'static str]| {
            let keys: &[_] = if self.by == By::Seat {
                &["from", "from_name", "to", "to_name"]
            } else {
                &["from", "to"]
            };
            [keys, &["n", "of"], own].concat()
        };
        let (key, columns) = match name {
            "declared" => ("pairs", pair(&declared)),
            "said" => (name, pair(&["friendly", "neutral", "hostile", "hidden"])),
            "done" => (name, pair(&["attacks", "troops", "captured"])),
            _ => {
                let keys: &[_] = if self.by == By::Seat {
                    &["seat", "name"]
                } else {
                    &["name", "games", "left_out"]
                };
                let rest = [
                    "mean_rank",
                    "slots",
                    "generated",
                    "repaired",
                    "fallback_rate",
                    "repair_rate",
                    "cut_short",
                    "tokens",
                ];
                ("models", [keys, &rest].concat())
            }
        };
        let cells = |row: &Value| {
            Vec::from_iter(
                columns
                    .iter()
                    .map(|&column| row.get(column).unwrap_or(&row["mean"][column]).clone()),
            )
        };
        let rows = json!(self)[key].as_array().into_iter().flatten().map(cells).collect();
        Table { columns, rows }
    }
}

impl Table {
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut sheet = Sheet::new(out, self.columns.iter().copied())?;
        self.rows.iter().try_for_each(|row| sheet.add(row))?;
        sheet.finish()
    }
}
