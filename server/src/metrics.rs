//! Figures for Prometheus.

use agon_league::Status;
use prometheus_client::encoding::text::{encode, encode_registry};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use std::time::Duration;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, String); 2], Counter>,
    seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let (mut registry, requests) = (Registry::with_prefix("agon"), Family::default());
        let seconds = Histogram::new(exponential_buckets(0.001, 4.0, 7));
        registry.register("http_requests", "Requests that were answered", requests.clone());
        registry.register(
            "http_request_seconds",
            "The time to an answer's headers",
            seconds.clone(),
        );
        Metrics { registry, requests, seconds }
    }
}

impl Metrics {
    /// `route` is a pattern of ours, so the labels are few and need no escaping.
    pub fn count(&self, route: String, status: u16, took: Duration) {
        self.requests.get_or_create(&[("route", route), ("status", status.to_string())]).inc();
        self.seconds.observe(took.as_secs_f64());
    }

    pub fn render(&self, status: &Status) -> String {
        let (mut league, mut text) = (Registry::with_prefix("agon"), String::new());
        league.register("matches", "Matches on record", ConstCounter::new(status.matches as u64));
        for (name, help, value) in [
            ("owners", "Owners", status.owners),
            ("entries", "Active entries", status.entries),
            ("uploads_testing", "Uploads that wait for admission", status.testing),
            ("matches_queued", "Matches that are due or under way", status.queued),
            ("matches_void", "Matches that the game itself failed in", status.void),
            ("matches_parked", "Matches that failed three times", status.parked.len() as i64),
            ("alerts", "What needs the organizer", status.alerts.len() as i64),
            ("model_tokens", "Tokens that language models have used", status.tokens as i64),
            ("disk_bytes", "The database, replays and bundles", status.disk.total as i64),
        ] {
            league.register(name, help, ConstGauge::new(value));
        }
        encode_registry(&mut text, &league)
            .and_then(|()| encode(&mut text, &self.registry))
            .expect("a string takes any text");
        text
    }
}
