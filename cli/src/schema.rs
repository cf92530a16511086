//! `agon schema`.

use crate::{Output, Status};
use agon_runtime::Classes;
use agon_runtime::manifest::Manifest;
use anyhow::Result;
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = "agent")]
    file: Kind,
}

#[derive(Clone, clap::ValueEnum)]
enum Kind {
    /// An agent's manifest
    Agent,
    /// A file of classes
    Classes,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    // The newest draft that YAML editors all read.
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let schema = match arguments.file {
        Kind::Agent => generator.into_root_schema_for::<Manifest>(),
        Kind::Classes => generator.into_root_schema_for::<Classes>(),
    };
    writeln!(out, "{}", serde_json::to_string_pretty(&schema)?)?;
    Ok(Status::Done)
}
