//! The server behind `agon view`: one replay, for one browser on this machine.

use crate::failure::Failure;
use crate::listen::{listen, on_signal};
use crate::site::assets::{self, is_cross_site, unplayable};
use agon_runtime::{Error, Problem, Result};
use agon_viewer::assets::VIEWER;
use agon_viewer::lab::{Lab, Question};
use agon_viewer::{Film, Reels, Wanted};
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;
use std::net::TcpListener;
use std::sync::mpsc::{Sender, channel};
use tokio::sync::{oneshot, watch};

/// A manifest of the largest size, escaped as JSON.
const MAX_QUESTION: usize = 8 << 20;

const ADVICE: &str = "open the address that `agon view` printed; `--export` makes a file to share";

/// Work for a thread that may borrow the replay and run wasm, as no task may.
type Errand<Q, A> = (Q, oneshot::Sender<Result<A>>);

#[derive(Clone)]
struct Threads {
    pages: Sender<Errand<Wanted, Response>>,
    lab: Sender<Errand<Question, Value>>,
}

/// Serves until SIGINT or SIGTERM. `heading` is the film's, with whatever the page should know of the lab.
/// It is all under `/KEY/`, since the machine's other users can reach the port.
pub fn view(
    film: &Film,
    heading: Value,
    mut lab: Option<Lab>,
    listener: TcpListener,
    key: &str,
) -> Result<()> {
    let port = listener.local_addr().map_err(Error::host)?.port();
    let ((pages, wanted), (questions, asked), (stop, stopping)) =
        (channel(), channel(), watch::channel(false));
    let public = Router::new().route(
        "/assets/{name}",
        get(async |Path(name): Path<String>, asked: HeaderMap| {
            assets::asset(&name, &[VIEWER], &asked)
        }),
    );
    let private = Router::new()
        .route("/heading", get(async move || Json(heading)))
        .route(
            "/lines",
            get(async |State(threads): State<Threads>, Query(wanted)| {
                send(&threads.pages, wanted).await
            }),
        )
        .route(
            "/lab",
            post(async |State(threads): State<Threads>, Json(question)| {
                send(&threads.lab, question).await.map(Json)
            }),
        );
    let router = public
        .route(&format!("/{key}/"), get(async || assets::page("local.js", &[VIEWER])))
        .nest(&format!("/{key}"), private)
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is no such page", ADVICE))
        .layer(DefaultBodyLimit::max(MAX_QUESTION))
        .layer(from_fn_with_state(port, own_origin_only))
        .with_state(Threads { pages, lab: questions });
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::host)?;
    on_signal(move || _ = stop.send(true)).map_err(Error::host)?;
    std::thread::scope(|scope| {
        // Dropping the runtime drops the router, which ends both loops.
        let server =
            scope.spawn(move || runtime.block_on(listen(listener, router, stopping, false)));
        // A browser that has gone hears nothing.
        scope.spawn(|| {
            let mut reels = Reels::of(film);
            for (wanted, reply) in wanted {
                _ = reply.send(reels.page(wanted).and_then(|lines| assets::lines(&lines)));
            }
        });
        for (question, reply) in asked {
            let none =
                || Problem::new("the viewer", "it has no agent", "name one with --agent").into();
            _ = reply.send(lab.as_mut().map_or_else(|| Err(none()), |lab| lab.answer(question)));
        }
        server.join().map_err(|_| Error::host("the server stopped"))?.map_err(Error::host)
    })
}

async fn send<Q, A>(thread: &Sender<Errand<Q, A>>, question: Q) -> Result<A, Failure> {
    let (reply, answer) = oneshot::channel();
    // If the thread has ended, the reply is dropped with the errand.
    _ = thread.send((question, reply));
    answer.await.map_err(Error::host).flatten().map_err(unplayable)
}

/// Keeps out other sites' pages, and names that were pointed at this machine to pass for its own.
async fn own_origin_only(
    State(port): State<u16>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let headers = request.headers();
    let is_named = |name: &str| {
        headers.get(header::HOST).is_some_and(|host| *host == format!("{name}:{port}"))
    };
    // The page itself holds nothing, so a link from anywhere may lead to it.
    if !["127.0.0.1", "localhost"].into_iter().any(is_named)
        || is_cross_site(headers) && !request.uri().path().ends_with('/')
    {
        return Err(Failure::new(
            StatusCode::FORBIDDEN,
            "the viewer answers only its own page",
            ADVICE,
        ));
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    Ok(response)
}
