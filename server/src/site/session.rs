//! Signing in. The token goes into a cookie that no script can read and no other site can use.

use super::assets::is_cross_site;
use crate::App;
use crate::body::Small;
use crate::failure::Failure;
use agon_league::Viewer;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

const LIFETIME_S: u32 = 30 * 86_400;

/// Cookies ignore ports, so each league on a host has a name of its own.
fn name(headers: &HeaderMap) -> String {
    let port = headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok()?.rsplit_once(':')?.1.parse::<u16>().ok());
    port.map_or("agon".to_owned(), |port| format!("agon-{port}"))
}

/// The cookie's token. A request that another site caused is a stranger's.
pub fn token(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let (name, mut cookies) = (name(headers), lines.flat_map(|line| line.split(';')));
    let token = cookies.find_map(|cookie| cookie.trim().strip_prefix(&name)?.strip_prefix('='))?;
    (!is_cross_site(headers)).then(|| token.to_owned())
}

/// Who is signed in, and as much of the league as they may know.
pub async fn current(
    app: State<Arc<App>>,
    Extension(viewer): Extension<Viewer>,
) -> Result<Json<Value>, Failure> {
    let session = app.ask(move |league| {
        let owner = viewer.owner.map(|_| league.me(viewer)).transpose()?;
        let about = league.require_reader(viewer).ok().map(|()| league.about(viewer)).transpose()?;
        let config = &league.config;
        Ok(json!({
            "owner": owner, "organizer": viewer.organizer, "league": about, "series": league.is_series(),
            "signup": config.signup, "pseudonyms": config.pseudonyms,
        }))
    });
    session.await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    token: String,
}

pub async fn sign_in(
    app: State<Arc<App>>,
    headers: HeaderMap,
    Small(form): Small<SignIn>,
) -> Result<Response, Failure> {
    let cookie = set_cookie(&headers, form.token.trim(), LIFETIME_S)?;
    app.ask(move |league| league.identify(&form.token)).await.map(|_| cookie)
}

pub async fn sign_out(headers: HeaderMap) -> Result<Response, Failure> {
    set_cookie(&headers, "", 0)
}

fn set_cookie(headers: &HeaderMap, token: &str, seconds: u32) -> Result<Response, Failure> {
    if is_cross_site(headers) {
        return Err(Failure::new(
            StatusCode::FORBIDDEN,
            "another site sent this request",
            "sign in and out on the league's own pages",
        ));
    }
    // The browser knows whether a proxy gave it HTTPS.
    let is_secure =
        headers.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let (name, secure) = (name(headers), if is_secure { "; Secure" } else { "" });
    let cookie =
        format!("{name}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}");
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie)]).into_response())
}
