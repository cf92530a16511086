//! What the targets share.

use agon_games::{Observation, Seed};
use agon_runtime::{
    Agent, Allocator, Call, Classes, Limits, Package, Problem, Sandbox, Seat, Settings,
};
use std::io::{Cursor, Write};
use std::sync::Arc;
use zip::write::SimpleFileOptions;

pub const MAX_SIZE: u64 = 1 << 20;
pub const HEADING: &str = "agon: 1\nname: fuzz\ngame: ants\ncomponent: agent.wasm\n";

/// A zip with sound checksums, less any file whose name is taken.
pub fn zip<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        if zip.start_file(name, stored).is_ok() {
            zip.write_all(bytes).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Shows every problem, as a command would.
pub fn unzip(bundle: &[u8]) -> Option<Package> {
    let mut found = Vec::new();
    let read = Package::from_bundle(bundle, "fuzz.agon".as_ref(), MAX_SIZE, &mut found);
    let package = read.map_err(|problem| found.push(problem)).ok();
    found.iter().for_each(show);
    package.filter(|_| found.is_empty())
}

pub fn show(problem: &Problem) {
    assert!(problem.place().starts_with(&problem.file) && !problem.help.is_empty());
    let shown = problem.to_string();
    assert!(!shown.contains('\x1b'), "{shown:?}");
}

/// A bundle must load as the agent that it was made from, and pack to the same bytes again.
pub fn repack(package: &Package) {
    let bundle = package.to_bundle();
    let again = Package::from_bundle(&bundle, "again.agon".as_ref(), MAX_SIZE, &mut Vec::new());
    let again = again.unwrap_or_else(|problem| panic!("{problem}"));
    assert_eq!(again.agent_hash(), package.agent_hash());
    assert!(again.to_bundle() == bundle);
}

pub fn sandbox(allocator: Allocator) -> Sandbox {
    Sandbox::new(Settings { cache: None, allocator, is_baseline: false, compiler: None }).unwrap()
}

/// `ports` is the rest of the manifest.
pub fn load(sandbox: &Sandbox, ports: &str, wasm: &[u8]) -> agon_runtime::Result<Arc<Agent>> {
    let manifest = format!("{HEADING}{ports}");
    let bundle = zip([("agent.yaml", manifest.as_bytes()), ("agent.wasm", &[])]);
    Agent::compile(sandbox, unzip(&bundle).unwrap().with_code(wasm.to_vec()), u64::MAX)
        .map(Arc::new)
}

/// One turn with two ants. The host must not fail.
pub fn call(sandbox: &Sandbox, agent: Arc<Agent>, observation: String) -> Call {
    static LIMITS: std::sync::LazyLock<Limits> = std::sync::LazyLock::new(|| {
        let middle = Classes::default().get("middle").unwrap().limits(256);
        Limits { first_turn_fuel: 2_000_000, deadline_ms: 60_000, ram: 4 << 20, ..middle }
    });
    let view = Observation { json: observation, cells: 256, ids: vec![0, 1] };
    Seat::new(agent, 0, Seed::from(1), *LIMITS).call(sandbox, &view, 1).unwrap()
}
