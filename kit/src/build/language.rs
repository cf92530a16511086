//! The languages, and which one a folder is written in.

use super::sources::Sources;
use super::tool::{Missing, Tool};
use super::{javascript, python, rust, zig};
use agon_runtime::{Problem, suggest};
use serde::{Serialize, Serializer};
use std::path::Path;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    C,
    Cpp,
}

use Language::*;

const ALL: [Language; 5] = [Rust, Python, JavaScript, C, Cpp];

impl Language {
    pub fn name(self) -> &'static str {
        self.spellings()[0]
    }

    fn spellings(self) -> &'static [&'static str] {
        match self {
            Rust => &["rust", "rs"],
            Python => &["python", "py"],
            JavaScript => &["javascript", "js"],
            C => &["c"],
            Cpp => &["cpp", "c++"],
        }
    }

    /// What has yet to be installed before `folder` can be built.
    pub fn missing_tool(self, folder: &Path) -> Option<Missing> {
        self.tool(folder).err()
    }

    pub(super) fn tool(self, folder: &Path) -> Result<Tool, Missing> {
        match self {
            Rust => rust::tool(folder),
            Python => python::tool(folder),
            JavaScript => javascript::tool(folder),
            C | Cpp => zig::tool(folder),
        }
    }

    /// The file that shows a folder to be in this language.
    fn sign(self) -> &'static str {
        match self {
            Rust => "Cargo.toml",
            Python => "main.py",
            JavaScript => "main.js",
            C => "*.c",
            Cpp => "*.cpp",
        }
    }

    fn is_in(self, sources: &Sources) -> bool {
        match self {
            C => sources.ending_in(zig::C).next().is_some(),
            Cpp => sources.ending_in(zig::CPP).next().is_some(),
            _ => sources.folder.join(self.sign()).is_file(),
        }
    }

    pub(super) fn choose(sources: &Sources, wanted: Option<Language>) -> Result<Language, Problem> {
        let candidates = wanted.as_ref().map_or(&ALL[..], std::slice::from_ref);
        let mut found = Vec::from_iter(candidates.iter().copied().filter(|one| one.is_in(sources)));
        // C can be part of a C++ program, and either can be part of a crate or a Python package.
        for part in [C, Cpp] {
            if found.len() > 1 {
                found.retain(|&language| language != part);
            }
        }
        let list = |languages: &[Language], word: fn(Language) -> &'static str, joint| {
            Vec::from_iter(languages.iter().copied().map(word)).join(joint)
        };
        let (cause, help) = match found[..] {
            [only] => return Ok(only),
            [] => (
                format!("there is no source to build: no {}", list(candidates, Self::sign, ", ")),
                "add one, as `agon new` does; build any other language with its own tools".into(),
            ),
            _ => (
                format!("it holds {}", list(&found, Self::sign, " and ")),
                format!("choose one with --lang {}", list(&found, Self::name, " or --lang ")),
            ),
        };
        Err(Problem::new(sources.folder.display(), cause, help))
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(given: &str) -> Result<Language, String> {
        let lower = given.to_lowercase();
        let found = ALL.into_iter().find(|one| one.spellings().contains(&lower.as_str()));
        found.ok_or_else(|| suggest(given, ALL.map(Language::name)))
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
