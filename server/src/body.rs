//! Bodies, in and out, without holding a large one in memory.

use crate::failure::Failure;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytesize::ByteSize;
use futures_util::{StreamExt, stream};
use serde::de::DeserializeOwned;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::time::{Instant, timeout_at};

const MAX_JSON: u64 = 16 << 10;
/// A body may fall this far behind the slowest rate, and pause for twice as long.
const SLACK: Duration = Duration::from_secs(5);
const SLOWEST_RATE: u64 = 16 << 10;

pub async fn receive(
    body: Body,
    limit: u64,
    mut sink: impl AsyncWrite + Unpin,
) -> Result<(), Failure> {
    let too_large = || {
        let error = format!("the limit is {} for this request's body", ByteSize(limit));
        Failure::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            error,
            "send less; for a bundle, choose a larger class",
        )
    };
    let too_slow = |_| {
        let error = format!(
            "the limit is {} a second, with no pause of {} s",
            ByteSize(SLOWEST_RATE),
            2 * SLACK.as_secs()
        );
        Failure::new(StatusCode::REQUEST_TIMEOUT, error, "send it over a faster connection")
    };
    if body.size_hint().lower() > limit {
        return Err(too_large());
    }
    let (mut chunks, mut received, start) = (body.into_data_stream(), 0, Instant::now());
    loop {
        let due = (start + SLACK + Duration::from_millis(received * 1000 / SLOWEST_RATE))
            .min(Instant::now() + 2 * SLACK);
        let Some(chunk) = timeout_at(due, chunks.next()).await.map_err(too_slow)? else {
            return Ok(sink.flush().await?);
        };
        let chunk = chunk.map_err(|why| {
            Failure::new(
                StatusCode::BAD_REQUEST,
                format!("the body is broken: {why}"),
                "send it again",
            )
        })?;
        received += chunk.len() as u64;
        if received > limit {
            return Err(too_large());
        }
        sink.write_all(&chunk).await?;
    }
}

/// A JSON body. Its content type is not looked at, so that `curl -d` works.
pub struct Small<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Small<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        receive(request.into_body(), MAX_JSON, &mut bytes).await?;
        serde_json::from_slice(&bytes).map(Small).map_err(|why| {
            Failure::new(
                StatusCode::BAD_REQUEST,
                format!("the body is not the JSON that is wanted: {why}"),
                "/api/v1/openapi.json describes it",
            )
        })
    }
}

/// `name` is ours, never a user's.
pub fn download(file: std::fs::File, name: String) -> Result<Response, Failure> {
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_LENGTH, file.metadata()?.len().to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    let chunks = stream::try_unfold(tokio::fs::File::from_std(file), async |mut file| {
        let mut chunk = Vec::with_capacity(64 << 10);
        let length = file.read_buf(&mut chunk).await?;
        std::io::Result::Ok((length > 0).then(|| (Bytes::from(chunk), file)))
    });
    Ok((headers, Body::from_stream(chunks)).into_response())
}
