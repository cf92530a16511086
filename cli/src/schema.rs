//! `agon schema`.

use crate::{Output, Status};
use agon_games::Game;
use agon_games::land_wars::LandWars;
use agon_runtime::Classes;
use agon_runtime::llm::ModelFile;
use agon_runtime::manifest::Manifest;
use anyhow::Result;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon schema agent > agent.schema.json")]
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
    /// A league's league.yaml
    League,
    /// A file of language models
    Llms,
    /// What a Land Wars seat is shown
    LandWarsObservation,
    /// What it answers
    LandWarsSheet,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    // The newest draft that YAML editors all read.
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let schema = match arguments.file {
        Kind::Agent => generator.into_root_schema_for::<Manifest>(),
        Kind::Classes => generator.into_root_schema_for::<Classes>(),
        Kind::League => generator.into_root_schema_for::<agon_league::config::Config>(),
        Kind::Llms => generator.into_root_schema_for::<ModelFile>(),
        Kind::LandWarsObservation => LandWars.manual().observation_schema.try_into()?,
        Kind::LandWarsSheet => LandWars.manual().orders_schema.try_into()?,
    };
    writeln!(out, "{}", serde_json::to_string_pretty(&schema)?)?;
    Ok(Status::Done)
}
