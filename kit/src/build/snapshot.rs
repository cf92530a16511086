//! Builds that snapshot an interpreter. They are slow and never give the same bytes twice, so each
//! component ends with a stamp of what it was made from.
//!
//! The tool sees a copy of the sources and nothing else. What the stamp leaves out can therefore
//! fail a build, but cannot leave a stale component.

use super::sources::Sources;
use super::{Job, read_output, scratch_failed};
use agon_runtime::Result;
use sha2::{Digest, Sha256};
use std::path::Path;
use std::process::Command;

/// How a custom section of 44 bytes starts: a name of 11, which a SHA-256 follows.
const SECTION: &[u8] = b"\x00\x2c\x0bagon-source";

/// `complete` adds to the tool's command, given the folder of copies and the WIT file.
pub(super) fn build(job: &Job, complete: impl Fn(&mut Command, &Path, &Path)) -> Result<Vec<u8>> {
    if let Some(previous) = job.previous {
        let (code, last) = previous.split_at(previous.len().saturating_sub(SECTION.len() + 32));
        if last == stamp(job, &job.sources, code)? {
            return Ok(previous.to_owned());
        }
    }
    (job.announce)("this takes some seconds");
    let copies = job.sources.copy_to(job.scratch.join("source"))?;
    let wit = job.scratch.join("world.wit");
    std::fs::write(&wit, job.world.wit).map_err(scratch_failed)?;
    let mut command = job.tool.command();
    complete(&mut command, &copies.folder, &wit);
    job.tool.run(command.stdout(std::io::stderr()))?;
    let mut code = read_output(&job.output())?;
    code.extend(stamp(job, &copies, &code)?);
    Ok(code)
}

fn stamp(job: &Job, sources: &Sources, code: &[u8]) -> Result<Vec<u8>> {
    let recipe = [env!("CARGO_PKG_VERSION"), &job.tool.version, job.world.name, job.world.wit];
    let hash = Sha256::new()
        .chain_update(Sha256::digest(recipe.join("\0")))
        .chain_update(sources.hash()?)
        .chain_update(code);
    Ok([SECTION, &hash.finalize()].concat())
}
