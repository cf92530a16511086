//! The JSON API. The league decides who may see what; a route only carries the question.

mod events;
mod organizer;
mod owners;
mod results;
mod series;
mod versions;

pub use events::watch_for_news;
pub use versions::Uploading;

use crate::failure::{Explanation, Failure};
use crate::{App, gate};
use agon_league::Viewer;
use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json, Router, routing};
use serde::Deserialize;
use std::sync::Arc;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa::{IntoParams, OpenApi};
use utoipa_axum::router::OpenApiRouter;

const MAX_PAGE: usize = 200;

type Routes = OpenApiRouter<Arc<App>>;
type Shared = State<Arc<App>>;
type Asker = Extension<Viewer>;
type Reply<T> = Result<Json<T>, Failure>;

#[derive(OpenApi)]
#[openapi(
    info(title = "Agon league", version = "1", description = "Standings, matches, uploads and owners."),
    components(schemas(Explanation)),
    tags(
        (name = "anyone", description = "No token is needed."),
        (name = "public", description = "A token is needed only if the league is members-only."),
        (name = "member", description = "For any token."),
        (name = "owner", description = "For the thing's owner and the organizer."),
        (name = "organizer", description = "For an organizer's token."),
    )
)]
struct Api;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Paging {
    /// The last page's `next`.
    before: Option<i64>,
    /// From 1 to 200. Omitted: 50.
    limit: Option<usize>,
}

fn page_size(limit: Option<usize>) -> Result<usize, Failure> {
    match limit.unwrap_or(50) {
        limit @ 1..=MAX_PAGE => Ok(limit),
        _ => Err(Failure::new(
            StatusCode::BAD_REQUEST,
            format!("the limit is from 1 to {MAX_PAGE} items a page"),
            "pass `next` as `before` for more",
        )),
    }
}

pub fn router(app: Arc<App>) -> Router {
    let parts = [
        results::routes(),
        events::routes(),
        versions::routes(),
        owners::routes(),
        organizer::routes(),
        series::routes(),
    ];
    let (router, mut api) = parts
        .into_iter()
        .fold(Routes::with_openapi(Api::openapi()), Routes::merge)
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("token", bearer);
    api.info.license = None;
    let explained = Content::new(Some(Ref::from_schema_name("Explanation")));
    let error = ResponseBuilder::new()
        .description("What is wrong, and what to do")
        .content("application/json", explained)
        .build();
    for path in api.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".to_owned(), error.clone().into());
            let is_open =
                operation.tags.iter().flatten().any(|tag| tag == "anyone" || tag == "public");
            let token = utoipa::openapi::SecurityRequirement::new("token", [""; 0]);
            operation.security =
                Some([token].into_iter().chain(is_open.then(Default::default)).collect());
        }
    }
    let gated = router
        .route("/api/v1/openapi.json", routing::get(async move || Json(api)))
        .merge(crate::site::data())
        .layer(axum::middleware::from_fn_with_state(app.clone(), gate::pass));
    crate::site::pages().merge(gated).with_state(app)
}
