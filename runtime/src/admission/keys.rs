//! Keys that an adapter reads and nothing sends. jq makes them null, so the slip is silent.
//!
//! The programs are only scanned. Parsing them here would run a contestant's nesting on our stack.

use super::Finding;
use crate::Problem;
use crate::error::suggest;
use crate::manifest::{ANT_MEMORY, Located, MEMORY, Manifest};
use crate::yaml::Source;
use agon_games::Sample;
use regex::Regex;
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const MAX_WARNINGS: usize = 10;
/// Those of `$limits`, of a repair call, and of what jq's own functions return.
const ALWAYS: &str =
    "turn_ms fuel ram memory rejected key value offset length string captures name";
const WITH_A_MODEL: &str = "reply rejected_reply content finish_reason exchanges_left ask";

/// A comment, a string, a path of keys with the variable that it starts from, or another word.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let (word, text) = (r"[A-Za-z_][A-Za-z0-9_]*", r#""(?:[^"\\]|\\.)*""#);
    let key = format!(r#"\.(?:{word}|"{word}"|\["{word}"\])"#);
    let pattern = format!(
        r"#.*|(?<from>\${word})?(?<path>(?:{key}\??)+)|[0-9][0-9.e]*|(?<own>{text}|{word})"
    );
    Regex::new(&pattern).expect("the pattern is tested")
});

#[derive(Default)]
pub struct Known {
    /// The observation's own.
    top: BTreeSet<String>,
    /// At any depth, in observations and in the agent's outputs.
    any: BTreeSet<String>,
}

impl Known {
    pub fn of(samples: &[Sample]) -> Known {
        let mut known = Known::default();
        for view in samples.iter().flat_map(|sample| sample.views.last()) {
            let view: Value = serde_json::from_str(&view.json).unwrap_or_default();
            known
                .top
                .extend(view.as_object().into_iter().flat_map(|fields| fields.keys().cloned()));
            known.add(&view);
        }
        known
    }

    /// Takes the keys of an output. A very large one is a table, not a record.
    pub fn learn(&mut self, json: &str) {
        if json.len() <= 1 << 16 {
            self.add(&serde_json::from_str(json).unwrap_or_default());
        }
    }

    fn add(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(fields) => {
                self.any.extend(fields.keys().cloned());
                fields.values().for_each(|field| self.add(field));
            }
            _ => {}
        }
    }

    /// The engine takes a key without its dot for a misspelt function.
    pub fn reword(&self, problem: &mut Problem) {
        let name = problem
            .cause
            .strip_prefix("there is no function `")
            .map(|name| name.trim_end_matches('`'));
        if let Some(key) = name.filter(|name| self.any.contains(*name)) {
            problem.help = format!("write `.{key}` to read that key");
        }
    }

    pub fn unsent(&self, manifest: &Manifest, source: &Source) -> Vec<Finding> {
        let inputs = manifest.input_adapters().map(|program| (program, false));
        let programs = inputs.chain(manifest.orders.iter().map(|program| (program, true)));
        let slips = programs.flat_map(|(program, is_orders)| {
            self.scan(manifest, program, is_orders).into_iter().map(move |slip| (program, slip))
        });
        let explain = |(program, (offset, key)): (&Located<String>, (usize, &str))| {
            let help = match key {
                MEMORY | ANT_MEMORY => format!("declare `{key}` under `outputs:`"),
                _ => {
                    let outputs = manifest.outputs().map(|(name, _)| name);
                    let near = suggest(key, self.any.iter().map(String::as_str).chain(outputs));
                    let all = Vec::from_iter(self.top.iter().map(String::as_str)).join(", ");
                    if near.ends_with('?') { near } else { format!("the observation has: {all}") }
                }
            };
            let cause = format!("nothing sends the key `{key:.40}`, so it is always null");
            Finding::from(&source.problem_within(program, offset, cause, help)).coded("unknown_key")
        };
        slips.take(MAX_WARNINGS).map(explain).collect()
    }

    /// Each unknown key, with its offset.
    fn scan<'a>(
        &self,
        manifest: &Manifest,
        program: &'a str,
        is_orders: bool,
    ) -> Vec<(usize, &'a str)> {
        let tokens = Vec::from_iter(TOKEN.captures_iter(program));
        // A word or string of the program's own may be a key of an object that it builds.
        let own =
            tokens.iter().filter_map(|token| Some(token.name("own")?.as_str().trim_matches('"')));
        let mut own = BTreeSet::from_iter(own);
        let mut added =
            BTreeSet::from_iter(manifest.llm.iter().flat_map(|_| WITH_A_MODEL.split(' ')));
        added.extend(
            [MEMORY, ANT_MEMORY].into_iter().filter(|name| manifest.output(name).is_some()),
        );
        added.insert("rejected");
        own.extend(manifest.outputs().map(|(name, _)| name).filter(|_| is_orders));

        let mut slips = Vec::new();
        for token in &tokens {
            let Some(path) = token.name("path") else { continue };
            let from = token.name("from").map(|variable| variable.as_str());
            let keys =
                path.as_str().split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            for (depth, key) in keys.filter(|key| !key.is_empty()).enumerate() {
                let is_known = match (from, depth) {
                    // What lies below is the agent's own, or its model's.
                    _ if added.contains(key) => break,
                    (Some("$obs"), 0) => self.top.contains(key),
                    (None, 0) if [MEMORY, ANT_MEMORY].contains(&key) => own.contains(key),
                    _ => {
                        self.any.contains(key)
                            || own.contains(key)
                            || ALWAYS.split(' ').any(|known| known == key)
                    }
                };
                if !is_known {
                    slips.push((key.as_ptr().addr() - program.as_ptr().addr(), key));
                    break;
                }
            }
        }
        slips
    }
}
