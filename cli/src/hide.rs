//! `agon hide`.

use crate::{Output, Status};
use agon_runtime::replay::Filter;
use agon_runtime::{Replay, files};
use anyhow::Result;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon hide game.replay --filter words.txt --out public.replay")]
pub struct Arguments {
    replay: PathBuf,
    /// A regular expression on each line
    #[arg(long, value_name = "FILE")]
    filter: PathBuf,
    /// Write the replay here, without the texts that match
    #[arg(long, value_name = "REPLAY")]
    out: PathBuf,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let (filter, mut replay) = (Filter::read(&arguments.filter)?, Replay::read(&arguments.replay)?);
    let hidden = replay.hide(&filter);
    files::write(&arguments.out, &replay.to_bytes()[..])?;
    if out.json {
        out.value(&serde_json::json!({"hidden": hidden}))?;
    } else {
        writeln!(out, "texts hidden: {hidden}")?;
    }
    Ok(Status::Done)
}
