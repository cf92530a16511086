//! Connections: how many there may be, how long they may take, and how they end.

use crate::failure::Failure;
use axum::extract::ConnectInfo;
use axum::http::StatusCode;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

/// With a file each, they stay under the usual limit of 1,024 descriptors.
const MAX_CONNECTIONS: usize = 400;
const MAX_FROM_ONE_ADDRESS: usize = 200;
const HEADER_TIME: Duration = Duration::from_secs(5);
/// For each connection. Hyper would hold 400 KiB of headers before the gate saw them.
const BUFFER: usize = 64 << 10;
/// Enough for the largest upload at the slowest rate. It ends a client that never reads.
const LIFETIME: Duration = Duration::from_secs(90 * 60);
/// For requests that are under way when the server stops.
const GRACE: Duration = Duration::from_secs(10);
/// Closing with unread data resets the connection, and the client would lose our answer.
const LINGER: Duration = Duration::from_secs(1);

/// Until `stopping` is true and the requests under way are answered.
pub async fn listen(
    listener: std::net::TcpListener,
    router: Router,
    mut stopping: watch::Receiver<bool>,
    limits_addresses: bool,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (listener, mut tasks) = (TcpListener::from_std(listener)?, JoinSet::new());
    // Each connection holds a count on its address's entry.
    let mut addresses = HashMap::<_, Arc<()>>::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            _ = stopping.changed() => break,
        };
        let Ok((stream, peer)) =
            accepted.inspect_err(|error| tracing::warn!(%error, "a connection was not accepted"))
        else {
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        while tasks.try_join_next().is_some() {}
        addresses.retain(|_, count| Arc::strong_count(count) > 1);
        let open: usize = addresses.values().map(|count| Arc::strong_count(count) - 1).sum();
        let count = addresses.entry(crate::gate::network(peer.ip())).or_default();
        let limit = match Arc::strong_count(count) {
            _ if open >= MAX_CONNECTIONS => format!("{MAX_CONNECTIONS} connections"),
            own if limits_addresses && own > MAX_FROM_ONE_ADDRESS => {
                format!("{MAX_FROM_ONE_ADDRESS} connections from one address")
            }
            _ => {
                tasks.spawn(converse(
                    stream,
                    peer,
                    router.clone(),
                    stopping.clone(),
                    count.clone(),
                ));
                continue;
            }
        };
        if tasks.len() < MAX_CONNECTIONS + 100 {
            let refusal = Failure::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!("the limit is {limit}"),
                "close some, and try again",
            );
            tasks.spawn(close(stream, Some(refusal)));
        }
    }
    drop(listener);
    _ = timeout(GRACE, tasks.join_all()).await;
    Ok(())
}

async fn converse(
    mut stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    mut stopping: watch::Receiver<bool>,
    _count: Arc<()>,
) {
    _ = stream.set_nodelay(true);
    let ended = {
        let service = TowerToHyperService::new(tower_layer::Layer::layer(
            &Extension(ConnectInfo(peer)),
            router,
        ));
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(BUFFER);
        let mut connection =
            std::pin::pin!(builder.serve_connection(TokioIo::new(&mut stream), service));
        tokio::select! {
            ended = connection.as_mut() => ended,
            () = sleep(LIFETIME) => Ok(()),
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    let late = || {
        let error = format!("the limit is {} s for a request's headers", HEADER_TIME.as_secs());
        Failure::new(StatusCode::REQUEST_TIMEOUT, error, "send them at once")
    };
    close(stream, ended.is_err_and(|error| error.is_timeout()).then(late)).await;
}

/// `failure` is an answer that hyper has no request for.
async fn close(mut stream: TcpStream, failure: Option<Failure>) {
    let farewell = async {
        if let Some(Failure { status, body }) = failure {
            let body = serde_json::to_string(&body)?;
            let head = format!(
                "HTTP/1.1 {status}\r\ncontent-type: application/json\r\nconnection: close\r\ncontent-length: {}",
                body.len()
            );
            stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).await?;
        }
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    _ = timeout(LINGER, farewell).await;
}

/// Calls `then` on the first SIGINT or SIGTERM, and ends the process on the second.
pub fn on_signal(then: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let within = runtime.enter();
    #[cfg(unix)]
    let (mut interrupt, mut end) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut end) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    drop(within);
    std::thread::spawn(move || {
        let mut wait = || {
            runtime.block_on(async {
                tokio::select! { _ = interrupt.recv() => (), _ = end.recv() => () }
            })
        };
        wait();
        then();
        wait();
        std::process::exit(130);
    });
    Ok(())
}
