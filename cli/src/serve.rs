//! `agon serve`.

use crate::{Output, Status};
use agon_fleet::{Dispatcher, Worker};
use agon_league::League;
use agon_league::runner::Runner;
use agon_runtime::Problem;
use anyhow::Result;
use std::io::Write;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use tracing_subscriber::prelude::*;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  agon serve spring\n  agon serve spring --listen 127.0.0.1:9000 --behind-proxy\n  agon serve spring --nats nats://127.0.0.1:4222 --jobs 0"
)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Port 0 takes any that is free
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Matches to play at once; with 0 it plays none [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1024))]
    jobs: Option<u16>,
    /// Take each caller's address from the end of X-Forwarded-For
    #[arg(long)]
    behind_proxy: bool,
    #[command(flatten)]
    nats: crate::worker::Nats,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let league = Arc::new(League::open(&arguments.folder)?);
    let jobs = arguments.jobs.map_or_else(rayon::current_num_threads, usize::from);
    let (mut runner, mut own_worker) = (Runner::new(league.clone(), jobs)?, None);
    if let Some(access) = arguments.nats.access() {
        runner.crew = Some(Box::new(Dispatcher::connect(&access, league.clone())?));
        own_worker =
            (jobs > 0).then(|| Worker::connect(&access, Some("server".to_owned()))).transpose()?;
    }
    let listener = TcpListener::bind(&arguments.listen).map_err(|why| {
        Problem::new(
            &arguments.listen,
            format!("it cannot be listened on: {why}"),
            "choose another with --listen, such as 127.0.0.1:9000",
        )
    })?;
    log_as_json();

    let url = format!("http://{}", listener.local_addr()?);
    if out.json {
        out.value(&serde_json::json!({"url": url}))?;
    } else {
        writeln!(out, "serving {} at {url}", *league.config.name)?;
    }
    out.flush()?;
    std::thread::scope(|scope| {
        if let Some(worker) = &own_worker {
            scope.spawn(move || {
                worker
                    .work(jobs)
                    .inspect_err(|error| tracing::error!(%error, "its own worker has stopped"))
            });
        }
        let served = agon_server::serve(
            league,
            runner,
            listener,
            agon_server::Options { behind_proxy: arguments.behind_proxy },
        );
        own_worker.iter().for_each(|worker| worker.drain.raise());
        served
    })?;
    Ok(Status::Done)
}

pub fn log_as_json() {
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_span_list(false)
        .with_current_span(false)
        .log_internal_errors(false);
    let ours = tracing_subscriber::filter::Targets::new().with_target("agon", tracing::Level::INFO);
    // `AGON_TRACE` may have set up its own.
    _ = tracing_subscriber::registry()
        .with(lines.with_writer(std::io::stderr))
        .with(ours)
        .try_init();
}
