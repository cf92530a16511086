//! Failures that stop a command. An agent's failures do not: see `fault`.

use agon_games::GameError;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave cannot be used.
    #[error(transparent)]
    Input(Box<Problem>),
    #[error(transparent)]
    Game(#[from] GameError),
    /// A replay parts from the rules, or from the agents that are said to have played it.
    #[error("{0}")]
    Difference(String),
    /// The machine let us down. No seat is to blame.
    #[error("the host failed: {0}")]
    Host(String),
}

impl Error {
    pub fn host(cause: impl fmt::Display) -> Error {
        Error::Host(format!("{cause:#}"))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Error::Input(Box::new(problem))
    }
}

/// Bad input: where it is, what is wrong, and what to do.
#[derive(Debug)]
pub struct Problem {
    pub file: String,
    pub cause: String,
    pub help: String,
    /// The file's text, and the bytes at fault.
    pub excerpt: Option<(Arc<str>, Range<usize>)>,
    pub topic: Topic,
}

/// Which part of an agent a problem is with. Admission gives it as the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    #[default]
    Manifest,
    Bundle,
    Size,
    Game,
    Adapter,
    Component,
    Import,
    Compile,
}

/// Runs a step that notes the problems that it can get past, and stops at the first of any kind.
pub(crate) fn strictly<T, E: From<Problem>>(
    step: impl FnOnce(&mut Vec<Problem>) -> Result<T, E>,
) -> Result<T, E> {
    let mut found = Vec::new();
    let result = step(&mut found);
    found.into_iter().next().map_or(result, |first| Err(first.into()))
}

impl Problem {
    pub fn new(
        file: impl fmt::Display,
        cause: impl fmt::Display,
        help: impl fmt::Display,
    ) -> Problem {
        Problem {
            file: file.to_string(),
            cause: cause.to_string(),
            help: help.to_string(),
            excerpt: None,
            topic: Topic::default(),
        }
    }

    pub(crate) fn about(self, topic: Topic) -> Problem {
        Problem { topic, ..self }
    }

    /// The file, with the line and column if they are known.
    pub fn place(&self) -> String {
        let Some((text, span)) = &self.excerpt else { return self.file.clone() };
        let lines = || text[..span.start].split('\n');
        let column = lines().next_back().unwrap_or_default().chars().count() + 1;
        format!("{}:{}:{column}", self.file, lines().count())
    }

    /// Names the line, but does not show it.
    pub fn without_excerpt(self) -> Problem {
        Problem { file: self.place(), excerpt: None, ..self }
    }
}

impl std::error::Error for Problem {}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [file, cause, help] = [&self.file, &self.cause, &self.help].map(|text| printable(text));
        let Some((text, span)) = &self.excerpt else {
            return write!(f, "{file}: {cause}\nhelp: {help}");
        };
        let snippet = Snippet::source(&**text)
            .path(&file)
            .annotation(AnnotationKind::Primary.span(span.clone()));
        let report = Level::ERROR
            .no_name()
            .primary_title(&cause)
            .element(snippet)
            .element(Level::HELP.message(&help));
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

/// Text from a user or an agent, made safe for one line of a terminal.
pub fn printable(text: &str) -> String {
    // Controls, line separators, and the marks that reorder text.
    let is_unsafe = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut shown = String::new();
    for letter in text.chars() {
        if is_unsafe(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}

/// Advice on a name that is not among `known`.
pub fn suggest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known = Vec::from_iter(known);
    let given: String = given.to_lowercase().chars().take(64).collect();
    let nearest = known.iter().map(|name| (strsim::osa_distance(&given, name), name)).min();
    match nearest.filter(|(distance, name)| *distance <= name.len().div_ceil(3)) {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "the file lists none; add it".to_owned(),
        None => format!("choose from: {}", known.join(", ")),
    }
}
