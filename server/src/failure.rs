//! Errors as responses.

use agon_league::{Error, Refusal};
use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

#[derive(Debug)]
pub struct Failure {
    pub status: StatusCode,
    pub body: Explanation,
}

/// The body of every error.
#[derive(Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Explanation {
    pub error: String,
    pub help: String,
}

impl Failure {
    pub fn new(status: StatusCode, error: impl ToString, help: &str) -> Failure {
        Failure { status, body: Explanation { error: error.to_string(), help: help.to_owned() } }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let Error::Refused(refusal, problem) = error else {
            // It may name the host's paths, so it goes only to the log.
            tracing::error!(%error, "a request failed");
            let help = "try again; if it goes on, tell the organizer, whose log has the cause";
            return Failure::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server could not do that, and kept nothing of it",
                help,
            );
        };
        let status = match refusal {
            Refusal::Invalid => StatusCode::BAD_REQUEST,
            Refusal::Unauthorized => StatusCode::UNAUTHORIZED,
            Refusal::Forbidden | Refusal::Closed => StatusCode::FORBIDDEN,
            Refusal::NotFound => StatusCode::NOT_FOUND,
            Refusal::Conflict | Refusal::Busy => StatusCode::CONFLICT,
            Refusal::Quota => StatusCode::TOO_MANY_REQUESTS,
        };
        Failure::new(status, format!("{}: {}", problem.file, problem.cause), &problem.help)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        Error::from(error).into()
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(self.body)).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
