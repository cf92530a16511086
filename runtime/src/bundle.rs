//! A bundle: a zip of a manifest and its component. The same agent always gives the same bytes.

use crate::error::Topic;
use crate::manifest::Manifest;
use crate::package::MANIFEST_FILE;
use crate::yaml::{self, Source};
use crate::{Package, Problem, files};
use bytesize::ByteSize;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

const COMPONENT_FILE: &str = "agent.wasm";
const MAX_ENTRIES: usize = 10_000;
const HELP: &str = "make the bundle with `agon pack AGENT --out FILE`";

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

    /// Whether a file is named as one.
    pub fn is_bundle(path: &Path) -> bool {
        let is = |wanted| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        is("agon") || is("zip")
    }

    /// Reads a bundle, or a zip of an agent's folder. `name` is for messages. Nothing is unpacked to
    /// disk, and no entry is read past its limit.
    pub fn from_bundle(
        bytes: &[u8],
        name: &Path,
        max_size: u64,
        found: &mut Vec<Problem>,
    ) -> Result<Package, Problem> {
        let mut archive = Archive::open(bytes, name, max_size)?;
        let entry = archive.manifest()?;
        let (place, text) = (name.join(&entry), archive.read(&entry, yaml::MAX_SIZE)?);
        let source = Source {
            name: place.display().to_string(),
            text: files::decode(&place, &text)?.into(),
        };
        let manifest = Manifest::examine(&source, found)?;
        let refuse = |cause: &str, help| {
            source.problem_at(manifest.file(), cause, help).about(Topic::Bundle)
        };
        if manifest.model.is_some() {
            return Err(refuse("a bundle holds a component, not a model", HELP));
        }
        let folder = &entry[..entry.len() - MANIFEST_FILE.len()];
        let component = inside(manifest.file())
            .map(|path| format!("{folder}{}", path.join("/")))
            .ok_or_else(|| refuse("this path leaves the bundle", HELP))?;
        let component = archive
            .find(&component)
            .ok_or_else(|| refuse("the bundle does not hold this file", HELP))?;
        let code = archive.read(&component, max_size)?;
        Ok(Package::new(source, manifest, code))
    }
}

/// The largest file that can hold an agent of this size, with room for the zip's own records.
pub fn max_bundle_size(max_size: u64) -> u64 {
    max_size.saturating_add(1 << 20)
}

pub(crate) fn read(path: &Path, max_size: u64) -> Result<Vec<u8>, Problem> {
    files::read(path, max_bundle_size(max_size)).map_err(|problem| problem.about(Topic::Size))
}

/// The parts of a path as any system writes it, unless it is absolute or climbs.
fn inside(path: &str) -> Option<Vec<&str>> {
    let parts = Vec::from_iter(path.split(['/', '\\']).filter(|part| !["", "."].contains(part)));
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    (!is_absolute && !parts.contains(&"..")).then_some(parts)
}

/// What a file manager adds to a zip.
fn is_litter(part: &&str) -> bool {
    ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"].contains(part) || part.starts_with("._")
}

struct Archive<'a> {
    name: &'a Path,
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// Each file's index, by its path with forward slashes.
    files: BTreeMap<String, usize>,
}

impl<'a> Archive<'a> {
    fn open(bytes: &'a [u8], name: &'a Path, max_size: u64) -> Result<Archive<'a>, Problem> {
        let damaged = |why| refusal(name, format!("this is no whole bundle: {why}"));
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.len() > MAX_ENTRIES {
            return Err(refusal(name, format!("it holds more than {MAX_ENTRIES} files")));
        } else if zip.has_duplicate_names() {
            return Err(refusal(name, "it holds the same path twice".to_owned()));
        }
        let (mut files, mut total) = (BTreeMap::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            let given = String::from_utf8_lossy(entry.name_raw());
            let parts = inside(&given).ok_or_else(|| {
                refusal(name, format!("the path `{given:.80}` leaves the bundle"))
            })?;
            if given.ends_with(['/', '\\']) || parts.iter().any(is_litter) {
                continue;
            }
            total = total.saturating_add(entry.size());
            if files.insert(parts.join("/"), index).is_some() {
                return Err(refusal(name, format!("it holds `{given:.80}` twice")));
            }
        }
        if total > max_size {
            let cause =
                format!("it unpacks to {total} bytes, but the class allows {}", ByteSize(max_size));
            let help = "keep only the manifest and the component, as `agon pack` does, or choose a larger class";
            return Err(Problem::new(name.display(), cause, help).about(Topic::Size));
        }
        Ok(Archive { name, zip, files })
    }

    /// The one `agent.yaml` that is in the fewest folders.
    fn manifest(&self) -> Result<String, Problem> {
        let is_manifest = |path: &&String| {
            path.rsplit('/').next().is_some_and(|file| file.eq_ignore_ascii_case(MANIFEST_FILE))
        };
        let depth = |path: &String| path.matches('/').count();
        let mut found = Vec::from_iter(self.files.keys().filter(is_manifest));
        found.sort_by_key(|path| depth(path));
        match found[..] {
            [] => Err(refusal(self.name, format!("it holds no {MANIFEST_FILE}"))),
            [first, second, ..] if depth(first) == depth(second) => Err(refusal(
                self.name,
                format!("it holds more than one agent: `{first:.80}` and `{second:.80}`"),
            )),
            [first, ..] => Ok(first.clone()),
        }
    }

    /// Letter case matters only between two files, since it does not where most zips are made.
    fn find(&self, wanted: &str) -> Option<String> {
        let mut alike = self.files.keys().filter(|path| path.eq_ignore_ascii_case(wanted));
        alike.clone().find(|path| *path == wanted).or(alike.next()).cloned()
    }

    fn read(&mut self, path: &str, limit: u64) -> Result<Vec<u8>, Problem> {
        let entry = self.zip.by_index(self.files[path]).map_err(std::io::Error::other);
        files::read_from(&self.name.join(path), entry, limit)
            .map_err(|problem| Problem { help: HELP.to_owned(), ..problem }.about(Topic::Bundle))
    }
}

fn refusal(name: &Path, cause: String) -> Problem {
    Problem::new(name.display(), cause, HELP).about(Topic::Bundle)
}
