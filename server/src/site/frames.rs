//! A match's frames, for whoever may have its replay. Anyone may ask, so the work is bounded.

use super::assets::{self, unplayable};
use crate::App;
use crate::failure::Failure;
use agon_league::Viewer;
use agon_league::runner::Shelf;
use agon_runtime::{Error, Replay, files};
use agon_viewer::{Film, Wanted};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;

/// Replays that are being played at once, for all visitors together.
static PROJECTORS: Semaphore = Semaphore::const_new(2);
/// For a turn at one of those, and then for a page.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_REPLAY: u64 = 8 << 20;
const MAX_ROUNDS: u32 = 10_000;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/site/matches/{id}/heading", get(heading))
        .route("/site/matches/{id}/lines", get(lines))
}

async fn heading(
    app: State<Arc<App>>,
    viewer: Extension<Viewer>,
    Path(id): Path<i64>,
) -> Result<Json<Value>, Failure> {
    project(&app, *viewer, id, |film| film.heading()).await.map(Json)
}

async fn lines(
    app: State<Arc<App>>,
    viewer: Extension<Viewer>,
    Path(id): Path<i64>,
    Query(wanted): Query<Wanted>,
) -> Result<Response, Failure> {
    project(&app, *viewer, id, move |film| assets::lines(&film.page(wanted, PATIENCE)?)).await
}

async fn project<T: Send + 'static>(
    app: &App,
    viewer: Viewer,
    id: i64,
    work: impl FnOnce(&Film) -> Result<T, Error> + Send + 'static,
) -> Result<T, Failure> {
    let (rounds, file) = app
        .ask(move |league| Ok((league.get_match(viewer, id)?.rounds, league.replay(viewer, id)?)))
        .await?;
    if rounds > MAX_ROUNDS || file.metadata()?.len() > MAX_REPLAY {
        let error = format!(
            "the site shows matches of up to {MAX_ROUNDS} turns and {} MiB",
            MAX_REPLAY >> 20
        );
        return Err(Failure::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            error,
            "download the replay, and open it with `agon view`",
        ));
    }
    let Ok(Ok(permit)) = tokio::time::timeout(PATIENCE, PROJECTORS.acquire()).await else {
        return Err(Failure::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too many replays are being opened",
            "try again in a moment",
        ));
    };
    // The permit goes with the work, which goes on if the visitor leaves.
    let played = app.ask(move |league| {
        let (_permit, name) = (permit, std::path::PathBuf::from(format!("match {id}")));
        let replay = Replay::from_bytes(&files::read_from(&name, Ok(file), MAX_REPLAY)?, &name)?;
        Ok(work(&Film { replay: &replay, game: league.game(replay.header.game_id())? }))
    });
    played.await?.map_err(unplayable)
}
