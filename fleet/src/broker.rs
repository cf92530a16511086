//! The connection, and the names of what a league keeps in the broker.

use crate::failed;
use agon_league::{Refusal, Result};
use agon_runtime::http::is_local;
use async_nats::jetstream::{self, Context};
use async_nats::{ConnectOptions, ServerAddr};
use std::path::PathBuf;
use std::time::Duration;
use tokio::io::AsyncReadExt;

pub const WORKERS: &str = "workers";
pub const SERVER: &str = "server";
/// Between tries while the broker, or something in it, is away.
pub const PAUSE: Duration = Duration::from_millis(250);
/// No bundle or replay is larger.
const MAX_FILE: u64 = 1 << 30;
/// A transfer that stalls would otherwise wait for ever.
const STALL: Duration = Duration::from_secs(15);

/// How to reach the broker.
#[derive(Clone)]
pub struct Access {
    /// One, or several with commas between. A user and password in the first are used for all.
    pub url: String,
    /// It keeps this league apart from others on the same broker.
    pub name: String,
    pub credentials: Option<PathBuf>,
    pub authority: Option<PathBuf>,
    /// A certificate of our own, and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
    /// Allows a broker on another machine without TLS.
    pub insecure: bool,
}

#[derive(Clone)]
pub struct Broker {
    pub js: Context,
    name: String,
}

impl Broker {
    /// Once connected, it reconnects for ever.
    pub async fn connect(access: &Access) -> Result<Broker> {
        // The URL may hold a password, so messages never quote it.
        let refuse =
            |cause: &dyn std::fmt::Display, help| Refusal::Invalid.of("--nats", cause, help);
        let servers: Vec<ServerAddr> =
            (access.url.split(',').map(|url| url.trim().parse()).collect::<Result<_, _>>())
                .map_err(|_| {
                    refuse(
                        &"this is no broker's address",
                        "write one such as nats://127.0.0.1:4222 or tls://USER:PASSWORD@HOST",
                    )
                })?;
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        if !(1..=32).contains(&access.name.len()) || !access.name.chars().all(is_plain) {
            return Err(Refusal::Invalid.of(
                "--fleet",
                "this is no usable name",
                "use up to 32 letters, digits, - and _",
            ));
        }
        let mut options = ConnectOptions::new()
            .name("agon")
            .ping_interval(Duration::from_secs(10))
            .request_timeout(Some(Duration::from_secs(5)));
        options = options
            .reconnect_delay_callback(|attempt| PAUSE * attempt.saturating_sub(1).min(8) as u32);
        options = options.event_callback(async |event| tracing::warn!(%event, "NATS"));
        let decode = |text: &str| {
            percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
        };
        options = match (servers[0].username().map(decode), servers[0].password().map(decode)) {
            (Some(user), Some(password)) => options.user_and_password(user, password),
            (Some(token), None) => options.token(token),
            _ => options,
        };
        if let Some(file) = &access.credentials {
            let unreadable = |why| {
                Refusal::Invalid.of(file.display(), why, "name a .creds file, as `nsc` writes them")
            };
            options = options.credentials_file(file).await.map_err(unreadable)?;
        }
        if let Some(file) = access.authority.clone() {
            options = options.add_root_certificates(file).require_tls(true);
        }
        if let Some((certificate, key)) = access.identity.clone() {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        let is_exposed = !access.insecure && !servers.iter().all(|server| is_local(server.host()));
        let mut help =
            "check that `nats-server -js` runs there, and the credentials and certificates";
        if is_exposed {
            options = options.require_tls(true);
            help = "check that `nats-server -js` runs there with TLS; --insecure sends bundles and seeds in the clear";
        }
        let place = format!("{}:{}", servers[0].host(), servers[0].port());
        let client = options
            .connect(servers)
            .await
            .map_err(|why| refuse(&format!("{place} cannot be used: {why}"), help))?;
        Ok(Broker { js: jetstream::new(client), name: access.name.clone() })
    }

    /// Of a stream or a bucket: `jobs`, `results`, `files` or `parcels`.
    pub fn name(&self, part: &str) -> String {
        format!("{}-{part}", self.name)
    }

    pub fn subject(&self, rest: &str) -> String {
        format!("{}.{rest}", self.name)
    }

    pub async fn put(&self, bucket: &str, name: &str, mut bytes: &[u8]) -> Result<()> {
        let store = self.js.get_object_store(self.name(bucket)).await.map_err(failed)?;
        store.put(name, &mut bytes).await.map(drop).map_err(failed)
    }

    pub async fn get(&self, bucket: &str, name: &str) -> Result<Vec<u8>> {
        let store = self.js.get_object_store(self.name(bucket)).await.map_err(failed)?;
        let (mut object, mut bytes) =
            (store.get(name).await.map_err(failed)?.take(MAX_FILE), Vec::new());
        while tokio::time::timeout(STALL, object.read_buf(&mut bytes))
            .await
            .map_err(failed)?
            .map_err(failed)?
            > 0
        {}
        Ok(bytes)
    }
}
