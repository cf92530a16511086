//! C and C++, through Zig's clang. Its cache goes by content, headers included.

use super::tool::{Missing, Tool, Wheel};
use super::{Job, Language, read_output};
use agon_runtime::Result;
use std::path::Path;

pub(super) const C: &[&str] = &["c"];
pub(super) const CPP: &[&str] = &["cpp", "cc", "cxx"];

const ZIG: Wheel = Wheel {
    tool: "zig",
    package: "ziglang",
    version: "0.17.1",
    script: "python-zig",
    through_python: &["-m", "ziglang"],
    version_argument: "version",
};

/// Zig turns `assert` off when it optimises, unless it is told otherwise.
const FLAGS: &[&str] =
    &["--target=wasm32-wasi", "-O2", "-UNDEBUG", "-msimd128", "-fno-exceptions", "-Wall", "-I."];
/// The author's own, one to a line. clangd reads this file too.
const MORE_FLAGS: &str = "compile_flags.txt";

pub(super) fn tool(folder: &Path) -> Result<Tool, Missing> {
    ZIG.find(folder)
}

pub(super) fn build(job: &Job, language: Language) -> Result<Vec<u8>> {
    if job.previous.is_none() {
        (job.announce)("Zig's first build on a machine takes up to a minute");
    }
    let mut command = job.tool.command();
    command.arg(if language == Language::Cpp { "c++" } else { "cc" }).args(FLAGS);
    let more = job.sources.folder.join(MORE_FLAGS);
    if more.exists() {
        let flags = agon_runtime::files::read_text(&more, 1 << 20)?;
        command.args(flags.lines().map(str::trim).filter(|flag| !flag.is_empty()));
    }
    // With `./`, no file's name is taken for an option.
    let extensions = [C, if language == Language::Cpp { CPP } else { &[] }].concat();
    command.args(job.sources.ending_in(&extensions).map(|file| Path::new(".").join(file)));
    job.tool.run(command.arg("-o").arg(job.output()).stdout(std::io::stderr()))?;
    let module = read_output(&job.output())?;
    Ok(without_dwarf(&module).unwrap_or(module))
}

/// Zig's libraries bring megabytes of DWARF, and its own stripping takes the function names too.
fn without_dwarf(module: &[u8]) -> Option<Vec<u8>> {
    let (header, mut sections) = module.split_at_checked(8)?;
    let mut kept = header.to_vec();
    while let [id, sized @ ..] = sections {
        let (content, rest) = split_sized(sized)?;
        if *id != 0 || !split_sized(content)?.0.starts_with(b".debug_") {
            kept.extend(&sections[..sections.len() - rest.len()]);
        }
        sections = rest;
    }
    Some(kept)
}

/// As many bytes as the leading LEB128 number says, and the rest.
fn split_sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (number, rest) = bytes.split_at(bytes.iter().take(5).position(|byte| *byte < 0x80)? + 1);
    rest.split_at_checked(number.iter().rfold(0, |size, byte| size << 7 | usize::from(byte & 0x7f)))
}
