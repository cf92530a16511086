//! What an agent may ask of its model, and the public record of having asked.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

const MAX_BYTES: usize = 1 << 20;

/// A chat request. Any other key is dropped, so an agent picks no model, tool or address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ask {
    pub(super) messages: Vec<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) top_p: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seed: Option<i64>,
    #[serde(alias = "max_completion_tokens", skip_serializing_if = "Option::is_none")]
    pub(super) max_tokens: Option<std::num::NonZeroU64>,
    /// Kept as written: a model fills a schema's keys in their order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) response_format: Option<Box<RawValue>>,
}

/// Only text: a picture would be an address for the endpoint to fetch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Message {
    role: Role,
    content: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    System,
    Developer,
    User,
    Assistant,
}

impl Ask {
    pub(crate) fn read(json: &str) -> Result<Ask, String> {
        if json.len() > MAX_BYTES {
            return Err(format!("it is larger than {}", bytesize::ByteSize(MAX_BYTES as u64)));
        }
        let wanted = r#"a chat request such as {"messages": [{"role": "user", "content": "..."}]}"#;
        let ask: Ask =
            serde_json::from_str(json).map_err(|why| format!("it must be {wanted}: {why}"))?;
        let format = ask.response_format.as_ref().map(|format| serde_json::from_str(format.get()));
        if ask.messages.is_empty() {
            Err(format!("it has no messages, but must be {wanted}"))
        } else if format.is_some_and(|format| format.map_or(true, |format| refers_outside(&format)))
        {
            Err("each `$ref` in `response_format` must start with `#`".to_owned())
        } else {
            Ok(ask)
        }
    }

    /// Of the messages, as compact JSON.
    pub(super) fn prompt_sha256(&self) -> String {
        hex::encode(Sha256::digest(
            serde_json::to_vec(&self.messages).expect("they are plain data"),
        ))
    }

    /// A guess at the prompt's tokens, for before the endpoint has counted them.
    pub(super) fn estimate(&self) -> u64 {
        self.messages.iter().map(|message| estimate(&message.content)).sum()
    }
}

fn estimate(text: &str) -> u64 {
    4 + text.len() as u64 / 3
}

fn refers_outside(schema: &Value) -> bool {
    match schema {
        Value::Array(items) => items.iter().any(refers_outside),
        Value::Object(fields) => {
            let target = fields.get("$ref").and_then(Value::as_str);
            target.is_some_and(|target| !target.starts_with('#'))
                || fields.values().any(refers_outside)
        }
        _ => false,
    }
}

/// What played: one request to a model, as its public slot records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// The model id that was asked for, and the one that the endpoint returned.
    pub asked: String,
    pub returned: Option<String>,
    /// Every setting of the request, and whether it was `structured` by a schema.
    pub sampling: Map<String, Value>,
    pub prompt_sha256: String,
    pub finish_reason: Option<String>,
    /// `None` if the endpoint gave no count.
    pub tokens: Option<Tokens>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    pub prompt: u64,
    /// Reasoning included.
    pub completion: u64,
}

impl Exchange {
    pub fn was_cut_short(&self) -> bool {
        self.finish_reason.as_deref() == Some("length")
    }
}

/// An exchange with its private side.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub exchange: Exchange,
    /// The model's text, or why there is none.
    pub content: Result<String, String>,
}

impl Reply {
    /// The tokens that it took: by the endpoint's count, or else by a guess.
    pub(super) fn cost(&self, ask: &Ask) -> u64 {
        let counted =
            self.exchange.tokens.map(|tokens| tokens.prompt.saturating_add(tokens.completion));
        self.content
            .as_ref()
            .map_or(0, |content| counted.unwrap_or_else(|| ask.estimate() + estimate(content)))
    }
}
