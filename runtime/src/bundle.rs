//! A bundle: a zip of a manifest and its component. The same agent always gives the same bytes.

use crate::manifest::Manifest;
use crate::package::MANIFEST_FILE;
use crate::yaml::{self, Source};
use crate::{Package, Problem, files};
use serde::Serialize;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

const COMPONENT_FILE: &str = "agent.wasm";

impl Package {
    /// The manifest is written afresh, so no comment or local path goes with it.
    pub fn to_bundle(&self) -> Vec<u8> {
        #[derive(Serialize)]
        struct Bundled<'a> {
            #[serde(flatten)]
            manifest: &'a Manifest,
            component: &'a str,
        }
        let manifest = Bundled { manifest: &self.manifest, component: COMPONENT_FILE };
        let write = || {
            let options = SimpleFileOptions::DEFAULT
                .compression_method(CompressionMethod::Deflated)
                .system(System::Unix);
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes) in [
                (MANIFEST_FILE, &serde_json::to_vec_pretty(&manifest)?[..]),
                (COMPONENT_FILE, &self.code),
            ] {
                zip.start_file(name, options)?;
                zip.write_all(bytes)?;
            }
            std::io::Result::Ok(zip.finish()?.into_inner())
        };
        write().expect("memory takes any zip")
    }
}

/// Nothing is unpacked to disk, and no entry is read past its limit.
pub(crate) fn read(path: &Path, max_size: u64) -> Result<Package, Problem> {
    let help = "make it with `agon pack AGENT --out FILE`";
    let bytes = files::read(path, max_size.saturating_add(yaml::MAX_SIZE))?;
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|why| {
        Problem::new(path.display(), format!("this is no whole bundle: {why}"), help)
    })?;
    let mut entry = |name: &str, limit| {
        let lacking =
            |_| Problem::new(path.display(), format!("it holds no readable {name:.80}"), help);
        files::read_from(&path.join(name), Ok(zip.by_name(name).map_err(lacking)?), limit)
    };
    let place = path.join(MANIFEST_FILE);
    let source = Source {
        name: place.display().to_string(),
        text: files::decode(&place, &entry(MANIFEST_FILE, yaml::MAX_SIZE)?)?,
    };
    let manifest = Manifest::parse(&source)?;
    if let Some(model) = &manifest.model {
        return Err(source.problem_at(model, "a bundle holds a component, not a model", help));
    }
    let code = entry(manifest.file().trim_start_matches("./"), max_size)?;
    Ok(Package::new(source, manifest, code))
}
