//! A new agent's first files.

use crate::build::{Language, MANIFEST};
use agon_runtime::{Problem, Result, printable};
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

const GITIGNORE: &str = ".gitignore";
const MAX_NAME: usize = 64;

macro_rules! text {
    ($($part:literal),+) => {
        include_str!(concat!("../../sample-agents/starters/", $($part),+))
    };
}

/// What depends on the game.
struct Starters {
    game: &'static str,
    opponent: &'static str,
    number_inputs: &'static str,
    outputs: &'static str,
    rust: &'static str,
    python: &'static str,
    javascript: &'static str,
    c: &'static str,
    cpp: &'static str,
}

macro_rules! starters {
    ($game:literal, $opponent:literal) => {
        Starters {
            game: $game,
            opponent: $opponent,
            number_inputs: text!($game, "/number-inputs.yaml"),
            outputs: text!($game, "/outputs.yaml"),
            rust: text!($game, "/bot.rs"),
            python: text!($game, "/bot.py"),
            javascript: text!($game, "/bot.js"),
            c: text!($game, "/bot.c"),
            cpp: text!($game, "/bot.cpp"),
        }
    };
}

static STARTERS: [Starters; 2] =
    [starters!("ants", "builtin:forager"), starters!("land-wars", "builtin:expander")];

#[derive(Serialize)]
pub struct Started {
    pub name: String,
    pub game: &'static str,
    pub language: Language,
    /// Those that were written, relative to the folder. The first is the one that plays.
    pub files: Vec<&'static str>,
    /// A built-in agent to measure it against.
    #[serde(skip)]
    pub opponent: &'static str,
}

/// Writes a starter into `folder`, which is made if need be. No file is ever overwritten.
pub fn create(folder: &Path, game: &str, language: Language) -> Result<Started> {
    let game = agon_games::find(game)?.rules().name;
    let starters = STARTERS.iter().find(|starters| starters.game == game).ok_or_else(|| {
        Problem::new(game, "this game has no starter", "write its agent.yaml yourself")
    })?;
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    let name = name_after(&folder.canonicalize().map_err(|error| unwritable(folder, &error))?);

    let is_taken = |file: &str| folder.join(file).symlink_metadata().is_ok();
    let mut files = starters.files(language, &name);
    // A repository's own is no reason to refuse.
    files.retain(|(file, _)| *file != GITIGNORE || !is_taken(file));
    let names = Vec::from_iter(files.iter().map(|(file, _)| *file));
    let taken = Vec::from_iter(names.iter().copied().filter(|file| is_taken(file)));
    if !taken.is_empty() {
        let cause = format!("it already holds {}", taken.join(", "));
        let help = "name a new folder; nothing was written";
        return Err(Problem::new(folder.display(), cause, help).into());
    }
    for (done, (file, text)) in files.iter().enumerate() {
        let path = folder.join(file);
        if let Err(error) = write_new(&path, text) {
            // Half a starter would stand in the way of the next try.
            names[..done].iter().for_each(|file| _ = fs::remove_file(folder.join(file)));
            return Err(unwritable(&path, &error).into());
        }
    }
    Ok(Started { name, game, language, files: names, opponent: starters.opponent })
}

impl Starters {
    fn files(&self, language: Language, name: &str) -> Vec<(&'static str, String)> {
        let (json, header) = (text!("json-inputs.yaml"), ("agon.h", text!("c/agon.h")));
        let (sources, inputs, ignored): (&[_], _, _) = match language {
            Language::Rust => (
                &[
                    ("src/bot.rs", self.rust),
                    ("src/main.rs", text!("rust/main.rs")),
                    ("Cargo.toml", text!("rust/Cargo.toml")),
                ],
                json,
                "/target/\n",
            ),
            Language::Python => (
                &[("bot.py", self.python), ("main.py", text!("python/main.py"))],
                json,
                "/.venv/\n__pycache__/\n",
            ),
            Language::JavaScript => (
                &[
                    ("bot.js", self.javascript),
                    ("main.js", text!("javascript/main.js")),
                    ("package.json", text!("javascript/package.json")),
                ],
                json,
                "/node_modules/\n",
            ),
            Language::C => (&[("bot.c", self.c), header], self.number_inputs, "/.venv/\n"),
            Language::Cpp => (&[("bot.cpp", self.cpp), header], self.number_inputs, "/.venv/\n"),
        };
        // A JSON string is YAML, whatever it holds. It goes in last, since it may hold `GAME`.
        let name = serde_json::Value::from(name).to_string();
        let heading = text!("heading.yaml").replace("GAME", self.game).replace("NAME", &name);
        let mut files = Vec::from_iter(sources.iter().map(|&(file, text)| (file, text.to_owned())));
        files.push((MANIFEST, [&heading, inputs, self.outputs].join("\n")));
        files.push((GITIGNORE, [text!("gitignore"), ignored].concat()));
        files
    }
}

/// As much of the folder's name as a manifest allows.
fn name_after(folder: &Path) -> String {
    let name = printable(&folder.file_name().unwrap_or_default().to_string_lossy());
    let name: String = name.trim().chars().take(MAX_NAME).collect();
    if name.is_empty() { "agent".to_owned() } else { name }
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let help = "name a new folder, in a place that you may write to";
    Problem::new(path.display(), format!("it cannot be made: {error}"), help)
}
