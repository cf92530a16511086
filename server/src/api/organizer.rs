//! Running the season.

use super::{Asker, Reply, Routes, Shared};
use agon_league::{Estimate, Status};
use axum::Json;
use utoipa_axum::routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(status)).routes(routes!(retry)).routes(routes!(estimate, close))
}

/// The queues, the parked matches and the disk.
#[utoipa::path(get, path = "/api/v1/status", tag = "organizer", responses((status = OK, body = Status)))]
async fn status(app: Shared, asker: Asker) -> Reply<Status> {
    app.ask(move |league| league.status(*asker)).await.map(Json)
}

/// Queues the parked matches again.
#[utoipa::path(post, path = "/api/v1/retry", tag = "organizer", responses((status = OK, body = Status)))]
async fn retry(app: Shared, asker: Asker) -> Reply<Status> {
    app.ask(move |league| league.retry(*asker).and_then(|_| league.status(*asker))).await.map(Json)
}

/// How long the final would take, or how much of it is left.
#[utoipa::path(get, path = "/api/v1/final", tag = "organizer", responses((status = OK, body = Estimate)))]
async fn estimate(app: Shared, asker: Asker) -> Reply<Estimate> {
    app.ask(move |league| league.estimate_final(*asker)).await.map(Json)
}

/// Closes the season now, and begins the final. This cannot be undone.
#[utoipa::path(post, path = "/api/v1/final", tag = "organizer", responses((status = OK, body = Estimate)))]
async fn close(app: Shared, asker: Asker) -> Reply<Estimate> {
    app.ask(move |league| league.close(*asker).and_then(|()| league.estimate_final(*asker)))
        .await
        .map(Json)
}
