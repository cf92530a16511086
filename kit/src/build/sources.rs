//! The files in a folder that a build may depend on.

use super::{MANIFEST, has_extension};
use agon_runtime::Problem;
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// What Agon itself writes: components, bundles, replays and logs.
const RESULTS: &[&str] = &["wasm", "agon", "replay", "jsonl"];
/// The manifest, and what tools keep.
const SKIPPED: &[&str] = &[MANIFEST, "__pycache__", "node_modules"];
/// A folder that holds one of these is a Python environment, or a cache such as Cargo's.
const MARKERS: &[&str] = &["pyvenv.cfg", "CACHEDIR.TAG"];

pub(super) struct Sources {
    pub folder: PathBuf,
    /// Relative to the folder, and sorted.
    files: Vec<PathBuf>,
}

impl Sources {
    pub fn list(folder: &Path) -> Result<Sources, Problem> {
        let mut sources = Sources { folder: folder.to_owned(), files: Vec::new() };
        sources.add(Path::new(""), &[])?;
        sources.files.sort();
        Ok(sources)
    }

    /// Links are followed, so that agents can share code, but not to a folder that is `above`.
    fn add(&mut self, relative: &Path, above: &[&Path]) -> Result<(), Problem> {
        let folder = self.folder.join(relative);
        let unreadable = |error| unusable(&folder, &error);
        let real = folder.canonicalize().map_err(unreadable)?;
        if above.iter().any(|outer| outer.starts_with(&real)) {
            return Ok(());
        }
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name();
            if name.as_encoded_bytes().starts_with(b".") || SKIPPED.iter().any(|one| name == *one) {
                continue;
            }
            let path = folder.join(&name);
            if path.is_file() && !has_extension(&path, RESULTS) {
                self.files.push(relative.join(name));
            } else if path.is_dir() && !MARKERS.iter().any(|marker| path.join(marker).exists()) {
                self.add(&relative.join(name), &[above, &[&real]].concat())?;
            }
        }
        Ok(())
    }

    pub fn ending_in(&self, extensions: &[&str]) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(move |file| has_extension(file, extensions))
    }

    /// Of the names and contents. Times play no part.
    pub fn hash(&self) -> Result<[u8; 32], Problem> {
        let mut all = Sha256::new();
        for file in &self.files {
            let (path, mut content) = (self.folder.join(file), Sha256::new());
            File::open(&path)
                .and_then(|mut file| io::copy(&mut file, &mut content))
                .map_err(|error| unusable(&path, &error))?;
            all.update(Sha256::digest(file.as_os_str().as_encoded_bytes()));
            all.update(content.finalize());
        }
        Ok(all.finalize().into())
    }

    pub fn copy_to(&self, folder: PathBuf) -> Result<Sources, Problem> {
        for file in &self.files {
            let (from, to) = (self.folder.join(file), folder.join(file));
            fs::create_dir_all(to.with_file_name(""))
                .and_then(|()| fs::copy(&from, to))
                .map_err(|error| unusable(&from, &error))?;
        }
        Ok(Sources { folder, files: self.files.clone() })
    }
}

fn unusable(path: &Path, error: &io::Error) -> Problem {
    let help = "make it readable, or move it out of the agent's folder";
    Problem::new(path.display(), format!("the build cannot take it in: {error}"), help)
}
