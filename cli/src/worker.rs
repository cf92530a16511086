//! `agon worker`, and how it and `agon serve` reach the broker.

use crate::{Status, serve};
use agon_fleet::{Access, Worker};
use agon_runtime::Problem;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
#[command(next_help_heading = "NATS")]
pub struct Nats {
    /// The broker, such as nats://127.0.0.1:4222 or tls://USER:PASSWORD@HOST
    #[arg(long, value_name = "URL", env = "AGON_NATS", hide_env_values = true)]
    nats: Option<String>,
    /// Keeps this league apart from others on the broker
    #[arg(long, value_name = "NAME", default_value = "agon")]
    fleet: String,
    /// A .creds file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_creds: Option<PathBuf>,
    /// The authority that signed the broker's certificate [default: the system's]
    #[arg(long, value_name = "PEM", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// A certificate to show the broker
    #[arg(long, value_name = "PEM", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// Its key
    #[arg(long, value_name = "PEM", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
    /// Allow a broker on another machine without TLS, which exposes bundles, seeds and its password
    #[arg(long, requires = "nats")]
    insecure: bool,
}

impl Nats {
    pub fn access(self) -> Option<Access> {
        let identity = self.nats_cert.zip(self.nats_key);
        Some(Access {
            url: self.nats?,
            name: self.fleet,
            credentials: self.nats_creds,
            authority: self.nats_ca,
            identity,
            insecure: self.insecure,
        })
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon worker --nats nats://127.0.0.1:4222")]
pub struct Arguments {
    /// Matches to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// What the organizer's alerts call it. No two workers may share one [default: a random one]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    nats: Nats,
}

pub fn run(Arguments { jobs, name, nats }: Arguments) -> Result<Status> {
    let access = nats.access().ok_or_else(|| {
        Problem::new("--nats", "it is not given", "name the broker with it, or in AGON_NATS")
    })?;
    let worker = Arc::new(Worker::connect(&access, name)?);
    serve::log_as_json();
    let drained = worker.clone();
    agon_server::on_signal(move || drained.drain.raise())?;
    worker.work(jobs.map_or_else(rayon::current_num_threads, usize::from))?;
    Ok(Status::Done)
}
