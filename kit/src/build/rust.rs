//! Rust, through Cargo.

use super::tool::{Missing, Tool};
use super::{Job, has_extension, read_output};
use agon_runtime::{Problem, Result, files};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::{env, fs};

const TARGET: &str = "wasm32-wasip2";
const INSTALL: &str = "curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y \
                       --default-toolchain 1.95.0";

/// A line of Cargo's output that tells of files it has made.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

pub(super) fn tool(folder: &Path) -> Result<Tool, Missing> {
    // rustup's folder is on the PATH only from the next login.
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or(env::home_dir().map(|home| home.join(".cargo"))).unwrap_or_default();
    let find = |name: &'static str| {
        let places = [(name.into(), &[][..]), (home.join("bin").join(name).into(), &[])];
        Tool::find(name, folder, places, "--version").ok_or_else(|| Missing {
            cause: format!("{name} is not installed"),
            install: format!("{INSTALL} --target {TARGET}"),
        })
    };
    let cargo = find("cargo")?;
    let library = find("rustc")?.ask(&["--print", "target-libdir", "--target", TARGET]);
    library.filter(|library| Path::new(library).is_dir()).map(|_| cargo).ok_or_else(|| Missing {
        cause: format!("Rust's target {TARGET} is not installed"),
        install: format!("rustup target add {TARGET}"),
    })
}

pub(super) fn build(job: &Job) -> Result<Vec<u8>> {
    let folder = &job.sources.folder;
    // Cargo goes by file times, and so misses an older copy that is put back. It does notice when
    // its result is gone.
    let (record, hash) = (folder.join("target/agon-source"), hex::encode(job.sources.hash()?));
    if job.previous.is_none() || fs::read_to_string(&record).ok().as_ref() != Some(&hash) {
        let results = fs::read_dir(folder.join("target").join(TARGET).join("release/deps"));
        let results = results.into_iter().flatten().flatten().map(|entry| entry.path());
        results
            .filter(|path| has_extension(path, &["wasm"]))
            .for_each(|path| _ = fs::remove_file(path));
    }
    let mut command = job.tool.command();
    // In a shared target folder, Cargo takes two crates of one name for the same.
    command.args(["build", "--release", "--target", TARGET, "--target-dir", "target"]);
    let printed = job.tool.run(command.arg("--message-format=json-render-diagnostics"))?;
    files::write(&record, hash.as_bytes())?;

    let manifest = folder.join("Cargo.toml");
    let made: Vec<_> = printed
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
        .filter(|made| made.manifest_path.canonicalize().ok() == manifest.canonicalize().ok())
        .flat_map(|made| made.filenames)
        .filter(|file| has_extension(file, &["wasm"]))
        .collect();
    let [only] = &made[..] else {
        let cause = format!("the package builds {} wasm files, and one is needed", made.len());
        let help = "give it one binary, or a library with `crate-type = [\"cdylib\"]`";
        return Err(Problem::new(manifest.display(), cause, help).into());
    };
    read_output(only)
}
