//! Loading an agent: everything that can be checked before play is checked here.

use crate::error::{Topic, strictly};
use crate::manifest::Manifest;
use crate::replay::Entrant;
use crate::sandbox::{Program, Refusal, Snapshot, Unfit};
use crate::yaml::Source;
use crate::{Package, Problem, Result, Sandbox};
use std::path::Path;

/// A manifest and its component, compiled. Any number of seats and threads can share one.
pub struct Agent {
    pub manifest: Manifest,
    /// See [`Package::agent_hash`].
    pub hash: [u8; 32],
    pub(crate) source: Source,
    /// `None` where a trainer takes its place.
    pub(crate) program: Option<Program>,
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
        strictly(|found| Agent::examine(sandbox, package, max_size, found))
    }

    /// Adds to `found` each problem that leaves the rest worth checking. An agent with any must not play.
    pub(crate) fn examine(
        sandbox: &Sandbox,
        package: Package,
        max_size: u64,
        found: &mut Vec<Problem>,
    ) -> Result<Agent> {
        let _span = tracing::info_span!("load", agent = package.source.name).entered();
        if let Some(model) = &package.manifest.model {
            return Err(package
                .problem_at(model, "a model must be packed first", "run `agon pack` on it")
                .into());
        }
        package.check_size(package.code.len() as u64, max_size)?;
        let hash = package.agent_hash();
        let Package { manifest, source, code: wasm, hash: wasm_hash } = package;
        let adapters = compile_adapters(sandbox, &manifest, &source, found)?;
        let program = sandbox.admit(wasm, wasm_hash).map_err(|refusal| match refusal {
            Refusal::Host(error) => error,
            Refusal::Unfit(Unfit { topic, cause, help }) => {
                source.problem_at(manifest.file(), cause, help).about(topic).into()
            }
        })?;
        Ok(Agent { manifest, hash, source, program: Some(program), adapters })
    }

    /// An agent's adapters alone, as packing leaves them, for [`Seat::prompt`](crate::Seat::prompt)
    /// and [`Seat::respond`](crate::Seat::respond). The file that a manifest names need not exist.
    pub fn without_component(sandbox: &Sandbox, name: &Path, max_size: u64) -> Result<Agent> {
        strictly(|found| {
            let (mut manifest, source) = match Package::locate(name) {
                Ok(path) if !Package::is_bundle(&path) => {
                    let source = Source::read(&path)?;
                    (Manifest::examine(&source, found)?, source)
                }
                _ => Package::read(name, max_size).map(|read| (read.manifest, read.source))?,
            };
            manifest.spell_out_points();
            let adapters = compile_adapters(sandbox, &manifest, &source, found)?;
            Ok(Agent { manifest, hash: [0; 32], source, program: None, adapters })
        })
    }

    /// The same for a game with no manifest to go by: its observation in, and orders out.
    pub fn plain(game: &str) -> Result<Agent> {
        let text =
            serde_json::json!({"agon": 1, "name": "trainee", "game": game, "component": "none"});
        let source =
            Source { name: "the default manifest".to_owned(), text: text.to_string().into() };
        Ok(Agent {
            manifest: source.parse()?,
            hash: [0; 32],
            source,
            program: None,
            adapters: None,
        })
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
        let hash = self.program.as_ref().map(|_| hex::encode(self.hash));
        Entrant { name: self.name().to_owned(), hash }
    }

    /// Refuses an agent that was written for another game.
    pub fn check_game(&self, game: &str) -> Result<(), Problem> {
        self.manifest.check_game(game, &self.source)
    }
}

/// The engine stops at a mistake, so the other programs are compiled again for theirs.
fn compile_adapters(
    sandbox: &Sandbox,
    manifest: &Manifest,
    source: &Source,
    found: &mut Vec<Problem>,
) -> Result<Option<Snapshot>> {
    const MAX_MISTAKES: usize = 8;
    let mut programs = Vec::from_iter(manifest.adapters());
    for _ in 0..MAX_MISTAKES {
        if programs.is_empty() {
            break;
        }
        let texts = Vec::from_iter(programs.iter().map(|program| program.as_str()));
        let mistake = match sandbox.compile_adapters(&texts)? {
            Ok(snapshot) => return Ok(Some(snapshot)),
            Err(mistake) => mistake,
        };
        let (cause, help) = mistake
            .message
            .split_once("; ")
            .unwrap_or((&mistake.message, "correct the jq; SPEC.md describes the dialect"));
        let program = programs.remove(mistake.program.min(programs.len() - 1));
        found.push(
            source.problem_within(program, mistake.offset, cause, help).about(Topic::Adapter),
        );
    }
    Ok(None)
}
