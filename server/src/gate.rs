//! What every request passes: who is asking, how often, and a line in the log.

use crate::App;
use crate::failure::Failure;
use agon_league::Viewer;
use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use governor::{DefaultKeyedRateLimiter, Quota};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Instant;

const MAX_HEAD: usize = 16 << 10;
/// A burst may be so many seconds' worth.
const BURST: NonZeroU32 = NonZeroU32::new(10).expect("it is not zero");

#[derive(Clone, PartialEq, Eq, Hash)]
enum Caller {
    Owner(i64),
    Address(IpAddr),
}

pub struct Gate {
    rate: NonZeroU32,
    requests: DefaultKeyedRateLimiter<Caller>,
    behind_proxy: bool,
}

impl Gate {
    pub fn new(rate: NonZeroU32, behind_proxy: bool) -> Gate {
        let quota =
            Quota::per_second(rate.min(NonZeroU32::new(1_000_000).expect("it is not zero")))
                .allow_burst(rate.saturating_mul(BURST));
        Gate { rate, requests: DefaultKeyedRateLimiter::keyed(quota), behind_proxy }
    }

    /// Forgets callers that have been quiet.
    pub fn tidy(&self) {
        self.requests.retain_recent();
    }

    fn address(&self, peer: SocketAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded =
            headers.get_all("x-forwarded-for").iter().next_back().filter(|_| self.behind_proxy);
        let last =
            forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        network(last.unwrap_or(peer.ip()))
    }
}

/// One IPv6 customer has a whole /64.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// Leaves the [`Viewer`] among the request's extensions.
pub async fn pass(
    State(app): State<Arc<App>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let (start, method) = (Instant::now(), request.method().clone());
    let route =
        request.extensions().get::<MatchedPath>().map_or("none", MatchedPath::as_str).to_owned();
    let address = app.gate.address(peer, request.headers());
    let admitted = admit(&app, request.uri().to_string().len(), request.headers(), address).await;
    let owner = admitted.as_ref().ok().and_then(|viewer| viewer.owner);
    let mut response = match admitted {
        Ok(viewer) => {
            request.extensions_mut().insert(viewer);
            explained(next.run(request).await).await
        }
        Err(failure @ Failure { status: StatusCode::TOO_MANY_REQUESTS, .. }) => {
            ([(header::RETRY_AFTER, "1")], failure).into_response()
        }
        Err(failure) => failure.into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    let (status, took) = (response.status().as_u16(), start.elapsed());
    // A flood must not fill the log too.
    if status != 429 {
        tracing::info!(%method, route, status, us = took.as_micros() as u64, owner, %address, "request");
    }
    app.metrics.count(route, status, took);
    response
}

async fn admit(
    app: &App,
    uri_length: usize,
    headers: &HeaderMap,
    address: IpAddr,
) -> Result<Viewer, Failure> {
    if uri_length
        + headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum::<usize>()
        > MAX_HEAD
    {
        let error =
            format!("the limit is {} KiB for a request's address and headers", MAX_HEAD >> 10);
        return Err(Failure::new(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, error, "send less"));
    }
    let viewer = match token(headers) {
        Some(token) => app.ask(move |league| league.identify(&token)).await,
        None => Ok(Viewer::default()),
    };
    let owner = viewer.as_ref().ok().and_then(|viewer| viewer.owner);
    if app.gate.requests.check_key(&owner.map_or(Caller::Address(address), Caller::Owner)).is_err()
    {
        let error = format!("the limit is {} `requests_per_second`", app.gate.rate);
        return Err(Failure::new(
            StatusCode::TOO_MANY_REQUESTS,
            error,
            "slow down; /api/v1/events tells of what is new",
        ));
    }
    viewer
}

pub fn token(headers: &HeaderMap) -> Option<String> {
    let Some(given) = headers.get(header::AUTHORIZATION) else {
        return crate::site::session::token(headers);
    };
    let (scheme, token) = given.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.to_owned())
}

/// Gives axum's own refusals, which are plain text or empty, the shape of ours.
async fn explained(response: Response) -> Response {
    let is_plain = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if !response.status().is_client_error() || !is_plain {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let said = axum::body::to_bytes(body, 2 * MAX_HEAD).await.unwrap_or_default();
    let error = if said.is_empty() {
        head.status.to_string()
    } else {
        format!("{:.300}", String::from_utf8_lossy(&said))
    };
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    (head.headers, Failure::new(head.status, error, "/api/v1/openapi.json describes each route"))
        .into_response()
}
