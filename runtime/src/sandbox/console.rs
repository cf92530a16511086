//! A guest's standard streams. They never block, and hold a bounded amount however much is written.

use super::meter::PER_BYTE;
use bytes::Bytes;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use wasmtime_wasi::async_trait;
use wasmtime_wasi::p2::{InputStream, OutputStream, Pollable, StreamError, StreamResult};

const MAX_LOG: usize = 64 << 10;
const MAX_WRITE: usize = 64 << 10;

/// One call's private log.
#[derive(Debug, Default)]
pub struct Log {
    bytes: Vec<u8>,
    dropped: u64,
}

impl Log {
    pub fn append(&mut self, bytes: &[u8]) {
        let (kept, dropped) = bytes.split_at(bytes.len().min(MAX_LOG - self.bytes.len()));
        self.bytes.extend_from_slice(kept);
        self.dropped += dropped.len() as u64;
    }

    /// A line from Agon itself.
    pub fn note(&mut self, text: &str) {
        let break_first =
            if self.bytes.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
        self.append(format!("{break_first}[agon] {text}\n").as_bytes());
    }

    pub fn into_text(self) -> String {
        let mut text = String::from_utf8_lossy(&self.bytes).into_owned();
        if self.dropped > 0 {
            text += &format!(
                "\n[agon] the log is cut short here: {} more bytes were dropped\n",
                self.dropped
            );
        }
        text
    }
}

#[derive(Default)]
pub struct Console {
    /// Fuel that the host has charged in the running call.
    pub tolls: AtomicU64,
    streams: Mutex<Streams>,
}

#[derive(Default)]
struct Streams {
    stdin: Bytes,
    /// The end of a command's stdout, where its answer will be.
    stdout: Vec<u8>,
    /// How much of that to keep. For a `step` agent, none.
    keep: usize,
    log: Log,
}

impl Console {
    pub fn charge(&self, fuel: u64) {
        self.tolls.fetch_add(fuel, Relaxed);
    }

    /// Says whether that much had been charged.
    pub fn refund(&self, fuel: u64) -> bool {
        self.tolls.fetch_update(Relaxed, Relaxed, |tolls| tolls.checked_sub(fuel)).is_ok()
    }

    /// Called only after instantiation, whose fuel is free and so must see no input.
    pub fn open(&self, stdin: Bytes, keep: usize) {
        let mut streams = self.streams();
        (streams.stdin, streams.keep) = (stdin, keep);
    }

    /// Up to `size` bytes of stdin, or `None` at its end.
    pub fn read(&self, size: usize) -> Option<Bytes> {
        let stdin = &mut self.streams().stdin;
        let size = (!stdin.is_empty()).then_some(size.min(stdin.len()))?;
        self.charge(PER_BYTE * size as u64);
        Some(stdin.split_to(size))
    }

    pub fn log(&self, bytes: &[u8]) {
        self.charge(PER_BYTE * bytes.len() as u64);
        self.streams().log.append(bytes);
    }

    /// Takes the end of stdout, from where `start` says that the answer begins.
    pub fn take_answer<E>(
        &self,
        start: impl FnOnce(&[u8]) -> Result<usize, E>,
    ) -> Result<Vec<u8>, E> {
        let stdout = &mut self.streams().stdout;
        Ok(stdout.split_off(start(stdout)?))
    }

    /// Moves whatever was written and not taken as an answer.
    pub fn drain_into(&self, log: &mut Log) {
        let streams = std::mem::take(&mut *self.streams());
        log.append(&streams.log.bytes);
        log.dropped += streams.log.dropped;
        log.append(&streams.stdout);
    }

    pub fn print(&self, bytes: &[u8]) {
        self.charge(PER_BYTE * bytes.len() as u64);
        let Streams { stdout, keep, log, .. } = &mut *self.streams();
        stdout.extend_from_slice(bytes);
        // Waiting for twice the amount keeps the cost of sliding linear.
        if stdout.len() > 2 * *keep {
            log.append(stdout.drain(..stdout.len() - *keep).as_slice());
        }
    }

    fn streams(&self) -> MutexGuard<'_, Streams> {
        self.streams.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Stdin(pub Arc<Console>);

impl InputStream for Stdin {
    fn read(&mut self, size: usize) -> StreamResult<Bytes> {
        self.0.read(size).ok_or(StreamError::Closed)
    }
}

pub struct Output {
    console: Arc<Console>,
    sink: fn(&Console, &[u8]),
}

impl Output {
    pub fn stdout(console: Arc<Console>) -> Output {
        Output { console, sink: Console::print }
    }

    pub fn stderr(console: Arc<Console>) -> Output {
        Output { console, sink: Console::log }
    }
}

#[async_trait]
impl OutputStream for Output {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        (self.sink)(&self.console, &bytes);
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(MAX_WRITE)
    }
}

#[async_trait]
impl Pollable for Stdin {
    async fn ready(&mut self) {}
}

#[async_trait]
impl Pollable for Output {
    async fn ready(&mut self) {}
}
