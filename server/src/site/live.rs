//! The frames of a series' game while it is under way. They are made from the rounds that the
//! league has published, and from nothing else.

use super::assets;
use crate::App;
use crate::failure::Failure;
use agon_league::{Refusal, Viewer};
use agon_viewer::land_wars::Ledger;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde_json::Value;
use std::sync::Arc;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/site/live/{game}/heading", get(heading))
        .route("/site/live/{game}/lines", get(lines))
}

async fn heading(
    app: State<Arc<App>>,
    viewer: Extension<Viewer>,
    Path(number): Path<i64>,
) -> Result<Json<Value>, Failure> {
    let heading = app.ask(move |league| {
        let other = || {
            Refusal::NotFound.of(
                format!("game {number}"),
                "it is not the latest",
                "load the page again",
            )
        };
        let game =
            league.series(*viewer)?.game.filter(|game| game.game == number).ok_or_else(other)?;
        Ok(Ledger::new(&game.history.roster, game.history.immune.as_ref())
            .heading(&game.history.roster, game.rounds))
    });
    heading.await.map(Json)
}

/// All of them, from the opening position. A game has 13 at most.
async fn lines(
    app: State<Arc<App>>,
    viewer: Extension<Viewer>,
    Path(number): Path<i64>,
) -> Result<Response, Failure> {
    app.ask(move |league| {
        let (states, mut ledger) = (league.series_rounds(*viewer, number)?, Ledger::default());
        Ok(assets::lines(&Vec::from_iter(states.into_iter().map(|state| ledger.add(state))))?)
    })
    .await
}
