//! Columns for a terminal.

use agon_runtime::printable;
use console::{Alignment, measure_text_width, pad_str};
use serde_json::Value;

/// Text goes to the left and figures to the right. Null is a dash, and `n` and `of` join as `n/of`.
pub fn draw(columns: &[&str], rows: &[Vec<Value>]) -> String {
    let mut lines = vec![String::new(); rows.len() + 1];
    for (index, &name) in columns.iter().enumerate() {
        let cell = |row: &Vec<Value>| match &row[index] {
            value if name == "n" => format!("{value}/{}", row[index + 1]),
            Value::Null => "-".to_owned(),
            Value::Bool(value) => if *value { "yes" } else { "no" }.to_owned(),
            Value::String(text) => printable(text),
            value if name.ends_with("_rate") => {
                format!("{:.1}%", 100.0 * value.as_f64().unwrap_or_default())
            }
            value if value.is_f64() => format!("{:.1}", value.as_f64().unwrap_or_default()),
            value => value.to_string(),
        };
        let heading = match name {
            "of" => continue,
            "from_name" | "to_name" => String::new(),
            "score_rate" => "score".to_owned(),
            "first_half" => "1-6".to_owned(),
            "second_half" => "7-12".to_owned(),
            _ => name.replace('_', " "),
        };
        let cells = Vec::from_iter([heading].into_iter().chain(rows.iter().map(cell)));
        let width = cells.iter().map(|cell| measure_text_width(cell)).max().unwrap_or(0);
        let side = if rows.iter().any(|row| row[index].is_string()) {
            Alignment::Left
        } else {
            Alignment::Right
        };
        for (line, cell) in lines.iter_mut().zip(&cells) {
            line.extend([&*pad_str(cell, width, side, None), "  "]);
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
