//! The organizer's file of language models. The comments on its fields are what editors show.

use super::Grants;
use super::client::Endpoint;
use crate::Problem;
use crate::error::suggest;
use crate::yaml::{Located, Source};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ureq::http::Uri;

/// Language models, by the names that manifests use.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(title = "Agon language models")]
pub struct ModelFile(IndexMap<String, Located<Model>>);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Model {
    /// An OpenAI-compatible base URL, to which `/chat/completions` is added.
    pub url: String,
    /// The endpoint's id for the model.
    pub model: String,
    /// The environment variable that holds the key. Omitted: no key is sent.
    key_env: Option<String>,
    /// Allows a key to go over plain HTTP to another machine.
    #[serde(default)]
    insecure: bool,
    /// For one seat, prompts and replies together.
    #[serde(default = "number::<100_000>")]
    pub tokens_per_turn: u64,
    /// For one seat, prompts and replies together.
    #[serde(default = "number::<600_000>")]
    pub tokens_per_game: u64,
    /// The longest reply, reasoning included.
    #[serde(default = "number::<8192>")]
    pub tokens_per_reply: u64,
    /// Sent with every request, over the agent's own: `temperature`, `reasoning_effort` and the
    /// like. They are public.
    #[serde(default)]
    pub sampling: serde_json::Map<String, serde_json::Value>,
    /// Whether to pass on an agent's schema. Even if so, a request that is refused is sent again without.
    #[serde(default = "yes")]
    pub structured: bool,
    /// How often a request is sent before the model is `unavailable`.
    #[serde(default = "number::<4>")]
    pub attempts: u64,
    /// Seconds for one attempt.
    #[serde(default = "seconds::<180>")]
    pub timeout_s: f64,
    /// Seconds for all attempts and the waits between them.
    #[serde(default = "seconds::<600>")]
    pub deadline_s: f64,
}

fn number<const N: u64>() -> u64 {
    N
}

fn seconds<const N: u32>() -> f64 {
    N.into()
}

fn yes() -> bool {
    true
}

/// Keys of a request that `sampling` may not set.
const RESERVED: [&str; 7] =
    ["model", "messages", "stream", "n", "max_tokens", "max_completion_tokens", "response_format"];

impl ModelFile {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The endpoint's own id for a model.
    pub fn id(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|model| model.model.as_str())
    }

    /// The models with these names, their keys read. `source` is the file that they are in.
    pub fn grant<'a>(
        &self,
        source: &Source,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Grants, Problem> {
        let open = |name: &str| {
            let lacking = || {
                Problem::new(
                    &source.name,
                    format!("it has no model `{name}`"),
                    suggest(name, self.names()),
                )
            };
            let model = self.0.get(name).ok_or_else(lacking)?;
            // Someone will paste a key into this file, so its lines are never shown.
            let endpoint = model.open().map_err(|(cause, help)| {
                source.problem_at(model, format!("`{name}`: {cause}"), help).without_excerpt()
            })?;
            Ok((name.to_owned(), endpoint))
        };
        names.into_iter().map(open).collect::<Result<_, _>>().map(Grants)
    }
}

impl Model {
    fn open(&self) -> Result<Endpoint, (String, &'static str)> {
        let refuse = |cause: &str, help| Err((cause.to_owned(), help));
        let (base, query) = self.url.split_at(self.url.find('?').unwrap_or(self.url.len()));
        let base = base.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
        let url = format!("{base}/chat/completions{query}").parse::<Uri>().ok();
        let Some(url) = url.filter(|url| {
            matches!(url.scheme_str(), Some("http" | "https")) && !base.contains('@')
        }) else {
            return refuse(
                "its `url` is not usable",
                "write one such as https://api.example.com/v1, with no key in it",
            );
        };
        let sensible = |seconds: f64| seconds > 0.0 && seconds <= 86_400.0;
        if self.key_env.is_some() && crate::http::is_exposed(&url) && !self.insecure {
            refuse(
                "its key would cross the network unencrypted",
                "use https, or add `insecure: true`",
            )
        } else if [self.tokens_per_turn, self.tokens_per_game, self.tokens_per_reply, self.attempts]
            .contains(&0)
        {
            refuse("a token cap or `attempts` is 0", "give at least 1, or leave it out")
        } else if !sensible(self.timeout_s) || !sensible(self.deadline_s) {
            refuse(
                "`timeout_s` or `deadline_s` is out of range",
                "give more than 0 seconds, and at most a day",
            )
        } else if let Some(key) = RESERVED.iter().find(|&&key| self.sampling.contains_key(key)) {
            refuse(
                &format!("`sampling` may not set `{key}`"),
                "remove it; `tokens_per_reply` caps a reply",
            )
        } else {
            Ok(Endpoint::new(self.clone(), url, self.key_env.as_deref().map(read_key).transpose()?))
        }
    }
}

fn read_key(variable: &str) -> Result<String, (String, &'static str)> {
    // Anything but the usual capitals may be the key itself.
    let is_name = variable.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    let shown = if is_name { variable } else { "that `key_env` names" };
    match std::env::var(variable).unwrap_or_default().trim() {
        "" => Err((
            format!("the variable {shown} is not set"),
            "export the key in it; the key itself never goes in this file",
        )),
        key if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(key.to_owned()),
        _ => Err((
            format!("the variable {shown} holds more than a key"),
            "export just the key in it",
        )),
    }
}
