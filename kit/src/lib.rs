//! An author's tools. What is here may run natively on the author's own files; a server needs none of it.

pub mod build;
mod check;
pub mod conformance;
pub mod eval;
mod network;
pub mod rerun;
pub mod starter;

pub use check::{Packed, bundle, check, pack};

use agon_runtime::{Agent, Package, Problem, Result, Sandbox};
use std::collections::BTreeSet;
use std::path::Path;

/// An agent with a component, whether it came with one or with a model.
pub struct Draft {
    pub package: Package,
    /// For a model, the operators that need the general engine.
    pub engine_ops: Option<BTreeSet<String>>,
}

impl Draft {
    pub fn read(name: &Path, max_size: u64) -> Result<Draft> {
        Ok(Draft::of(Package::read(name, max_size)?)?)
    }

    fn of(package: Package) -> Result<Draft, Problem> {
        if package.manifest.model.is_none() {
            return Ok(Draft { package, engine_ops: None });
        }
        let (package, engine_ops) = network::pack(package)?;
        Ok(Draft { package, engine_ops: Some(engine_ops) })
    }
}

/// As [`Agent::load`], but a manifest may name a model.
pub fn load(sandbox: &Sandbox, name: &Path, max_size: u64) -> Result<Agent> {
    Agent::compile(sandbox, Draft::read(name, max_size)?.package, max_size)
}
