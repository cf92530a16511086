//! The first files of a new agent or game.

use crate::build::{GAME, GAME_WIT, Language, MANIFEST, SAMPLE_AGENT};
use agon_games::{Seed, Setup};
use agon_runtime::{Problem, Result, games, printable};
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
    opponent: Option<&'static str>,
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
            opponent: Some($opponent),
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

/// For an organizer's own game. Its code has "ORDERS" where some legal ones belong.
static ANY: Starters = Starters {
    game: "",
    opponent: None,
    number_inputs: text!("any/number-inputs.yaml"),
    outputs: text!("any/outputs.yaml"),
    rust: text!("any/bot.rs"),
    python: text!("any/bot.py"),
    javascript: text!("any/bot.js"),
    c: text!("any/bot.c"),
    cpp: text!("any/bot.c"),
};

#[derive(Serialize)]
pub struct Started {
    pub name: String,
    pub game: &'static str,
    pub language: Language,
    /// Those that were written, relative to the folder. The first is the one that plays.
    pub files: Vec<String>,
    /// A built-in agent to measure it against.
    #[serde(skip)]
    pub opponent: Option<&'static str>,
}

/// Writes an agent into `folder`. An organizer's own game is copied in beside it.
pub fn create(folder: &Path, game_name: &Path, language: Language) -> Result<Started> {
    let (game, name) = (games::find(game_name)?, name_after(folder)?);
    let rules = game.rules();
    let starters = STARTERS.iter().find(|starters| starters.game == rules.id()).unwrap_or(&ANY);
    let mut files = starters.files(language, &name, rules.name);
    if rules.component.is_some() {
        let mut play = game.start(&Setup::new(*rules.seats.start(), 0.into()))?;
        let mover = (0..*rules.seats.start()).find(|&seat| play.to_move(seat)).unwrap_or(0);
        let orders = play.random_orders(mover, &mut Seed::from(0).dice())?;
        // Compact JSON has no control characters, so all five languages read this string alike.
        files[0].1 = files[0].1.replace("\"ORDERS\"", &serde_json::Value::from(orders).to_string());
    }
    let mut files =
        Vec::from_iter(files.into_iter().map(|(file, text)| (file.to_owned(), text.into_bytes())));
    if rules.component.is_some() && !folder.join(games::FILE).exists() {
        files.push((games::FILE.to_owned(), games::read(game_name)?));
    }
    Ok(Started {
        name,
        game: rules.name,
        language,
        files: write_all(folder, files)?,
        opponent: starters.opponent,
    })
}

/// Writes light cycles into `folder`, under the folder's name, with an agent in `bot`. Returns the
/// name and the files, of which the first has the rules.
pub fn create_game(folder: &Path) -> Result<(String, Vec<String>)> {
    macro_rules! sample {
        ($file:literal) => {
            include_str!(concat!("../../sample-games/light-cycles/", $file))
        };
    }
    let own = name_after(folder)?.to_lowercase();
    let words =
        own.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("-");
    let is_usable = name.starts_with(char::is_alphabetic) && agon_games::find(&name).is_err();
    let name = format!("{:.40}", if is_usable { name } else { format!("game-{name}") });
    let own = [
        ("src/game.rs", sample!("src/game.rs").replace("\"light-cycles\"", &format!("\"{name}\""))),
        ("src/lib.rs", sample!("src/lib.rs").to_owned()),
        ("RULES.md", sample!("RULES.md").to_owned()),
        (GAME_WIT, GAME.wit.to_owned()),
        ("Cargo.toml", sample!("starter.toml").to_owned()),
        (GITIGNORE, [text!("gitignore"), "/target/\n"].concat()),
    ];
    let bot = Starters { rust: sample!("bot.rs"), ..ANY }.files(Language::Rust, "bot", &name);
    let bot =
        bot.into_iter().map(|(file, text)| (format!("{SAMPLE_AGENT}/{file}"), text.into_bytes()));
    let files = own.into_iter().map(|(file, text)| (file.to_owned(), text.into_bytes())).chain(bot);
    Ok((name, write_all(folder, files.collect())?))
}

/// No file is ever overwritten. Returns their names.
fn write_all(folder: &Path, mut files: Vec<(String, Vec<u8>)>) -> Result<Vec<String>> {
    let is_taken = |file: &str| folder.join(file).symlink_metadata().is_ok();
    // A repository's own is no reason to refuse.
    files.retain(|(file, _)| file != GITIGNORE || !is_taken(file));
    let names = Vec::from_iter(files.iter().map(|(file, _)| file.clone()));
    let taken = Vec::from_iter(names.iter().map(String::as_str).filter(|file| is_taken(file)));
    if !taken.is_empty() {
        let cause = format!("it already holds {}", taken.join(", "));
        let help = "name a new folder; nothing was written";
        return Err(Problem::new(folder.display(), cause, help).into());
    }
    for (done, (file, content)) in files.iter().enumerate() {
        let path = folder.join(file);
        if let Err(error) = write_new(&path, content) {
            // Half a starter would stand in the way of the next try.
            names[..done].iter().for_each(|file| _ = fs::remove_file(folder.join(file)));
            return Err(unwritable(&path, &error).into());
        }
    }
    Ok(names)
}

impl Starters {
    fn files(&self, language: Language, name: &str, game: &str) -> Vec<(&'static str, String)> {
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
        let heading = text!("heading.yaml").replace("GAME", game).replace("NAME", &name);
        let mut files = Vec::from_iter(sources.iter().map(|&(file, text)| (file, text.to_owned())));
        files.push((MANIFEST, [&heading, inputs, self.outputs].join("\n")));
        files.push((GITIGNORE, [text!("gitignore"), ignored].concat()));
        files
    }
}

/// As much of the folder's name as a manifest allows. The folder is made if need be.
fn name_after(folder: &Path) -> Result<String, Problem> {
    let real = fs::create_dir_all(folder)
        .and_then(|()| folder.canonicalize())
        .map_err(|error| unwritable(folder, &error))?;
    let name = printable(&real.file_name().unwrap_or_default().to_string_lossy());
    let name: String = name.trim().chars().take(MAX_NAME).collect();
    Ok(if name.is_empty() { "agent".to_owned() } else { name })
}

fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    File::create_new(path)?.write_all(content).inspect_err(|_| _ = fs::remove_file(path))
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let help = "name a new folder, in a place that you may write to";
    Problem::new(path.display(), format!("it cannot be made: {error}"), help)
}
