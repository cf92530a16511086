//! An agent's files, read but not compiled.

use crate::error::suggest;
use crate::guests::builtins;
use crate::manifest::{Located, Manifest, is_name};
use crate::yaml::Source;
use crate::{Problem, bundle, files};
use bytesize::ByteSize;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

pub(crate) const MANIFEST_FILE: &str = "agent.yaml";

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
        if let Some(wanted) = name.to_str().and_then(|name| name.strip_prefix("builtin:")) {
            return builtin(wanted);
        }
        let path = if name.is_dir() { name.join(MANIFEST_FILE) } else { name.to_owned() };
        let misnamed = |cause| {
            Problem::new(
                path.display(),
                cause,
                format!(
                    "name a manifest, a folder that holds {MANIFEST_FILE}, a bundle, or builtin:NAME"
                ),
            )
        };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if !path.exists() => return Err(misnamed("there is no such agent")),
            Some("wasm") => return Err(misnamed("this is a component, not its manifest")),
            Some("onnx") => return Err(misnamed("this is a model, not its manifest")),
            Some("agon" | "zip") => return bundle::read(&path, max_size),
            _ => {}
        }
        let source = Source::read(&path)?;
        let manifest = Manifest::parse(&source)?;
        let file = path.with_file_name(manifest.file().replace('\\', "/"));
        if !file.is_file() {
            let help = "build it, or correct this path, which is relative to the manifest";
            return Err(source.problem_at(
                manifest.file(),
                format!("there is no file {}", file.display()),
                help,
            ));
        }
        let empty = Package::new(source, manifest, Vec::new());
        empty.check_size(file.metadata().map_or(0, |file| file.len()), max_size)?;
        Ok(empty.with_code(files::read(&file, max_size)?))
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

    pub(crate) fn check_size(&self, code: u64, max_size: u64) -> Result<(), Problem> {
        let size = code.saturating_add(self.source.text.len() as u64);
        if size <= max_size {
            return Ok(());
        }
        let cause = format!(
            "the component and manifest take {size} bytes, but the class allows {}",
            ByteSize(max_size)
        );
        Err(self.problem_at(
            self.manifest.file(),
            cause,
            "build with optimisation and without debug information, or choose a larger class",
        ))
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
    Ok(Package { manifest, source, code: builtin.guest.wasm.into(), hash: builtin.guest.hash() })
}
