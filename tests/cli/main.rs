//! The `agon` command, as its users run it.

mod bad_input;
mod bundles;
mod check;
mod eval;
mod games;
mod golden;
mod land_wars;
mod league;
mod limits;
mod llm;
mod matches;
mod mistakes;
mod rerun;
mod spec;
mod tools;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Every run has it in `TEST_KEY`.
const KEY: &str = "sk-test-4f9a7c1e5b";

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// An empty folder to work in.
struct Desk(tempfile::TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::Builder::new().prefix("a desk ").tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn copy_guest(&self, guest: &str, to: &str) {
        self.write(to, std::fs::read(project(&format!("guests/{guest}.wasm"))).unwrap());
    }

    /// Makes the folder `bot`, whose manifest goes on with `rest` from line 5.
    fn bot(&self, guest: &str, rest: &str) {
        self.copy_guest(guest, "bot/bot.wasm");
        self.write(
            "bot/agent.yaml",
            format!("agon: 1\nname: bot\ngame: ants\ncomponent: bot.wasm\n{rest}"),
        );
    }

    fn command(&self, line: &str) -> Command {
        let mut agon = Command::new(env!("CARGO_BIN_EXE_agon"));
        agon.args(line.split(' ')).current_dir(self.0.path()).env("TEST_KEY", KEY);
        agon.env("AGON_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        agon
    }

    fn agon(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        let Run { code, stdout, stderr } = self.agon(line);
        let is_quiet = stderr.lines().all(|line| line.contains(" of at most "));
        assert!(code == 0 && is_quiet, "agon {line}\n{stdout}{stderr}");
        stdout
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// It must exit 2, print nothing on stdout, and say each of these.
    #[track_caller]
    fn refuses(&self, line: &str, parts: &[&str]) {
        let Run { code, stdout, stderr } = self.agon(line);
        assert_eq!((code, stdout.as_str()), (2, ""), "agon {line}\n{stderr}");
        assert!(parts.iter().all(|part| stderr.contains(part)), "wanted {parts:?} in\n{stderr}");
    }
}

fn json_lines(text: impl AsRef<[u8]>) -> Vec<Value> {
    str::from_utf8(text.as_ref())
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn seat_of(result: &Value, name: &str) -> usize {
    result["seats"].as_array().unwrap().iter().position(|seat| seat["name"] == name).unwrap()
}
