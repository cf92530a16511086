//! JavaScript, through jco's componentize-js.

use super::tool::{Missing, Tool, quoted};
use super::{Job, snapshot};
use agon_runtime::Result;
use std::path::Path;

const OLDEST_NODE: [u32; 2] = [20, 19];
const INSTALL_NODE: &str = "nvm install 20.20.2";
const JCO: &str = "@bytecodealliance/jco@1.43.0";
const LIBRARY: &str = "@bytecodealliance/componentize-js";
const VERSION: &str = "0.23.0";

/// `jco componentize` takes several files only by bundling them, and a stack trace then names no
/// file or line that the author wrote. So this calls the library beneath it.
const SCRIPT: &str = include_str!("componentize.mjs");

pub(super) fn tool(folder: &Path) -> Result<Tool, Missing> {
    let unfit = |fact: &str| {
        let [major, minor] = OLDEST_NODE;
        let cause = format!("JavaScript needs Node.js {major}.{minor} or later, but {fact}");
        Missing { cause, install: INSTALL_NODE.to_owned() }
    };
    let mut node = Tool::find("componentize-js", folder, [("node".into(), &[][..])], "--version")
        .ok_or_else(|| unfit("`node` is not installed"))?;
    let numbers = node.version.trim_start_matches('v').split('.');
    if numbers.map_while(|number| number.parse::<u32>().ok()).lt(OLDEST_NODE) {
        return Err(unfit(&format!("`node` is {}", node.version)));
    }
    let install = format!("npm install --prefix {} -DE {JCO} {LIBRARY}@{VERSION}", quoted(folder));
    let Some(version) = installed_version(folder) else {
        return Err(Missing { cause: "jco and componentize-js are not installed".into(), install });
    };
    node.untested = (version != VERSION).then_some(install);
    node.version = version;
    Ok(node)
}

/// Looks where Node.js will: in the folder's `node_modules`, and then in those above.
fn installed_version(folder: &Path) -> Option<String> {
    folder.canonicalize().ok()?.ancestors().find_map(|folder| {
        let text = std::fs::read(folder.join("node_modules").join(LIBRARY).join("package.json"));
        let package: serde_json::Value = serde_json::from_slice(&text.ok()?).ok()?;
        Some(package["version"].as_str()?.to_owned())
    })
}

pub(super) fn build(job: &Job) -> Result<Vec<u8>> {
    snapshot::build(job, |command, copies, wit| {
        command.args(["--input-type=module", "--eval", SCRIPT]);
        command.args([copies, wit]).arg(job.world.name).arg(job.output());
    })
}
