//! Uploads, and what becomes of them.

use super::{Asker, Paging, Reply, Routes, Shared, page_size};
use crate::body;
use crate::failure::Failure;
use agon_league::{Page, Version};
use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use utoipa::IntoParams;
use utoipa_axum::routes;

/// For one owner. It bounds what unfinished uploads take of the disk.
const MAX_AT_ONCE: usize = 3;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(upload, versions))
        .routes(routes!(version, withdraw))
        .routes(routes!(bundle))
}

/// By owner. Each upload that is under way holds a count.
#[derive(Default)]
pub struct Uploading(Mutex<HashMap<Option<i64>, Weak<()>>>);

impl Uploading {
    fn begin(&self, owner: Option<i64>) -> Result<Arc<()>, Failure> {
        let mut owners = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = owners.get(&owner).and_then(Weak::upgrade).unwrap_or_default();
        owners.insert(owner, Arc::downgrade(&count));
        if Arc::strong_count(&count) > MAX_AT_ONCE {
            return Err(Failure::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!("the limit is {MAX_AT_ONCE} uploads at once"),
                "wait for the others",
            ));
        }
        Ok(count)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Choice {
    /// Omitted: the league's default.
    class: Option<String>,
}

/// Uploads a bundle. It is safe once this answers, and stays `testing` until admission's verdict.
#[utoipa::path(
    post, path = "/api/v1/versions", tag = "member", params(Choice),
    request_body(content_type = "application/octet-stream", description = "A bundle, or a zip of an agent's folder"),
    responses((status = ACCEPTED, body = Version))
)]
async fn upload(
    app: Shared,
    asker: Asker,
    Query(Choice { class }): Query<Choice>,
    bundle: Body,
) -> Result<Response, Failure> {
    let chosen = class.clone();
    let (limit, spool) =
        app.ask(move |league| league.expect_upload(*asker, chosen.as_deref())).await?;
    let (_count, mut spool) = (app.uploading.begin(asker.owner)?, tokio::fs::File::from_std(spool));
    body::receive(bundle, limit, &mut spool).await?;
    let spool = spool.into_std().await;
    let version = app.ask(move |league| league.submit(*asker, class.as_deref(), spool)).await?;
    Ok((
        StatusCode::ACCEPTED,
        [(header::LOCATION, format!("/api/v1/versions/{}", version.id))],
        Json(version),
    )
        .into_response())
}

/// Your uploads, newest first. The organizer gets everyone's.
#[utoipa::path(get, path = "/api/v1/versions", tag = "member", params(Paging), responses((status = OK, body = Page<Version>)))]
async fn versions(
    app: Shared,
    asker: Asker,
    Query(Paging { before, limit }): Query<Paging>,
) -> Reply<Page<Version>> {
    let limit = page_size(limit)?;
    app.ask(move |league| league.versions(*asker, before, limit)).await.map(Json)
}

/// One upload, with admission's report.
#[utoipa::path(get, path = "/api/v1/versions/{id}", tag = "owner", responses((status = OK, body = Version)))]
async fn version(app: Shared, asker: Asker, Path(id): Path<i64>) -> Reply<Version> {
    app.ask(move |league| league.version(*asker, id)).await.map(Json)
}

/// Withdraws it. Its matches stay on record.
#[utoipa::path(delete, path = "/api/v1/versions/{id}", tag = "owner", responses((status = OK, body = Version)))]
async fn withdraw(app: Shared, asker: Asker, Path(id): Path<i64>) -> Reply<Version> {
    app.ask(move |league| league.withdraw(*asker, id)).await.map(Json)
}

/// The file that was uploaded.
#[utoipa::path(get, path = "/api/v1/versions/{id}/bundle", tag = "owner", responses((status = OK, content_type = "application/octet-stream")))]
async fn bundle(app: Shared, asker: Asker, Path(id): Path<i64>) -> Result<Response, Failure> {
    body::download(
        app.ask(move |league| league.bundle(*asker, id)).await?,
        format!("version-{id}.agon"),
    )
}
