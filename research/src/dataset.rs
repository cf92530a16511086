//! Many games as tidy files.

use crate::codebook::{LAYOUTS, codebook};
use agon_runtime::Sheet;
use serde_json::Value;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// One game's part.
pub struct Rows {
    pub(crate) game: i64,
    pub(crate) qualified: bool,
    pub(crate) replay: Vec<u8>,
    /// As [`LAYOUTS`] lists the tables and their columns.
    pub(crate) tables: [Vec<Vec<Value>>; LAYOUTS.len()],
}

pub struct DataSet {
    /// For games that failed the gate, and for those that passed.
    parts: [Part; 2],
}

struct Part {
    replays: PathBuf,
    tables: Vec<(Sheet<File>, BufWriter<File>)>,
}

impl DataSet {
    pub fn create(folder: &Path) -> io::Result<DataSet> {
        let part = |folder: PathBuf| {
            fs::create_dir_all(folder.join("replays"))?;
            let tables = LAYOUTS.iter().map(|layout| {
                let file = |kind| File::create(folder.join(layout.name).with_extension(kind));
                Ok((
                    Sheet::new(file("csv")?, layout.columns.iter().map(|column| column.0))?,
                    BufWriter::new(file("jsonl")?),
                ))
            });
            io::Result::Ok(Part {
                tables: tables.collect::<io::Result<_>>()?,
                replays: folder.join("replays"),
            })
        };
        let parts = [part(folder.join("provisional"))?, part(folder.to_owned())?];
        fs::write(folder.join("codebook.md"), codebook()).map(|()| DataSet { parts })
    }

    pub fn add(&mut self, rows: Rows) -> io::Result<()> {
        let part = &mut self.parts[usize::from(rows.qualified)];
        fs::write(part.replays.join(format!("game-{:04}.replay", rows.game)), rows.replay)?;
        for ((layout, (csv, lines)), rows) in LAYOUTS.iter().zip(&mut part.tables).zip(&rows.tables)
        {
            for row in rows {
                csv.add(row)?;
                let fields = layout.columns.iter().map(|column| column.0).zip(row);
                serde::Serializer::collect_map(
                    &mut serde_json::Serializer::new(&mut *lines),
                    fields,
                )?;
                lines.write_all(b"\n")?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.parts
            .into_iter()
            .flat_map(|part| part.tables)
            .try_for_each(|(csv, mut lines)| csv.finish().and_then(|()| lines.flush()))
    }
}
