//! What only the site asks of the league.

use crate::App;
use crate::failure::Failure;
use agon_league::{Career, Match, Page, Search, Viewer};
use axum::extract::{Path, Query, State};
use axum::routing::get;
use axum::{Extension, Json, Router};
use std::sync::Arc;

const MATCHES_A_PAGE: usize = 25;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/site/entries/{id}/history", get(career))
        .route("/site/matches", get(search))
}

async fn career(
    app: State<Arc<App>>,
    viewer: Extension<Viewer>,
    Path(id): Path<i64>,
) -> Result<Json<Career>, Failure> {
    app.ask(move |league| league.career(*viewer, id)).await.map(Json)
}

async fn search(
    app: State<Arc<App>>,
    viewer: Extension<Viewer>,
    Query(search): Query<Search>,
) -> Result<Json<Page<Match>>, Failure> {
    app.ask(move |league| league.search(*viewer, &search, MATCHES_A_PAGE)).await.map(Json)
}
