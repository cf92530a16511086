//! Loading an agent: everything that can be checked before play is checked here.

use crate::error::suggest;
use crate::guests::{Guest, builtins};
use crate::manifest::{Manifest, is_name};
use crate::replay::Entrant;
use crate::sandbox::{Program, Snapshot, Unfit};
use crate::yaml::{self, Source};
use crate::{Problem, Result, Sandbox, files};
use bytesize::ByteSize;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::path::Path;

const MANIFEST_FILE: &str = "agent.yaml";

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
    /// `name` is a manifest, a folder that holds `agent.yaml`, or `builtin:NAME`. `max_size` is its
    /// class's, and is checked before anything is compiled.
    pub fn load(sandbox: &Sandbox, name: &Path, max_size: u64) -> Result<Agent> {
        let _span = tracing::info_span!("load", agent = %name.display()).entered();
        if let Some(wanted) = name.to_str().and_then(|name| name.strip_prefix("builtin:")) {
            let (source, manifest, guest) = builtin(wanted)?;
            return Agent::compile(
                sandbox,
                source,
                manifest,
                guest.wasm.into(),
                guest.hash(),
                max_size,
            );
        }

        let path = if name.is_dir() { name.join(MANIFEST_FILE) } else { name.to_owned() };
        let what_to_name =
            format!("name a manifest, a folder that holds {MANIFEST_FILE}, or builtin:NAME");
        if !path.exists() {
            return Err(Problem::new(path.display(), "there is no such agent", what_to_name).into());
        } else if path.extension().is_some_and(|extension| extension == "wasm") {
            return Err(Problem::new(
                path.display(),
                "this is a component, not its manifest",
                what_to_name,
            )
            .into());
        }
        let source = Source {
            name: path.display().to_string(),
            text: files::read_text(&path, yaml::MAX_SIZE)?,
        };
        let manifest = Manifest::parse(&source)?;
        let component = path.with_file_name(manifest.component.replace('\\', "/"));
        if !component.is_file() {
            let cause = format!("there is no file {}", component.display());
            return Err(source
                .problem_at(
                    &manifest.component,
                    cause,
                    "build the component, or correct this path, which is relative to the manifest",
                )
                .into());
        }
        check_size(
            &source,
            &manifest,
            component.metadata().map_or(0, |file| file.len()),
            max_size,
        )?;
        let wasm = files::read(&component, max_size)?;
        let hash = Sha256::digest(&wasm).into();
        Agent::compile(sandbox, source, manifest, wasm.into(), hash, max_size)
    }

    fn compile(
        sandbox: &Sandbox,
        source: Source,
        manifest: Manifest,
        wasm: Cow<'static, [u8]>,
        wasm_hash: [u8; 32],
        max_size: u64,
    ) -> Result<Agent> {
        check_size(&source, &manifest, wasm.len() as u64, max_size)?;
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
            .map_err(|Unfit { cause, help }| source.problem_at(&manifest.component, cause, help))?;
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

/// `wanted` is a name, or `llm=MODEL`, which is then named after its model.
fn builtin(wanted: &str) -> Result<(Source, Manifest, Guest), Problem> {
    let place = format!("builtin:{wanted}");
    let (name, model) =
        wanted.split_once('=').map_or((wanted, None), |(name, model)| (name, Some(model)));
    let builtin = builtins()
        .iter()
        .find(|builtin| builtin.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            let help = suggest(name, builtins().iter().map(|builtin| builtin.name));
            Problem::new(&place, "there is no such built-in agent", help)
        })?;
    let source = Source { name: place.clone(), text: builtin.manifest.to_owned() };
    let mut manifest = Manifest::parse(&source)?;
    match (&mut manifest.llm, model.filter(|model| is_name(model))) {
        (Some(llm), Some(model)) => {
            (llm.value, manifest.name.value) = (model.to_owned(), model.to_owned())
        }
        (Some(_), None) => {
            return Err(Problem::new(
                place,
                "it needs a model",
                "write builtin:llm=NAME, with a name from the `--llms` file",
            ));
        }
        (None, _) if model.is_some() => {
            return Err(Problem::new(place, "it takes no model", format!("write builtin:{name}")));
        }
        (None, _) => {}
    }
    Ok((source, manifest, builtin.guest))
}

fn check_size(
    source: &Source,
    manifest: &Manifest,
    component: u64,
    max_size: u64,
) -> Result<(), Problem> {
    let size = component + source.text.len() as u64;
    if size <= max_size {
        return Ok(());
    }
    let cause = format!(
        "the component and manifest take {size} bytes, but the class allows {}",
        ByteSize(max_size)
    );
    Err(source.problem_at(
        &manifest.component,
        cause,
        "build with optimisation and without debug information, or choose a larger class",
    ))
}
