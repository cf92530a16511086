//! `agon report`.

use crate::options::Hiding;
use crate::{Output, Status, progress, table};
use agon_research::{By, Game, Record, TABLES};
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use std::io::Write;
use std::path::PathBuf;

/// Games are read this many at a time, so memory does not grow with their number.
const BATCH: usize = 64;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon report game.replay")]
pub struct Arguments {
    /// Replays of Land Wars
    #[arg(required = true, value_name = "REPLAY")]
    replays: Vec<PathBuf>,
    /// Key one replay by model, as several always are, in place of by seat
    #[arg(long)]
    by_model: bool,
    /// Show only this table [default: all, or `declared` with --csv]
    #[arg(long, value_parser = TABLES)]
    table: Option<String>,
    /// Print a table as CSV
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    hiding: Hiding,
}

pub fn run(
    Arguments { replays, by_model, table, csv, hiding }: Arguments,
    out: &mut Output,
) -> Result<Status> {
    if out.json && csv {
        bail!("--json and --csv cannot both be printed; choose one");
    }
    let (filter, spinner) =
        (hiding.filter()?, progress::spinner(format!("reading {} replays", replays.len())));
    let mut record = Record::new(if by_model || replays.len() > 1 { By::Model } else { By::Seat });
    for batch in replays.chunks(BATCH) {
        let read = |path: &PathBuf| {
            Game::read(&Hiding::read(path, filter.as_ref())?)
                .with_context(|| path.display().to_string())
        };
        for game in Vec::from_par_iter(batch.par_iter().map(read)) {
            record.add(&game?);
        }
    }
    drop(spinner);
    if out.json {
        out.value(&record)?;
    } else if csv {
        record.table(table.as_deref().unwrap_or(TABLES[0])).write_csv(out)?;
        if record.left_out > 0 || record.provisional {
            eprintln!("{}", scope(&record));
        }
    } else {
        writeln!(out, "{}", scope(&record))?;
        for (name, heading) in TABLES.into_iter().zip(HEADINGS) {
            if table.as_deref().is_none_or(|only| only == name) {
                let shown = record.table(name);
                writeln!(
                    out,
                    "\n{heading}\n\n{}",
                    table::draw(&shown.columns, &shown.rows).trim_end()
                )?;
            }
        }
    }
    Ok(Status::Done)
}

const HEADINGS: [&str; 4] = [
    "Declared: mean assessments, and objectives that named the other. These are statements, not beliefs.",
    "Said: messages, by the tone that their sender declared.",
    "Done: attacks that a model ordered on the other's cells.",
    "Models",
];

fn scope(record: &Record) -> String {
    let Record { games, left_out, repeated, .. } = record;
    match record.by {
        By::Seat if record.provisional => {
            "This game failed the coverage gate. Its record is provisional.".to_owned()
        }
        By::Seat => "This game passed the coverage gate.".to_owned(),
        By::Model => {
            let repeats = if *repeated > 0 {
                format!(" Given twice and counted once: {repeated}.")
            } else {
                String::new()
            };
            format!("Games: {games}. Left out for failing the coverage gate: {left_out}.{repeats}")
        }
    }
}
