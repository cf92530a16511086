//! A league's matches on other machines. The queue, its leases and the files in transit are
//! JetStream's. None of it is the record: whatever the broker loses is asked for again.

mod broker;
mod dispatcher;
mod wire;
mod worker;

pub use broker::Access;
pub use dispatcher::Dispatcher;
pub use worker::Worker;

use agon_league::Error;

fn failed(error: impl std::fmt::Display) -> Error {
    Error::host(format_args!("NATS: {error}"))
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()
}
