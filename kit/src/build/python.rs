//! Python, through componentize-py.

use super::tool::{Missing, Tool, Wheel};
use super::{Job, scratch_failed, snapshot};
use agon_runtime::Result;
use std::path::Path;

const COMPONENTIZE: Wheel = Wheel {
    tool: "componentize-py",
    package: "componentize-py",
    version: "0.25.1",
    script: "componentize-py",
    through_python: &["-c", "import componentize_py; componentize_py.script()"],
    version_argument: "--version",
};

/// Where an author installs libraries, with `pip install --target`.
const PACKAGES: &str = "packages";

pub(super) fn tool(folder: &Path) -> Result<Tool, Missing> {
    COMPONENTIZE.find(folder)
}

pub(super) fn build(job: &Job) -> Result<Vec<u8>> {
    // An empty environment keeps out the machine's packages, which the stamp does not cover.
    let environment = job.scratch.join("environment");
    std::fs::create_dir_all(environment.join("lib/site-packages")).map_err(scratch_failed)?;
    snapshot::build(job, |command, copies, wit| {
        command.env("VIRTUAL_ENV", &environment);
        command.args(["--quiet", "--world", job.world.name, "--wit-path"]).arg(wit);
        command.args(["componentize", "main", "--output"]).arg(job.output());
        for folder in [copies, &copies.join(PACKAGES)].into_iter().filter(|path| path.is_dir()) {
            command.arg("--python-path").arg(folder);
        }
    })
}
