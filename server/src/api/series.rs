//! The Land Wars series. On a ladder these are not found.

use super::{Asker, Paging, Reply, Routes, Shared, page_size};
use crate::body::Small;
use crate::failure::Failure;
use agon_league::{Page, Series, SeriesGame, Substitution, Text};
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde_json::Value;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(series))
        .routes(routes!(games))
        .routes(routes!(rounds))
        .routes(routes!(hide))
        .routes(routes!(substitute))
}

/// The roster, the pool, the game that is up, and when the next opens.
#[utoipa::path(get, path = "/api/v1/series", tag = "public", responses((status = OK, body = Series)))]
async fn series(app: Shared, asker: Asker) -> Reply<Series> {
    app.ask(move |league| league.series(*asker)).await.map(Json)
}

/// The games that have ended, newest first, each with its succession.
#[utoipa::path(get, path = "/api/v1/series/games", tag = "public", params(Paging), responses((status = OK, body = Page<SeriesGame>)))]
async fn games(
    app: Shared,
    asker: Asker,
    Query(Paging { before, limit }): Query<Paging>,
) -> Reply<Page<SeriesGame>> {
    let limit = page_size(limit)?;
    app.ask(move |league| league.series_games(*asker, before, limit)).await.map(Json)
}

/// A game's opening and its published rounds, as `agon inspect` prints them. Until it ends they leave out the resources.
#[utoipa::path(get, path = "/api/v1/series/games/{id}/rounds", tag = "public", responses((status = OK, body = Vec<Object>)))]
async fn rounds(app: Shared, asker: Asker, Path(id): Path<i64>) -> Reply<Vec<Value>> {
    app.ask(move |league| league.series_rounds(*asker, id)).await.map(Json)
}

/// Hides a strategy or a message. This cannot be undone.
#[utoipa::path(post, path = "/api/v1/series/games/{id}/hidden", tag = "organizer", request_body = Text, responses((status = NO_CONTENT)))]
async fn hide(
    app: Shared,
    asker: Asker,
    Path(id): Path<i64>,
    Small(text): Small<Text>,
) -> Result<StatusCode, Failure> {
    app.ask(move |league| league.hide(*asker, id, text)).await.map(|()| StatusCode::NO_CONTENT)
}

/// Replaces a model on the roster, from the next game on.
#[utoipa::path(post, path = "/api/v1/series/substitutions", tag = "organizer", request_body = Substitution, responses((status = OK, body = Series)))]
async fn substitute(
    app: Shared,
    asker: Asker,
    Small(change): Small<Substitution>,
) -> Reply<Series> {
    app.ask(move |league| league.substitute(*asker, change).and_then(|()| league.series(*asker)))
        .await
        .map(Json)
}
