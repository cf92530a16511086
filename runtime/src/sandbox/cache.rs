//! Compiled code, kept between runs. Any trouble with it costs a compilation and nothing else.

use super::Refusal;
use super::vetting::unloadable;
use crate::files;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use wasmtime::component::Component;
use wasmtime::{Engine, Module};

/// Past this, the oldest entries go.
const MAX_BYTES: u64 = 4 << 30;
const EXTENSION: &str = "cwasm";
/// The CRC-32 of any bytes that are followed by their own.
const INTACT: u32 = 0x2144_df1c;

/// What wasmtime compiles.
pub trait Artifact: Sized {
    /// `compiled` must be what wasmtime compiled.
    fn from_bytes(engine: &Engine, compiled: &[u8]) -> wasmtime::Result<Self>;

    /// The file must hold what wasmtime compiled.
    fn from_file(engine: &Engine, path: &Path) -> wasmtime::Result<Self>;
}

macro_rules! artifact {
    ($type:ty) => {
        #[expect(unsafe_code, reason = "loading machine code")]
        impl Artifact for $type {
            fn from_bytes(engine: &Engine, compiled: &[u8]) -> wasmtime::Result<Self> {
                // SAFETY: `Cache::load`, the only caller, passes what this process or its child compiled.
                unsafe { <$type>::deserialize(engine, compiled) }
            }

            fn from_file(engine: &Engine, path: &Path) -> wasmtime::Result<Self> {
                // SAFETY: `Cache::load` has checked the file, which is in the user's own cache, and
                // entries are replaced, never rewritten.
                unsafe { <$type>::deserialize_file(engine, path) }
            }
        }
    };
}

artifact!(Module);
artifact!(Component);

pub struct Cache {
    folder: Option<PathBuf>,
    /// Changes with wasmtime's version, its settings and the CPU.
    compiler: u64,
}

/// Holds compiled code that could not be stored, so that each thread need not compile it again.
pub type Spare = OnceLock<Vec<u8>>;

impl Cache {
    pub fn new(folder: Option<PathBuf>, engine: &Engine) -> Cache {
        let mut hasher = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut hasher);
        Cache { folder, compiler: hasher.finish() }
    }

    /// The code with this hash, from the cache or else compiled.
    pub fn load<A: Artifact>(
        &self,
        engine: &Engine,
        hash: &[u8; 32],
        spare: &Spare,
        compile: impl FnOnce() -> Result<Vec<u8>, Refusal>,
    ) -> Result<A, Refusal> {
        let from_bytes = |compiled| Ok(A::from_bytes(engine, compiled).map_err(unloadable)?);
        if let Some(compiled) = spare.get() {
            return from_bytes(compiled);
        }
        let path = self.folder.as_ref().map(|folder| {
            folder.join(format!("{}-{:016x}.{EXTENSION}", hex::encode(hash), self.compiler))
        });
        let stored =
            |path: &PathBuf| is_intact(path).ok()?.then(|| A::from_file(engine, path).ok())?;
        if let Some(artifact) = path.as_ref().and_then(stored) {
            return Ok(artifact);
        }
        let compiled = tracing::info_span!("compile").in_scope(compile)?;
        let kept = path.filter(|path| {
            store(path, &compiled)
                .inspect_err(|error| tracing::warn!(%error, "compiled code is not cached"))
                .is_ok()
        });
        kept.as_ref()
            .and_then(stored)
            .map_or_else(|| from_bytes(spare.get_or_init(|| compiled)), Ok)
    }
}

/// Damaged machine code could do anything, so every byte is checked before any is run.
fn is_intact(path: &Path) -> io::Result<bool> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut crc = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = file.fill_buf()? {
        crc.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(crc.finalize() == INTACT)
}

fn store(path: &Path, compiled: &[u8]) -> io::Result<()> {
    let checksum = crc32fast::hash(compiled).to_le_bytes();
    files::write(path, compiled.chain(&checksum[..])).map_err(io::Error::other)?;
    path.parent().map_or(Ok(()), |folder| trim(folder, MAX_BYTES))
}

fn trim(folder: &Path, max_bytes: u64) -> io::Result<()> {
    let describe = |entry: fs::DirEntry| {
        let file = entry
            .metadata()
            .ok()
            .filter(|_| entry.path().extension().is_some_and(|found| found == EXTENSION))?;
        Some((std::cmp::Reverse(file.modified().ok()?), file.len(), entry.path()))
    };
    let mut newest_first: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    newest_first.sort();
    let mut total = 0;
    for (_, size, path) in newest_first {
        total += size;
        if total > max_bytes {
            // Another process may have got there first.
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[test]
fn trimming_drops_the_oldest_entries_and_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["notes.txt", "old.cwasm", "middle.cwasm", "new.cwasm"];
    for (age, name) in (1..).zip(names) {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_len(10).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(age)).unwrap();
    }
    trim(folder.path(), 25).unwrap();
    assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
}
