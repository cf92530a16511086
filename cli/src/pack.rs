//! `agon pack`.

use crate::options::{ClassChoice, Limits};
use crate::venue::Venue;
use crate::{Output, Status, check};
use agon_kit::Packed;
use agon_runtime::{files, printable};
use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon pack bot --out bot.agon")]
pub struct Arguments {
    agent: PathBuf,
    /// Write the bundle here, usually as NAME.agon
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    class: ClassChoice,
    #[command(flatten)]
    venue: Venue,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let (Arguments { agent, venue, .. }, classes) = (&arguments, arguments.class.candidates()?);
    let usual = Limits::default().terms()?;
    let packed = venue.try_with(agent, &usual, |sandbox, conditions| {
        agon_kit::pack(sandbox, agent, classes, conditions)
    })?;
    files::write(&arguments.out, &packed.bundle[..])?;
    if out.json {
        out.value(&packed.summary())?;
    } else {
        print(&packed, out)?;
    }
    Ok(Status::Done)
}

fn print(packed: &Packed, out: &mut Output) -> Result<()> {
    let summary = packed.summary();
    writeln!(out, "{}: {}", printable(summary.name), HumanBytes(summary.size))?;
    if let Some(ops) = summary.engine_ops.filter(|ops| !ops.is_empty()) {
        let ops = printable(&Vec::from_iter(ops.iter().cloned()).join(", "));
        writeln!(out, "the general engine is included, for: {ops}")?;
    }
    for misfit in &summary.misfits {
        writeln!(out, "{}", printable(&format!("not {}: {}", misfit.class, misfit.cause)))?;
    }
    packed.reports.last().map(|report| check::findings(report, out)).transpose()?;
    match summary.class.zip(summary.worst_case_fuel) {
        Some((class, fuel)) => writeln!(
            out,
            "fits {}, with at most {} fuel in a trial turn",
            printable(class),
            HumanCount(fuel)
        )?,
        None if summary.class.is_none() => {
            writeln!(out, "it is packed, but a league would refuse it")?
        }
        None => writeln!(out, "fits {}", printable(summary.class.unwrap_or_default()))?,
    }
    Ok(())
}
