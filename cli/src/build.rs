//! `agon build`.

use crate::{Output, Status};
use agon_kit::build::{self, Built, Language, Options};
use agon_runtime::printable;
use anyhow::Result;
use indicatif::HumanBytes;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  agon build bot
  agon build --force")]
pub struct Arguments {
    /// The folder that holds the sources, with agent.yaml or game.wit
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// rust, python, javascript, c or cpp [default: what the files show]
    #[arg(long)]
    lang: Option<Language>,
    /// Build even if the component is up to date
    #[arg(long)]
    force: bool,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    built: &'a Built,
    /// A game's sample agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<&'a Built>,
}

pub fn run(Arguments { dir, lang, force }: Arguments, out: &mut Output) -> Result<Status> {
    let folder = printable(&dir.to_string_lossy());
    let announce = |wait: &str| _ = writeln!(std::io::stderr(), "building {folder}; {wait}");
    let all = build::folder(&dir, Options { language: lang, force }, &announce)?;
    if out.json {
        out.value(&Report { built: &all[0], agent: all.get(1) })?;
        return Ok(Status::Done);
    }
    for Built { component, size, written, .. } in &all {
        match written {
            true => writeln!(out, "built {}: {}", printable(component), HumanBytes(*size as u64))?,
            false => {
                writeln!(out, "{} is up to date; --force builds it again", printable(component))?
            }
        }
    }
    Ok(Status::Done)
}
