//! What is public: the league, its standings, entries and matches.

use super::{Asker, Reply, Routes, Shared, page_size};
use crate::failure::Failure;
use crate::{body, metrics};
use agon_league::{About, Entry, Match, MatchFilter, Page, Standings, Viewer};
use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(health))
        .routes(routes!(figures))
        .routes(routes!(about))
        .routes(routes!(game))
        .routes(routes!(manual))
        .routes(routes!(standings))
        .routes(routes!(entry))
        .routes(routes!(matches))
        .routes(routes!(one_match))
        .routes(routes!(replay))
        .routes(routes!(log))
}

/// Whether the server can read its league.
#[utoipa::path(get, path = "/health", tag = "anyone", responses((status = OK, body = Object)))]
async fn health(app: Shared) -> Reply<serde_json::Value> {
    app.ask(|league| league.about(Viewer::LOCAL)).await?;
    Ok(Json(serde_json::json!({"status": "ok"})))
}

/// Figures for Prometheus.
#[utoipa::path(get, path = "/metrics", tag = "public", responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
async fn figures(app: Shared, asker: Asker) -> Result<Response, Failure> {
    let status = app
        .ask(move |league| {
            league.require_reader(*asker).and_then(|()| league.status(Viewer::LOCAL))
        })
        .await?;
    Ok(([(CONTENT_TYPE, metrics::CONTENT_TYPE)], app.metrics.render(&status)).into_response())
}

/// The game, the dates and the limits.
#[utoipa::path(get, path = "/api/v1/league", tag = "public", responses((status = OK, body = About)))]
async fn about(app: Shared, asker: Asker) -> Reply<About> {
    app.ask(move |league| league.about(*asker)).await.map(Json)
}

/// The organizer's own game, as a component. A built-in one is not found.
#[utoipa::path(get, path = "/api/v1/game", tag = "public", responses((status = OK, content_type = "application/octet-stream")))]
async fn game(app: Shared, asker: Asker) -> Result<Response, Failure> {
    body::download(
        app.ask(move |league| league.game_file(*asker)).await?,
        agon_runtime::games::FILE.to_owned(),
    )
}

/// The game's `observation_schema` and `orders_schema`, and for the organizer's own its rules as `text`.
#[utoipa::path(get, path = "/api/v1/game/manual", tag = "public", responses((status = OK, body = Object)))]
async fn manual(app: Shared, asker: Asker) -> Reply<agon_games::Manual> {
    app.ask(move |league| league.manual(*asker)).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct InClass {
    /// Only this class, by its own ratings.
    class: Option<String>,
}

/// The active entries, best first.
#[utoipa::path(get, path = "/api/v1/standings", tag = "public", params(InClass), responses((status = OK, body = Standings)))]
async fn standings(app: Shared, asker: Asker, Query(query): Query<InClass>) -> Reply<Standings> {
    app.ask(move |league| league.standings(*asker, query.class.as_deref())).await.map(Json)
}

/// An entry and its versions.
#[utoipa::path(get, path = "/api/v1/entries/{id}", tag = "public", responses((status = OK, body = Entry)))]
async fn entry(app: Shared, asker: Asker, Path(id): Path<i64>) -> Reply<Entry> {
    app.ask(move |league| league.entry(*asker, id)).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Filter {
    /// Only this entry's.
    entry: Option<i64>,
    /// The last page's `next`.
    before: Option<i64>,
    /// From 1 to 200. Omitted: 50.
    limit: Option<usize>,
}

/// Matches, newest first.
#[utoipa::path(get, path = "/api/v1/matches", tag = "public", params(Filter), responses((status = OK, body = Page<Match>)))]
async fn matches(
    app: Shared,
    asker: Asker,
    Query(Filter { entry, before, limit }): Query<Filter>,
) -> Reply<Page<Match>> {
    let limit = page_size(limit)?;
    app.ask(move |league| league.matches(*asker, MatchFilter { entry, before }, limit))
        .await
        .map(Json)
}

/// One match.
#[utoipa::path(get, path = "/api/v1/matches/{id}", tag = "public", responses((status = OK, body = Match)))]
async fn one_match(app: Shared, asker: Asker, Path(id): Path<i64>) -> Reply<Match> {
    app.ask(move |league| league.get_match(*asker, id)).await.map(Json)
}

/// Its replay, for `agon verify`.
#[utoipa::path(get, path = "/api/v1/matches/{id}/replay", tag = "public", responses((status = OK, content_type = "application/octet-stream")))]
async fn replay(app: Shared, asker: Asker, Path(id): Path<i64>) -> Result<Response, Failure> {
    body::download(
        app.ask(move |league| league.replay(*asker, id)).await?,
        format!("match-{id}.replay"),
    )
}

/// A seat's log and the causes of its fallbacks, as JSON lines.
#[utoipa::path(get, path = "/api/v1/matches/{id}/seats/{seat}/log", tag = "owner", responses((status = OK, body = String, content_type = "application/x-ndjson")))]
async fn log(
    app: Shared,
    asker: Asker,
    Path((id, seat)): Path<(i64, usize)>,
) -> Result<Response, Failure> {
    let lines = app.ask(move |league| league.log(*asker, id, seat)).await?;
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], lines).into_response())
}
