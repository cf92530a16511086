//! Finding and running a compiler.

use agon_runtime::Problem;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PROGRAMS: &str = if cfg!(windows) { ".venv/Scripts" } else { ".venv/bin" };

pub(super) struct Tool {
    name: &'static str,
    program: OsString,
    prefix: &'static [&'static str],
    /// The agent's folder, where it runs.
    folder: PathBuf,
    pub version: String,
    /// If it is not the version that Agon is tested with, the command that installs that one.
    pub untested: Option<String>,
}

/// A tool that is not there.
pub struct Missing {
    pub cause: String,
    /// The command that installs it.
    pub install: String,
}

impl Missing {
    pub(super) fn problem(self, folder: &Path) -> Problem {
        Problem::new(folder.display(), self.cause, format!("run: {}", self.install))
    }
}

/// A tool that PyPI has.
pub(super) struct Wheel {
    pub tool: &'static str,
    pub package: &'static str,
    pub version: &'static str,
    /// The program that pip installs.
    pub script: &'static str,
    /// Python's arguments that run it, since pip's programs are often not on the PATH.
    pub through_python: &'static [&'static str],
    pub version_argument: &'static str,
}

impl Wheel {
    pub fn find(&self, folder: &Path) -> Result<Tool, Missing> {
        // In an environment of its own, since a system's Python often refuses to install anything.
        let install = format!(
            "{PYTHON} -m venv {} && {} install {}=={}",
            quoted(&folder.join(".venv")),
            quoted(&folder.join(VENV_PROGRAMS).join("pip")),
            self.package,
            self.version
        );
        let local = std::path::absolute(folder).unwrap_or_default().join(VENV_PROGRAMS);
        let places = [
            (local.join(self.script).into(), &[][..]),
            (self.script.into(), &[]),
            (PYTHON.into(), self.through_python),
            (self.tool.into(), &[]),
        ];
        match Tool::find(self.tool, folder, places, self.version_argument) {
            Some(tool) if tool.version.ends_with(self.version) => Ok(tool),
            Some(tool) => Ok(Tool { untested: Some(install), ..tool }),
            None => Err(Missing { cause: format!("{} is not installed", self.tool), install }),
        }
    }
}

impl Tool {
    /// The first program, with its leading arguments, that tells its version.
    pub fn find(
        name: &'static str,
        folder: &Path,
        places: impl IntoIterator<Item = (OsString, &'static [&'static str])>,
        version_argument: &str,
    ) -> Option<Tool> {
        places.into_iter().find_map(|(program, prefix)| {
            let (folder, version) = (folder.to_owned(), String::new());
            let tool = Tool { name, program, prefix, folder, version, untested: None };
            Some(Tool { version: tool.ask(&[version_argument])?, ..tool })
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.prefix).current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    /// What it prints, if it succeeds.
    pub fn ask(&self, arguments: &[&str]) -> Option<String> {
        let output = self.command().args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Runs a command with its messages on our stderr, and returns its stdout unless that is set.
    pub fn run(&self, command: &mut Command) -> Result<Vec<u8>, Problem> {
        let problem = |cause, help| Problem::new(self.folder.display(), cause, help);
        let output = command.stderr(Stdio::inherit()).output().map_err(|error| {
            problem(format!("{} cannot be run: {error}", self.name), "install it again".to_owned())
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let mut help = "correct what it reports above, and build again".to_owned();
        if let Some(install) = &self.untested {
            help += &format!("; Agon is tested with another version, from: {install}");
        }
        Err(problem(format!("{} failed ({})", self.name, output.status), help))
    }
}

/// A path as one word of a command that the user is told to type.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    if text.chars().all(|letter| letter.is_alphanumeric() || "/._-+".contains(letter)) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
