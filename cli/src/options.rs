//! What several commands take.

use crate::progress;
use agon_games::Seed;
use agon_runtime::{Agent, Classes, Sandbox, Terms, printable};
use anyhow::Result;
use clap::value_parser;
use std::path::PathBuf;
use std::sync::Arc;

/// The largest script or observation.
pub const MAX_FILE: u64 = 512 << 20;
/// The largest map. A 256x256 board as indented JSON takes about 1 MiB.
pub const MAX_MAP: u64 = 8 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// feather, middle, open or heavy
    #[arg(long, default_value = "open")]
    class: String,
    /// A YAML file of classes, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    classes: Option<PathBuf>,
    /// Fuel for each turn, in place of the class's
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 63))]
    fuel: Option<u64>,
    /// CPU time for each turn, in place of the class's
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 63))]
    deadline_ms: Option<u64>,
}

impl Limits {
    pub fn terms(&self) -> Result<Terms> {
        let classes = self.classes.as_deref().map(Classes::read).transpose()?.unwrap_or_default();
        Ok(Terms {
            fuel: self.fuel,
            deadline_ms: self.deadline_ms,
            ..Terms::of(classes.get(&self.class)?)
        })
    }
}

/// The seed that was given, or a fresh one short enough to type again.
pub fn seed_or_fresh(seed: Option<Seed>) -> Result<Seed> {
    seed.map_or_else(|| Ok(Seed::from(getrandom::u64()? >> 16)), Ok)
}

/// An agent that takes several seats is loaded once.
pub fn load_agents(sandbox: &Sandbox, names: &[PathBuf], max_size: u64) -> Result<Vec<Arc<Agent>>> {
    let mut agents: Vec<Arc<Agent>> = Vec::new();
    for name in names {
        let _spinner =
            progress::spinner(format!("compiling {}", printable(&name.to_string_lossy())));
        let earlier = names
            .iter()
            .zip(&agents)
            .find(|(earlier, _)| *earlier == name)
            .map(|(_, agent)| agent.clone());
        agents
            .push(earlier.map_or_else(|| Agent::load(sandbox, name, max_size).map(Arc::new), Ok)?);
    }
    Ok(agents)
}
