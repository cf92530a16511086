//! `agon build`.

use crate::{Output, Status};
use agon_kit::build::{self, Language, Options};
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
    /// The folder that holds agent.yaml and the sources
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// rust, python, javascript, c or cpp [default: what the files show]
    #[arg(long)]
    lang: Option<Language>,
    /// Build even if the component is up to date
    #[arg(long)]
    force: bool,
}

pub fn run(Arguments { dir, lang, force }: Arguments, out: &mut Output) -> Result<Status> {
    let folder = printable(&dir.to_string_lossy());
    let announce = |wait: &str| _ = writeln!(std::io::stderr(), "building {folder}; {wait}");
    let built = build::agent(&dir, Options { language: lang, force }, &announce)?;
    let component = printable(&built.component);
    if out.json {
        out.value(&built)?;
    } else if built.written {
        writeln!(out, "built {component}: {}", HumanBytes(built.size as u64))?;
    } else {
        writeln!(out, "{component} is up to date; --force builds it again")?;
    }
    Ok(Status::Done)
}
