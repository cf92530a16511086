//! Live events. They are read from the record, so none is lost to a restart or made by another process unseen.

use super::{Asker, Routes, Shared};
use crate::failure::Failure;
use crate::{App, gate};
use agon_league::{League, Viewer};
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;
use utoipa_axum::routes;

const POLL: Duration = Duration::from_millis(200);
const BATCH: usize = 100;
/// A client that is further behind pages through the matches instead.
const MAX_BACKLOG: i64 = 1000;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(events))
}

/// One reader for all who listen.
pub async fn watch_for_news(app: Arc<App>, tell: watch::Sender<(i64, i64)>) {
    loop {
        if let Ok(about) = app.ask(|league| league.about(Viewer::LOCAL)).await {
            let now = (about.matches, about.revision);
            tell.send_if_modified(|before| std::mem::replace(before, now) != now);
        }
        app.gate.tidy();
        tokio::time::sleep(POLL).await;
    }
}

#[derive(Clone)]
struct Listener {
    token: Option<String>,
    /// What it has been told of.
    last_match: i64,
    revision: Option<i64>,
}

impl Listener {
    fn catch_up(
        mut self,
        league: &League,
    ) -> agon_league::Result<(Listener, Vec<Result<Event, axum::Error>>)> {
        // Asked each time, since a token may be revoked meanwhile.
        let viewer = self
            .token
            .as_deref()
            .map(|token| league.identify(token))
            .transpose()?
            .unwrap_or_default();
        let (about, mut events) = (league.about(viewer)?, Vec::new());
        if self.revision.replace(about.revision) != Some(about.revision) {
            events.push(Event::default().event("league").json_data(&about));
        }
        for listed in
            league.matches_after(viewer, self.last_match.max(about.matches - MAX_BACKLOG), BATCH)?
        {
            self.last_match = listed.id;
            events
                .push(Event::default().event("match").id(listed.id.to_string()).json_data(listed));
        }
        Ok((self, events))
    }
}

/// Server-sent events: `league` at once and whenever the entries or the phase change, and `match` for
/// each match that is recorded. `Last-Event-ID` resumes after that match.
#[utoipa::path(get, path = "/api/v1/events", tag = "public", responses((status = OK, body = String, content_type = "text/event-stream")))]
async fn events(app: Shared, asker: Asker, headers: HeaderMap) -> Result<Response, Failure> {
    let latest = app.ask(move |league| league.about(*asker)).await?.matches;
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let listener = Listener {
        token: gate::token(&headers),
        last_match: resumed.unwrap_or(latest).min(latest),
        revision: None,
    };
    let mut stopping = app.stopping.clone();
    let batches = stream::unfold(
        (listener, app.news.clone(), app.0),
        async |(mut listener, mut news, app)| {
            loop {
                news.mark_unchanged();
                let events;
                (listener, events) = app.ask(move |league| listener.catch_up(league)).await.ok()?;
                if !events.is_empty() {
                    return Some((stream::iter(events), (listener, news, app)));
                }
                news.changed().await.ok()?;
            }
        },
    );
    let events =
        batches.flatten().take_until(async move { _ = stopping.wait_for(|&stop| stop).await });
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
        .into_response())
}
