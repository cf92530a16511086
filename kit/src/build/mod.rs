//! From source to a component, with each language's own tools.

mod javascript;
mod language;
mod python;
mod rust;
mod snapshot;
mod sources;
mod tool;
mod zig;

pub use language::Language;
pub use tool::{Missing, quoted};

use agon_runtime::manifest::Manifest;
use agon_runtime::{Error, Problem, Result, files, games};
use serde::Serialize;
use sources::Sources;
use std::path::{Path, PathBuf};
use tool::Tool;

pub(crate) const MANIFEST: &str = "agent.yaml";

/// The interface that a Python or JavaScript component exports. Other languages name their own.
pub(crate) struct World {
    pub name: &'static str,
    pub wit: &'static str,
}

const AGENT: World = World { name: "agent", wit: include_str!("../../../wit/agent.wit") };

pub(crate) const GAME: World = World { name: "game", wit: include_str!("../../../wit/game.wit") };
/// The file that marks a folder as a game's, and the folder of the agent that is built with it.
pub(crate) const GAME_WIT: &str = "game.wit";
pub const SAMPLE_AGENT: &str = "bot";

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Omitted: the files in the folder tell.
    pub language: Option<Language>,
    /// Builds even if the component is up to date.
    pub force: bool,
}

#[derive(Serialize)]
pub struct Built {
    pub language: Language,
    pub component: String,
    pub size: usize,
    /// If not, it was up to date.
    pub written: bool,
}

/// What a language's build works from.
struct Job<'a> {
    sources: Sources,
    tool: Tool,
    world: &'a World,
    /// The component from the last build, unless it must not be used.
    previous: Option<&'a [u8]>,
    /// An empty folder, which is removed afterwards.
    scratch: &'a Path,
    /// Called before work that takes seconds and prints nothing.
    announce: &'a dyn Fn(&str),
}

/// Builds an agent, or a game and then its sample agent.
pub fn folder(folder: &Path, options: Options, announce: &dyn Fn(&str)) -> Result<Vec<Built>> {
    if folder.join(MANIFEST).exists() || !folder.join(GAME_WIT).exists() {
        return Ok(vec![agent(folder, options, announce)?]);
    }
    let (game, bot) = (
        component(folder, &folder.join(games::FILE), &GAME, options, announce)?,
        folder.join(SAMPLE_AGENT),
    );
    let bot = bot
        .join(MANIFEST)
        .exists()
        .then(|| agent(&bot, Options { language: None, ..options }, announce));
    [Ok(game)].into_iter().chain(bot).collect()
}

/// Builds the component that a manifest names, from the sources beside the manifest. `agent` is the
/// manifest or its folder. The compiler's own messages go to stderr.
fn agent(agent: &Path, options: Options, announce: &dyn Fn(&str)) -> Result<Built> {
    let path = if agent.is_dir() { agent.join(MANIFEST) } else { agent.to_owned() };
    let is_manifest = has_extension(&path, &["yaml", "yml", "json"]);
    if !is_manifest || !path.exists() {
        let help = format!("name the folder that holds {MANIFEST}, or start one with `agon new`");
        return Err(Problem::new(agent.display(), "there is no agent to build here", help).into());
    }
    let manifest = Manifest::read(&path)?;
    if manifest.model.is_some() {
        let help = "play it as it is, or bundle it with `agon pack`";
        return Err(Problem::new(path.display(), "a `model` needs no build", help).into());
    }
    let target = path.with_file_name(manifest.file().replace('\\', "/"));
    if !has_extension(&target, &["wasm"]) {
        let cause = format!("the build would overwrite `{}`", manifest.file().value);
        let help = "`component` names the build's result: write `component: bot.wasm`";
        return Err(Problem::new(path.display(), cause, help).into());
    }
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    component(folder, &target, &AGENT, options, announce)
}

/// Builds the sources in `folder` into `target`, which is replaced whole or not at all.
fn component(
    folder: &Path,
    target: &Path,
    world: &World,
    options: Options,
    announce: &dyn Fn(&str),
) -> Result<Built> {
    let sources = Sources::list(folder)?;
    let language = Language::choose(&sources, options.language)?;
    let tool = language.tool(folder).map_err(|missing| missing.problem(folder))?;
    let previous = std::fs::read(target).ok().filter(|_| !options.force);
    let scratch = tempfile::tempdir().map_err(scratch_failed)?;
    let previous = previous.as_deref();
    let job = Job { sources, tool, world, previous, scratch: scratch.path(), announce };
    let code = match language {
        Language::Rust => rust::build(&job),
        Language::Python => python::build(&job),
        Language::JavaScript => javascript::build(&job),
        Language::C | Language::Cpp => zig::build(&job, language),
    }?;
    let written = previous != Some(&code);
    if written {
        files::write(target, &code[..])?;
    }
    Ok(Built { language, component: target.display().to_string(), size: code.len(), written })
}

impl Job<'_> {
    /// Where a tool is told to write.
    fn output(&self) -> PathBuf {
        self.scratch.join("bot.wasm")
    }
}

fn read_output(path: &Path) -> Result<Vec<u8>> {
    Ok(files::read(path, u32::MAX.into())?)
}

fn scratch_failed(error: std::io::Error) -> Error {
    Error::Host(format!("the temporary folder {}: {error}", std::env::temp_dir().display()))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|one| found == *one))
}
