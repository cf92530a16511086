//! Requests to an OpenAI-compatible endpoint. The key goes no further than this file.

use super::ask::{Ask, Exchange, Message, Reply, Tokens};
use super::config::Model;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};
use ureq::http::{HeaderMap, Uri};

const MAX_BODY: u64 = 4 << 20;
const FIRST_BACK_OFF: f64 = 0.5;
const LONGEST_BACK_OFF: f64 = 30.0;

pub(super) struct Endpoint {
    pub model: Model,
    url: Uri,
    key: Option<String>,
    http: ureq::Agent,
    /// Reasoning models refuse `max_tokens`, but many servers silently ignore its successor. So
    /// the old name is used until an endpoint asks for the new one.
    wants_new_name: AtomicBool,
}

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    messages: &'a [Message],
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<&'a RawValue>,
    #[serde(flatten)]
    sampling: Map<String, Value>,
}

#[derive(Deserialize)]
struct Completion {
    model: Option<String>,
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Said,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Said {
    content: Option<String>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
}

/// Why an attempt gave no completion.
enum Setback {
    /// It may pass, perhaps after a stated time.
    Passing(String, Option<Duration>),
    /// The endpoint does not like something in the request.
    Refused(String),
    Lasting(String),
}

impl Endpoint {
    pub fn new(model: Model, url: Uri, key: Option<String>) -> Endpoint {
        Endpoint {
            model,
            http: crate::http::client(&url),
            url,
            key,
            wants_new_name: AtomicBool::new(false),
        }
    }

    /// `room` is the tokens that are left for the reply.
    pub fn consult(&self, ask: &Ask, room: u64, until: Option<Instant>) -> Reply {
        let model = &self.model;
        let max_tokens =
            room.min(model.tokens_per_reply).min(ask.max_tokens.map_or(u64::MAX, Into::into));
        let deadline = Instant::now() + Duration::from_secs_f64(model.deadline_s);
        let deadline = until.map_or(deadline, |until| until.min(deadline));
        let (mut schema, mut attempts) =
            (ask.response_format.as_deref().filter(|_| model.structured), 0);
        loop {
            let new_name = self.wants_new_name.load(Relaxed);
            let request = self.request(ask, schema, max_tokens, new_name);
            let cause = match self.send(&request, deadline) {
                Ok(completion) => return self.reply(ask, request, Ok(completion)),
                Err(Setback::Refused(why))
                    if !new_name && why.contains("max_completion_tokens") =>
                {
                    self.wants_new_name.store(true, Relaxed);
                    continue;
                }
                Err(Setback::Refused(_)) if schema.take().is_some() => continue,
                Err(Setback::Refused(why) | Setback::Lasting(why)) => why,
                Err(Setback::Passing(why, stated)) => {
                    attempts += 1;
                    let wait = stated.unwrap_or_else(|| back_off(attempts));
                    if attempts < model.attempts
                        && wait < deadline.saturating_duration_since(Instant::now())
                    {
                        std::thread::sleep(wait);
                        continue;
                    }
                    format!("{why} (attempts: {attempts})")
                }
            };
            return self.reply(ask, request, Err(cause));
        }
    }

