//! A course's roll, from CSV.

use crate::owners::{find, key};
use crate::{Grant, League, Result};
use agon_runtime::manifest::is_name;
use agon_runtime::{Problem, files};
use std::collections::BTreeMap;
use std::path::Path;

const MAX_FILE: u64 = 16 << 20;
/// Above the headings.
const MAX_TITLE_ROWS: usize = 10;
const SUMS: [&str; 4] = ["total", "totals", "subtotal", "grand total"];
const USUAL_COLUMNS: [&str; 2] = ["owner", "name"];

impl League {
    /// Makes an owner and a token for each name that is new, all or none. `deliver` gets the tokens
    /// before they count, so that none is lost if it fails. Returns how many names were known.
    pub fn import_owners(
        &self,
        file: &Path,
        column: Option<&str>,
        deliver: impl FnOnce(&[Grant]) -> std::io::Result<()>,
    ) -> Result<usize> {
        let names = read(file, column)?;
        self.db.write(|db| {
            let mut grants = Vec::new();
            for name in &names {
                if find(db, name)?.is_none() {
                    grants.push(self.grant(db, self.owner_named(db, name)?, false)?);
                }
            }
            deliver(&grants)?;
            Ok(names.len() - grants.len())
        })
    }
}

fn read(file: &Path, column: Option<&str>) -> Result<Vec<String>, Problem> {
    let text = files::read_text(file, MAX_FILE)?;
    let wanted = column.map_or(USUAL_COLUMNS.to_vec(), |column| vec![column]);
    let rows = |delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        reader
            .from_reader(text.as_bytes())
            .into_records()
            .flatten()
            .filter(|row| row.iter().any(|cell| !cell.is_empty()))
    };
    let heading = |delimiter| {
        let mut rows = rows(delimiter);
        let locate = |row: csv::StringRecord| {
            let at = wanted
                .iter()
                .find_map(|wanted| row.iter().position(|cell| key(cell) == key(wanted)))?;
            Some((at, row.len()))
        };
        rows.by_ref().take(MAX_TITLE_ROWS + 1).find_map(locate).map(|(at, width)| (at, width, rows))
    };
    let Some((at, width, rows)) = b",;\t".iter().copied().find_map(heading) else {
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let cause =
            format!("its first row, `{first:.200}`, has no column `{}`", wanted.join("` or `"));
        return Err(Problem::new(
            file.display(),
            cause,
            "start with a row of headings, and name the owners' with --column",
        ));
    };
    let (mut names, mut lines) = (Vec::new(), BTreeMap::new());
    for row in rows {
        let (line, name) =
            (row.position().map_or(0, csv::Position::line), row.get(at).unwrap_or_default());
        let refuse = |cause: String, help| {
            Err(Problem::new(format!("{}:{line}", file.display()), cause, help))
        };
        if row.iter().skip(width).any(|cell| !cell.is_empty()) {
            return refuse(
                "this row has more cells than the headings".to_owned(),
                "put quotes around a name that holds a separator",
            );
        } else if row
            .iter()
            .find(|cell| !cell.is_empty())
            .is_some_and(|first| SUMS.contains(&key(first).trim_end_matches(':')))
        {
            return refuse(
                "this row looks like a total, not an owner".to_owned(),
                "remove it; `agon league token` makes an owner of any name",
            );
        } else if !is_name(name) {
            return refuse(
                format!("`{name:.80}` is no usable name"),
                "use 1 to 64 printable characters",
            );
        } else if let Some(earlier) = lines.insert(key(name), line) {
            return refuse(
                format!("`{name}` is on line {earlier} too"),
                "choose a column that differs for everyone, with --column",
            );
        }
        names.push(name.to_owned());
    }
    Ok(names)
}
