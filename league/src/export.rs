//! A league's tables as CSV.

use crate::store::Sql;
use crate::{League, Refusal, Result, Viewer};
use agon_runtime::{Sheet, suggest};
use serde_json::{Value, json};
use std::io::{self, Write};

pub const EXPORTS: [&str; 3] = ["standings", "matches", "versions"];

const STANDINGS: &str = "rank entry name owner class version rating mean uncertainty games";
const MATCHES: &str = "match stage played map rounds end digest seat entry version name owner class rank score fuel generated fallbacks forfeited mean uncertainty";
const VERSIONS: &str = "id entry number owner state class bundle hash submitted";
const BATCH: usize = 500;

impl League {
    /// One of [`EXPORTS`], where `matches` has a row for each seat. Owners have their
    /// pseudonyms, if the league uses them, unless `real_names`. The inner error is the output's.
    pub fn export(&self, table: &str, real_names: bool, out: impl Write) -> Result<io::Result<()>> {
        let viewer = if real_names { Viewer::LOCAL } else { Viewer::MEMBER };
        let (columns, mut cursor) = match table {
            "standings" => (STANDINGS, Some(0)),
            "matches" => (MATCHES, Some(0)),
            "versions" => (VERSIONS, Some(0)),
            _ => {
                return Err(Refusal::Invalid.of(
                    table,
                    "there is no such table",
                    suggest(table, EXPORTS),
                ));
            }
        };
        let mut sheet = Sheet::new(out, columns.split(' '));
        while let (Some(from), Ok(open)) = (cursor, &mut sheet) {
            let rows;
            (rows, cursor) = self.batch(viewer, table, from)?;
            if let Err(error) = rows
                .iter()
                .try_for_each(|row| open.add(columns.split(' ').map(|column| &row[column])))
            {
                return Ok(Err(error));
            }
        }
        Ok(sheet.and_then(Sheet::finish))
    }

    /// Some rows, and where the next start.
    fn batch(&self, viewer: Viewer, table: &str, from: i64) -> Result<(Vec<Value>, Option<i64>)> {
        if table == "standings" {
            return Ok((
                self.standings(viewer, None)?.standings.iter().map(|row| json!(row)).collect(),
                None,
            ));
        } else if table == "versions" {
            return self.db.read(|db| {
                let ids = db.rows::<(i64,)>(
                    "SELECT id FROM versions WHERE id > ? ORDER BY id LIMIT ?",
                    (from, BATCH),
                )?;
                let rows = ids.iter().map(|&(id,)| Ok(json!(self.describe(db, viewer, id)?)));
                Ok((rows.collect::<Result<_>>()?, ids.last().map(|last| last.0)))
            });
        }
        let (matches, mut rows) = (self.matches_after(viewer, from, BATCH)?, Vec::new());
        for listed in &matches {
            for (number, seat) in listed.seats.iter().enumerate() {
                let mut row = json!(seat);
                let shared = json!({
                    "match": listed.id, "stage": listed.stage, "played": listed.played, "map": listed.map,
                    "rounds": listed.rounds, "end": listed.end, "digest": listed.digest,
                    "seat": number, "fallbacks": seat.standing.fallbacks.values().sum::<u32>(),
                });
                shared
                    .as_object()
                    .into_iter()
                    .flatten()
                    .for_each(|(key, value)| row[key] = value.clone());
                rows.push(row);
            }
        }
        Ok((rows, matches.last().map(|last| last.id)))
    }
}
