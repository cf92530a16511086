//! Pages, scripts and frames as responses, for the site and the local viewer alike.

use crate::failure::Failure;
use agon_runtime::Error;
use agon_viewer::assets::{Assets, DENIALS, document, media_type};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A page with every style, which runs one script.
pub fn page(script: &str, folders: &[Assets]) -> Response {
    let link = |&(name, _): &(&str, &str)| match name.rsplit('.').next() {
        Some("css") => format!("<link rel=\"stylesheet\" href=\"/assets/{name}\">"),
        Some("svg") => format!("<link rel=\"icon\" href=\"/assets/{name}\">"),
        _ => String::new(),
    };
    let links: String = folders.iter().copied().flatten().map(link).collect();
    let head = format!("{links}\n<script type=\"module\" src=\"/assets/{script}\"></script>");
    let policy = format!(
        "{DENIALS}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'"
    );
    let headers = [
        ("content-type", "text/html; charset=utf-8"),
        ("content-security-policy", &policy),
        ("cross-origin-opener-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
    ];
    (headers, document(&head, "")).into_response()
}

/// A browser keeps it, and asks each time whether it has changed.
pub fn asset(name: &str, folders: &[Assets], asked: &HeaderMap) -> Result<Response, Failure> {
    let found = folders.iter().copied().flatten().find(|asset| asset.0 == name);
    let (_, text) = found.ok_or_else(|| {
        Failure::new(StatusCode::NOT_FOUND, "there is no such file", "load the page again")
    })?;
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let tag = format!("\"{:x}\"", hasher.finish());
    let headers = [
        (header::CONTENT_TYPE, media_type(name)),
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &tag),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok(match asked.get(header::IF_NONE_MATCH).is_some_and(|known| known == &tag) {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, *text).into_response(),
    })
}

pub fn lines(lines: &[String]) -> Result<Response, Error> {
    Ok(([(header::CONTENT_TYPE, "application/gzip")], agon_viewer::pack(lines, false)?)
        .into_response())
}

/// What the engine says of a replay, which names no file.
pub fn unplayable(error: Error) -> Failure {
    match error {
        Error::Input(problem) => Failure::new(
            StatusCode::BAD_REQUEST,
            format!("{}: {}", problem.file, problem.cause),
            &problem.help,
        ),
        Error::Host(_) => agon_league::Error::from(error).into(),
        error => Failure::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            error,
            "`agon verify` says more about the replay",
        ),
    }
}

/// Whether a browser sent the request on behalf of another site, or of another port of this one.
pub fn is_cross_site(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    match text("sec-fetch-site") {
        Some(site) => !["same-origin", "none"].contains(&site),
        // Browsers send that header only to HTTPS and to localhost.
        None => text("origin")
            .is_some_and(|origin| origin.split_once("://").map(|(_, host)| host) != text("host")),
    }
}