    fn request<'a>(
        &'a self,
        ask: &'a Ask,
        schema: Option<&'a RawValue>,
        max_tokens: u64,
        new_name: bool,
    ) -> Request<'a> {
        let own = [
            ("temperature", ask.temperature.map(Value::from)),
            ("top_p", ask.top_p.map(Value::from)),
            ("seed", ask.seed.map(Value::from)),
            (
                if new_name { "max_completion_tokens" } else { "max_tokens" },
                Some(max_tokens.into()),
            ),
        ];
        let own = own.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let sampling = own.chain(self.model.sampling.clone()).collect();
        Request {
            model: &self.model.model,
            messages: &ask.messages,
            response_format: schema,
            sampling,
        }
    }

    fn send(&self, request: &Request, deadline: Instant) -> Result<Completion, Setback> {
        let timeout = Duration::from_secs_f64(self.model.timeout_s)
            .min(deadline.saturating_duration_since(Instant::now()));
        let mut post = self.http.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let lost = |error| match error {
            ureq::Error::Timeout(_) => {
                Setback::Passing(format!("it did not answer within {timeout:.1?}"), None)
            }
            error => Setback::Passing(
                format!("the request failed: {}", self.clean(&error.to_string(), 200)),
                None,
            ),
        };
        let body = serde_json::to_vec(request).expect("a request is plain data");
        let mut response =
            post.config().timeout_global(Some(timeout)).build().send(&body).map_err(lost)?;
        let body = response.body_mut().with_config().limit(MAX_BODY).read_to_vec().map_err(lost)?;
        let status = response.status();
        let said = || {
            format!("it answered {status}: {}", self.clean(&String::from_utf8_lossy(&body), 400))
        };
        Err(match status.as_u16() {
            200..300 => match serde_json::from_slice::<Completion>(&body) {
                Ok(completion) if !completion.choices.is_empty() => return Ok(completion),
                _ => Setback::Passing(format!("it gave no chat completion; {}", said()), None),
            },
            // Such an answer often quotes part of the key.
            401 | 403 => Setback::Lasting(format!(
                "it answered {status}; check the key that `key_env` names"
            )),
            400 | 422 => Setback::Refused(said()),
            408 | 409 | 429 | 500.. => Setback::Passing(said(), retry_after(response.headers())),
            _ => Setback::Lasting(said()),
        })
    }

    fn reply(&self, ask: &Ask, request: Request, completion: Result<Completion, String>) -> Reply {
        let mut exchange = self.exchange(ask);
        exchange.sampling = request.sampling;
        exchange.sampling.insert("structured".to_owned(), request.response_format.is_some().into());
        let content = completion.map(|Completion { model, mut choices, usage }| {
            let Choice { message, finish_reason } = choices.swap_remove(0);
            exchange.returned = model.map(|model| self.clean(&model, 200));
            exchange.finish_reason = finish_reason.map(|reason| self.clean(&reason, 40));
            exchange.tokens = usage.and_then(|usage| {
                // Some endpoints count reasoning only in the total.
                let (prompt, total) = (usage.prompt_tokens?, usage.total_tokens.unwrap_or(0));
                Some(Tokens {
                    prompt,
                    completion: usage.completion_tokens?.max(total.saturating_sub(prompt)),
                })
            });
            self.clean(&message.content.or(message.refusal).unwrap_or_default(), usize::MAX)
        });
        Reply { exchange, content }
    }

    /// The record of a request that has not been sent.
    pub fn exchange(&self, ask: &Ask) -> Exchange {
        Exchange {
            asked: self.model.model.clone(),
            returned: None,
            sampling: Map::new(),
            prompt_sha256: ask.prompt_sha256(),
            finish_reason: None,
            tokens: None,
        }
    }

    /// The first characters of the endpoint's text, without the key. Local servers take a word such
    /// as `none` for a key, which is no secret and must not be cut out of replies.
    fn clean(&self, text: &str, longest: usize) -> String {
        let secret = self.key.as_ref().filter(|key| key.len() >= 8);
        secret
            .map_or(text.to_owned(), |key| text.replace(key, "[key]"))
            .chars()
            .take(longest)
            .collect()
    }
}

/// Doubling, and spread out so that six seats do not all come back at once.
fn back_off(attempts: u64) -> Duration {
    let longest = (FIRST_BACK_OFF * ((attempts - 1) as f64).exp2()).min(LONGEST_BACK_OFF);
    let chance = RandomState::new().hash_one(attempts) as f64 / u64::MAX as f64;
    Duration::from_secs_f64(longest * (0.5 + chance / 2.0))
}

/// The header is a number of seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let stated = headers.get("retry-after")?.to_str().ok()?.trim();
    match stated.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(
            httpdate::parse_http_date(stated)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        ),
    }
}
