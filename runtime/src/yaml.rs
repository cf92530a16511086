//! Strict YAML, with every value's place kept for messages.

use crate::error::suggest;
use crate::{Problem, files};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_saphyr::{Location, MessageFormatter, Spanned, UserMessageFormatter};
use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

/// The largest manifest or class file.
pub const MAX_SIZE: u64 = 1 << 20;

/// A value, and where in its file it starts, in characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct Located<T> {
    pub value: T,
    #[serde(skip)]
    start: usize,
}

impl<T> Located<T> {
    /// Another value, which messages place here too.
    pub fn beside<U>(&self, value: U) -> Located<U> {
        Located { value, start: self.start }
    }
}

impl<T> std::ops::Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Self, D::Error> {
        Spanned::deserialize(yaml)
            .map(|found| Located { value: found.value, start: start_of(&found.defined) })
    }
}

impl<T: JsonSchema> JsonSchema for Located<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

fn start_of(location: &Location) -> usize {
    location.span().offset() as usize
}

/// A YAML file's name and text.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: Arc<str>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Source, Problem> {
        Ok(Source {
            name: path.display().to_string(),
            text: files::read_text(path, MAX_SIZE)?.into(),
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        use serde_saphyr::Error as Yaml;
        // Or aliases could make one file count as many, in all that is compiled from it.
        let budget = serde_saphyr::budget! { max_total_scalar_bytes: MAX_SIZE as usize };
        let options = serde_saphyr::options! { with_snippet: false, budget: budget };
        serde_saphyr::from_str_with_options(&self.text, options).map_err(|error| {
            let message =
                || UserMessageFormatter.format_message(error.original_error()).into_owned();
            let (cause, help) = match error.original_error() {
                Yaml::SerdeUnknownField { field, expected, .. } => {
                    (format!("unknown key `{field:.40}`"), suggest(field, expected.iter().copied()))
                }
                Yaml::SerdeMissingField { field, .. } => {
                    (format!("the key `{field}` is missing"), format!("add `{field}:`"))
                }
                Yaml::DuplicateMappingKey { key, .. } => (
                    format!("the key `{:.40}` is given twice", key.as_deref().unwrap_or("")),
                    "keep one".to_owned(),
                ),
                Yaml::Unexpected { expected, .. } if expected.contains("string") => (
                    "this should be text".to_owned(),
                    "quote it, or write it under a `|`: YAML takes a leading [ or { for its own"
                        .to_owned(),
                ),
                Yaml::Unexpected { expected, .. } if expected.contains("mapping") => (
                    "this should be `key: value` lines".to_owned(),
                    "indent them under their heading; SPEC.md lists the keys".to_owned(),
                ),
                Yaml::InvalidScalar { .. } => {
                    ("this should be a whole number".to_owned(), "write it in digits".to_owned())
                }
                Yaml::Budget { .. } => (
                    "it is too large or too deeply nested, with its aliases written out".to_owned(),
                    "use fewer values, levels and aliases".to_owned(),
                ),
                Yaml::Eof { .. } => {
                    ("the file is empty".to_owned(), "SPEC.md lists its keys".to_owned())
                }
                _ if message().contains("tabs") => (message(), "indent with spaces".to_owned()),
                _ => (message(), "correct the YAML here; SPEC.md has examples".to_owned()),
            };
            self.problem(error.location().as_ref().map_or(0, start_of), "", cause, help)
        })
    }

    pub fn problem_at<T>(
        &self,
        value: &Located<T>,
        cause: impl Display,
        help: impl Display,
    ) -> Problem {
        self.problem(value.start, "", cause, help)
    }

    /// A problem `offset` bytes into a text value.
    pub fn problem_within(
        &self,
        text: &Located<String>,
        offset: usize,
        cause: impl Display,
        help: impl Display,
    ) -> Problem {
        let through = text.value.ceil_char_boundary(offset + 1);
        self.problem(text.start, &text.value[..through], cause, help)
    }

    /// Points at the last character of `trail`, found from `start` on. Indentation, quotes and
    /// escapes lie between its characters in the file, and are stepped over.
    fn problem(
        &self,
        start: usize,
        trail: &str,
        cause: impl Display,
        help: impl Display,
    ) -> Problem {
        let mut rest = self.text.char_indices().skip(start);
        let first = rest.clone().next().map_or(self.text.len(), |(at, _)| at);
        let marks = trail.chars().filter(|mark| !mark.is_whitespace());
        let at = marks
            .map_while(|mark| rest.find(|&(_, letter)| letter == mark))
            .last()
            .map_or(first, |(at, _)| at);
        let word = self.text[at..]
            .find(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter));
        let end = self.text.ceil_char_boundary(at + word.unwrap_or(self.text.len() - at).max(1));
        Problem {
            excerpt: Some((self.text.clone(), at..end)),
            ..Problem::new(&self.name, cause, help)
        }
    }
}
