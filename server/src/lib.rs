//! A league over HTTP, and the client that uploads to one.

mod api;
mod body;
mod client;
mod failure;
mod gate;
mod listen;
mod local;
mod metrics;
mod site;

pub use client::Client;
pub use listen::on_signal;
pub use local::view;

use agon_league::runner::{Goal, Runner};
use agon_league::{Error, League, Result};
use failure::Failure;
use std::net::TcpListener;
use std::sync::Arc;
use tokio::sync::watch;

/// Reads of the database and writes of files, which must not hold up the runtime's own threads.
const BLOCKING_THREADS: usize = 16;

pub struct Options {
    /// Whether to believe the last address in `X-Forwarded-For`.
    pub behind_proxy: bool,
}

/// What every request shares.
struct App {
    league: Arc<League>,
    gate: gate::Gate,
    metrics: metrics::Metrics,
    uploading: api::Uploading,
    /// Changes when there may be something new on record.
    news: watch::Receiver<(i64, i64)>,
    /// Becomes true once, for good.
    stopping: watch::Receiver<bool>,
}

impl App {
    async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&League) -> Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let league = self.league.clone();
        Ok(tokio::task::spawn_blocking(move || question(&league)).await.map_err(Error::host)??)
    }
}

/// Serves and plays until SIGINT or SIGTERM. Matches that are under way then go back to the queue.
pub fn serve(
    league: Arc<League>,
    runner: Runner,
    listener: TcpListener,
    options: Options,
) -> Result<()> {
    let (runner, (stop, stopping), (tell, news)) =
        (Arc::new(runner), watch::channel(false), watch::channel((0, 0)));
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(BLOCKING_THREADS)
        .enable_all()
        .build()?;
    let gate = gate::Gate::new(league.config.quotas.requests_per_second, options.behind_proxy);
    let app = Arc::new(App {
        league,
        gate,
        metrics: Default::default(),
        uploading: Default::default(),
        news,
        stopping: stopping.clone(),
    });
    let (halted, admitter) = (runner.clone(), runner.clone());
    on_signal(move || halted.halt.raise())?;
    // Admission cannot be interrupted, so it is left behind, and its upload waits for the next start.
    std::thread::spawn(move || admitter.admit_until_halted());
    runtime.spawn(api::watch_for_news(app.clone(), tell));
    let listening =
        runtime.spawn(listen::listen(listener, api::router(app), stopping, !options.behind_proxy));

    let played = runner.play(Goal::Serve, |_| ());
    tracing::info!("stopping");
    stop.send_replace(true);
    runtime.block_on(listening).map_err(Error::host)??;
    played
}
