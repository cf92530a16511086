//! An agent's files, read but not compiled.

use crate::error::{Topic, strictly, suggest};
use crate::guests::builtins;
use crate::manifest::{Located, Manifest, is_name};
use crate::yaml::Source;
use crate::{Problem, bundle, files};
use bytesize::ByteSize;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(crate) const MANIFEST_FILE: &str = "agent.yaml";
/// Up to here, a component that is too large for its class is still examined.
const WORTH_READING: u64 = 64 << 20;

#[derive(Clone)]
pub struct Package {
    pub manifest: Manifest,
    pub(crate) source: Source,
    /// The component, or the model that is yet to be packed into one.
    pub(crate) code: Cow<'static, [u8]>,
    pub(crate) hash: [u8; 32],
}

impl Package {
    /// `name` is a manifest, a folder that holds `agent.yaml`, a bundle, or `builtin:NAME`.
    /// `max_size` is its class's.
    pub fn read(name: &Path, max_size: u64) -> Result<Package, Problem> {
        strictly(|found| Package::examine(name, max_size, found))
    }

    /// Adds to `found` each problem that leaves the rest worth checking.
    pub fn examine(
        name: &Path,
        max_size: u64,
        found: &mut Vec<Problem>,
    ) -> Result<Package, Problem> {
        if let Some(wanted) = name.to_str().and_then(|name| name.strip_prefix("builtin:")) {
            return builtin(wanted);
        }
        let path = Package::locate(name)?;
        if Package::is_bundle(&path) {
            return Package::from_bundle(&bundle::read(&path, max_size)?, &path, max_size, found);
        }
        let source = Source::read(&path)?;
        let manifest = Manifest::examine(&source, found)?;
        let file = path.with_file_name(manifest.file().replace('\\', "/"));
        if !file.is_file() {
            let help = "run `agon build`, or correct this path, which is relative to the manifest";
            let cause = format!("there is no file {}", file.display());
            return Err(source.problem_at(manifest.file(), cause, help).about(Topic::Component));
        }
        let empty = Package::new(source, manifest, Vec::new());
        let size = file.metadata().map_or(0, |file| file.len());
        match empty.check_size(size, max_size) {
            Err(too_large) if size > WORTH_READING => return Err(too_large),
            checked => found.extend(checked.err()),
        }
        Ok(empty.with_code(files::read(&file, max_size.max(WORTH_READING))?))
    }

    /// What its manifest's `game` says, whatever else is wrong with it.
    pub(crate) fn game_of(name: &Path) -> Option<String> {
        #[derive(serde::Deserialize)]
        struct Heading {
            game: String,
        }
        match Package::locate(name) {
            Ok(path) if !Package::is_bundle(&path) => {
                Source::read(&path).ok()?.parse().ok().map(|Heading { game }| game)
            }
            _ => Package::examine(name, WORTH_READING, &mut Vec::new())
                .ok()
                .map(|read| read.manifest.game.value),
        }
    }

    /// The manifest or bundle that a path stands for.
    pub fn locate(name: &Path) -> Result<PathBuf, Problem> {
        let path = if name.is_dir() { name.join(MANIFEST_FILE) } else { name.to_owned() };
        let forms = format!(
            "name a manifest, a folder that holds {MANIFEST_FILE}, a bundle, or builtin:NAME"
        );
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (cause, help) = match extension.to_str() {
            _ if !path.exists() => {
                let builtin = builtins().iter().find(|builtin| name == Path::new(builtin.name));
                let help = builtin.map(|builtin| format!("write builtin:{}", builtin.name));
                ("there is no such agent", help.unwrap_or(forms))
            }
            Some("wasm") => ("this is a component, not its manifest", forms),
            Some("onnx") => ("this is a model, not its manifest", forms),
            Some("py" | "js" | "rs" | "c" | "cpp") => (
                "this is source, not a manifest",
                "name its folder, after `agon build`; `agon new` makes such a folder".to_owned(),
            ),
            _ => return Ok(path),
        };
        Err(Problem::new(path.display(), cause, help))
    }

    pub(crate) fn new(source: Source, manifest: Manifest, code: Vec<u8>) -> Package {
        Package { manifest, source, hash: Sha256::digest(&code).into(), code: code.into() }
    }

    pub fn code(&self) -> &[u8] {
        &self.code
    }

    pub fn with_code(self, code: Vec<u8>) -> Package {
        Package::new(self.source, self.manifest, code)
    }

    /// Covers the component and what the manifest means, not its comments, layout or paths.
    pub fn agent_hash(&self) -> [u8; 32] {
        let meaning = serde_json::to_vec(&self.manifest).expect("a manifest is plain data");
        Sha256::new().chain_update(self.hash).chain_update(meaning).finalize().into()
    }

    /// What counts against a class: the component and the manifest.
    pub fn size(&self) -> u64 {
        (self.code.len() + self.source.text.len()) as u64
    }

    /// A problem that points into the manifest.
    pub fn problem_at<T>(
        &self,
        value: &Located<T>,
        cause: impl Display,
        help: impl Display,
    ) -> Problem {
        self.source.problem_at(value, cause, help)
    }

    /// `code` is the component's size.
    pub fn check_size(&self, code: u64, max_size: u64) -> Result<(), Problem> {
        let size = code.saturating_add(self.source.text.len() as u64);
        if size <= max_size {
            return Ok(());
        }
        let cause = format!(
            "the component and manifest take {size} bytes, but the class allows {}",
            ByteSize(max_size)
        );
        let help =
            "build with optimisation and without debug information, or choose a larger class";
        Err(self.problem_at(self.manifest.file(), cause, help).about(Topic::Size))
    }
}

/// `wanted` is a name, or `llm=MODEL`, which is then named after its model.
fn builtin(wanted: &str) -> Result<Package, Problem> {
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
    let source = Source { name: place.clone(), text: builtin.manifest.into() };
    let mut manifest: Manifest = source.parse()?;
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
    Ok(Package { manifest, source, code: builtin.guest.wasm.into(), hash: builtin.guest.hash() })
}
