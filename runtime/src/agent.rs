//! Loading an agent: everything that can be checked before play is checked here.

use crate::manifest::Manifest;
use crate::replay::Entrant;
use crate::sandbox::{Program, Snapshot, Unfit};
use crate::yaml::Source;
use crate::{Package, Problem, Result, Sandbox};
use sha2::{Digest, Sha256};
use std::path::Path;

/// A manifest and its component, compiled. Any number of seats and threads can share one.
pub struct Agent {
    pub manifest: Manifest,
    /// Covers the component and what the manifest means, not its comments, layout or paths.
    pub hash: [u8; 32],
    source: Source,
    pub(crate) program: Program,
    /// `None` for a manifest without adapters, which never starts jq.
    pub(crate) adapters: Option<Snapshot>,
}

impl Agent {
    /// Reads a [`Package`] and compiles it.
    pub fn load(sandbox: &Sandbox, name: &Path, max_size: u64) -> Result<Agent> {
        Agent::compile(sandbox, Package::read(name, max_size)?, max_size)
    }

    /// `max_size` is its class's, and is checked first.
    pub fn compile(sandbox: &Sandbox, package: Package, max_size: u64) -> Result<Agent> {
        let _span = tracing::info_span!("load", agent = package.source.name).entered();
        if let Some(model) = &package.manifest.model {
            return Err(package
                .problem_at(model, "a model must be packed first", "run `agon pack` on it")
                .into());
        }
        package.check_size(package.code.len() as u64, max_size)?;
        let Package { manifest, source, code: wasm, hash: wasm_hash } = package;
        let programs: Vec<_> = manifest.adapters().collect();
        let adapters = if programs.is_empty() {
            None
        } else {
            let texts: Vec<_> = programs.iter().map(|program| program.as_str()).collect();
            Some(sandbox.compile_adapters(&texts)?.map_err(|mistake| {
                let (cause, help) = mistake
                    .message
                    .split_once("; ")
                    .unwrap_or((&mistake.message, "correct the jq; SPEC.md describes the dialect"));
                source.problem_within(
                    programs[mistake.program.min(programs.len() - 1)],
                    mistake.offset,
                    cause,
                    help,
                )
            })?)
        };
        let program = sandbox
            .admit(wasm, wasm_hash)
            .map_err(|Unfit { cause, help }| source.problem_at(manifest.file(), cause, help))?;
        let meaning = serde_json::to_vec(&manifest).expect("a manifest is plain data");
        let hash = Sha256::new().chain_update(wasm_hash).chain_update(meaning).finalize().into();
        Ok(Agent { manifest, hash, source, program, adapters })
    }

    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// The name of its language model.
    pub fn llm(&self) -> Option<&str> {
        self.manifest.llm.as_ref().map(|name| name.as_str())
    }

    /// How a replay names it.
    pub fn entrant(&self) -> Entrant {
        Entrant { name: self.name().to_owned(), hash: Some(hex::encode(self.hash)) }
    }

    /// Refuses an agent that was written for another game.
    pub fn check_game(&self, game: &str) -> Result<(), Problem> {
        if self.manifest.game.eq_ignore_ascii_case(game) {
            return Ok(());
        }
        let cause = format!("this agent plays `{:.40}`, not `{game}`", *self.manifest.game);
        Err(self.source.problem_at(
            &self.manifest.game,
            cause,
            format!("write `game: {game}`, or choose another agent"),
        ))
    }
}
