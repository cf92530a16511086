//! An agent whose manifest can be edited. The author's files are never written.

use agon_runtime::manifest::Manifest;
use agon_runtime::{Agent, Error, Package, Problem, Result, Sandbox, builtins, files};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The name of the copy of the component or model.
const CODE: &str = "code";

pub struct Specimen {
    /// As the author named it.
    pub name: String,
    /// The manifest as it was saved.
    pub text: String,
    package: Package,
    folder: TempDir,
}

impl Specimen {
    pub fn read(name: &Path) -> Result<Specimen> {
        let package = Package::read(name, u64::MAX)?;
        // A problem quotes its manifest, whether that is a file, in a bundle or built in.
        let Problem { file, excerpt, .. } = package.problem_at(package.manifest.file(), "", "");
        let text = excerpt.map(|(text, _)| text.to_string()).unwrap_or_default();
        let folder = tempfile::tempdir().map_err(Error::host)?;
        files::write(&folder.path().join(CODE), package.code())?;
        Ok(Specimen { name: file, text, package, folder })
    }

    /// The game's built-in agent that has the most adapters, for a workbench with no agent of its own.
    pub fn example(game: &str) -> Result<Option<Specimen>> {
        let names = builtins().iter().filter(|builtin| builtin.game == game);
        let names = names.map(|builtin| PathBuf::from(format!("builtin:{}", builtin.name)));
        let adapters = |name: &PathBuf| {
            Package::read(name, u64::MAX).ok().map(|read| read.manifest.adapters().count())
        };
        names.max_by_key(adapters).map(|name| Specimen::read(&name)).transpose()
    }

    /// With the component or model that was read at the start.
    pub(super) fn compile(&self, sandbox: &Sandbox, text: &str) -> Result<Agent> {
        if text == self.text && self.package.manifest.model.is_none() {
            return Agent::compile(sandbox, self.package.clone(), u64::MAX);
        }
        self.compile_copy(sandbox, text).map_err(|error| match error {
            Error::Input(problem) => Problem { file: self.name.clone(), ..*problem }.into(),
            error => error,
        })
    }

    fn compile_copy(&self, sandbox: &Sandbox, text: &str) -> Result<Agent> {
        let (path, saved) = (self.folder.path().join("agent.yaml"), self.package.manifest.file());
        files::write(&path, text.as_bytes())?;
        let edited = Manifest::read(&path)?;
        let source = agon_runtime::yaml::Source::read(&path)?;
        let help =
            format!("write `{}` here again, or run `agon view` with the other agent", saved.value);
        let refusal =
            source.problem_at(edited.file(), "the workbench changes the manifest alone", help);
        let start = refusal.excerpt.as_ref().map_or(0, |(_, span)| span.start);
        let (before, rest) = source.text.split_at(start);
        if edited.file().value != saved.value || !rest.contains(&saved.value) {
            return Err(refusal.into());
        }
        files::write(&path, [before, &rest.replacen(&saved.value, CODE, 1)].concat().as_bytes())?;
        agon_kit::load(sandbox, &path, u64::MAX)
    }
}
