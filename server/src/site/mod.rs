//! The league's web site. Its pages are empty until their scripts ask the API, so the league's own
//! rules decide what anyone sees.

pub mod assets;
mod frames;
mod live;
mod queries;
pub mod session;

use crate::App;
use agon_viewer::assets::{Assets, VIEWER};
use agon_viewer::embed;
use axum::Router;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::routing::{get, post};
use std::sync::Arc;

const SITE: Assets = embed!("web":
    "account.js" "admission.js" "api.js" "entry.js" "ladder.js" "live.js" "logs.js" "markdown.js" "match.js" "matches.js"
    "organizer.js" "parts.js" "rules.js" "series.js" "series-admin.js" "sign-in.js" "site.css" "site.js" "start.js" "upload.js" "versions.js"
);
const SPECIFICATION: Assets = &[("SPEC.md", include_str!("../../../SPEC.md"))];
const ASSETS: &[Assets] = &[VIEWER, SITE, SPECIFICATION];

/// `web/site.js` says what each one shows.
const PAGES: [&str; 12] = [
    "/",
    "/ladder",
    "/entries/{id}",
    "/matches",
    "/matches/{id}",
    "/matches/{id}/logs/{seat}",
    "/account",
    "/versions/{id}",
    "/organizer",
    "/rules",
    "/start",
    "/live",
];

/// What is the same for everyone, and so need not pass the gate. A revoked token can still sign out.
pub fn pages() -> Router<Arc<App>> {
    let page =
        |router: Router<_>, path| router.route(path, get(async || assets::page("site.js", ASSETS)));
    let asset =
        async |Path(name): Path<String>, asked: HeaderMap| assets::asset(&name, ASSETS, &asked);
    let pages = PAGES.into_iter().fold(Router::new(), page);
    pages.route("/assets/{name}", get(asset)).route("/site/sign-out", post(session::sign_out))
}

/// What the pages need beyond the API. It is no contract, and must pass the gate.
pub fn data() -> Router<Arc<App>> {
    let session =
        Router::new().route("/site/session", get(session::current).post(session::sign_in));
    session.merge(frames::routes()).merge(live::routes()).merge(queries::routes())
}
