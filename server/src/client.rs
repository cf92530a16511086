//! A contestant's side of the API.

use crate::failure::Explanation;
use agon_league::{Error, Grant, Refusal, Result, State, Version};
use agon_runtime::http;
use serde::de::DeserializeOwned;
use std::time::{Duration, Instant};
use ureq::http::{Request, Uri};

const MAX_REPLY: u64 = 4 << 20;
/// How long to go on asking for a verdict while the server does not answer.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    base: String,
    http: ureq::Agent,
    token: Option<String>,
}

impl Client {
    /// `insecure` allows a token to cross the network in the clear.
    pub fn new(server: &str, token: Option<String>, insecure: bool) -> Result<Client> {
        let base = server.trim().trim_end_matches('/').trim_end_matches("/api/v1").to_owned();
        let url = base.parse::<Uri>().ok().filter(|url| {
            matches!(url.scheme_str(), Some("http" | "https")) && url.query().is_none()
        });
        let url = url.ok_or_else(|| {
            Refusal::Invalid.of(
                server,
                "this is no server's address",
                "write one such as https://league.example.org",
            )
        })?;
        let token = token.map(|token| token.trim().to_owned());
        if http::is_exposed(&url) && !insecure {
            return Err(Refusal::Invalid.of(
                server,
                "your token would cross the network unencrypted",
                "use https, or add --insecure",
            ));
        } else if token
            .as_ref()
            .is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            return Err(Refusal::Invalid.of(
                "AGON_TOKEN",
                "it holds more than a token",
                "export just the token in it",
            ));
        }
        Ok(Client { http: http::client(&url), base, token })
    }

    pub fn sign_up(&self, name: &str, invitation: Option<&str>) -> Result<Grant> {
        self.send(
            "POST",
            "owners",
            serde_json::json!({"name": name, "invitation": invitation}).to_string().as_bytes(),
        )
    }

    pub fn upload(&self, bundle: &[u8], class: Option<&str>) -> Result<Version> {
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(class.map(|class| ("class", class)))
            .finish();
        self.send("POST", &format!("versions?{query}"), bundle)
    }

    /// Waits, through a restart of the server too.
    pub fn verdict(&self, id: i64) -> Result<Version> {
        let (mut pause, mut heard) = (Duration::from_millis(30), Instant::now());
        loop {
            std::thread::sleep(pause);
            pause = (pause * 5 / 4).min(Duration::from_secs(2));
            match self.send::<Version>("GET", &format!("versions/{id}"), &[]) {
                Ok(version) if version.state != State::Testing => return Ok(version),
                Ok(_) => heard = Instant::now(),
                Err(Error::Runtime(_) | Error::Refused(Refusal::Quota, _))
                    if heard.elapsed() < PATIENCE => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn send<T: DeserializeOwned>(&self, method: &str, path: &str, body: &[u8]) -> Result<T> {
        let mut request =
            Request::builder().method(method).uri(format!("{}/api/v1/{path}", self.base));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if !body.is_empty() {
            // So that a refusal comes before the upload, not in the middle of it.
            request = request.header("expect", "100-continue");
        }
        let exchange = || {
            let (wait, sending) =
                (Some(Duration::from_secs(60)), Some(Duration::from_secs(90 * 60)));
            let config = self
                .http
                .configure_request(request.body(body)?)
                .timeout_connect(wait)
                .timeout_send_body(sending);
            let mut response = self
                .http
                .run(config.timeout_recv_response(wait).timeout_recv_body(wait).build())?;
            Ok::<_, ureq::Error>((
                response.status(),
                response.body_mut().with_config().limit(MAX_REPLY).read_to_vec()?,
            ))
        };
        let (status, reply) = exchange().map_err(|why| {
            Error::host(format_args!("{} did not answer: {why}; check the address", self.base))
        })?;
        let strange = || {
            Refusal::Invalid.of(
                &self.base,
                format!("it answered {status}, and not as an Agon league does"),
                "check the address",
            )
        };
        if status.is_success() {
            return serde_json::from_slice(&reply).map_err(|_| strange());
        }
        match (status.as_u16(), serde_json::from_slice(&reply)) {
            (500.., Ok(Explanation { error, help })) => {
                Err(Error::host(format_args!("{error}; {help}")))
            }
            (500.., _) => {
                Err(Error::host(format_args!("{} answered {status}; try again", self.base)))
            }
            (429, Ok(Explanation { error, help })) => {
                Err(Refusal::Quota.of(&self.base, error, help))
            }
            (_, Ok(Explanation { error, help })) => {
                Err(Refusal::Invalid.of(&self.base, error, help))
            }
            _ => Err(strange()),
        }
    }
}
