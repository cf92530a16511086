//! The cost table, and what a turn has left to spend.

use crate::{Error, Label};
use cpu_time::ThreadTime;
use std::time::{Duration, Instant};

/// Rises when anything below, or the way that it is charged, changes.
pub const COSTS_VERSION: u32 = 1;
/// For each call to the host, and each `memory.grow` or `table.grow`.
pub const HOST_CALL: u64 = 10_000;
/// For each byte read, written or drawn at random.
pub const PER_BYTE: u64 = 4;
/// For each handle that is polled.
pub const PER_HANDLE: u64 = 100;
/// For starting an instance. What that burns depends on the operating system, so no figure shows it.
pub const INSTANTIATION: u64 = 500_000_000;

/// What is left of one turn's allowance. The adapters and the agent draw on it in turn.
#[derive(Clone, Copy)]
pub struct Budget {
    pub allowed: u64,
    pub burnt: u64,
    pub deadline: Deadline,
    pub ram: u64,
    /// The most RAM that an instance has had.
    pub peak_ram: u64,
}

impl Budget {
    /// Starts the clock, on this thread.
    pub fn start(fuel: u64, deadline_ms: u64, ram: u64) -> Budget {
        let deadline = Deadline {
            allowed: Duration::from_millis(deadline_ms),
            wall: Instant::now(),
            cpu: ThreadTime::now().as_duration(),
        };
        Budget { allowed: fuel, burnt: 0, deadline, ram, peak_ram: 0 }
    }
}

/// A limit on a thread's own CPU time, so that a busy machine makes nobody late.
#[derive(Clone, Copy)]
pub struct Deadline {
    allowed: Duration,
    wall: Instant,
    cpu: Duration,
}

impl Deadline {
    /// A short call is taken at its wall time, which is far cheaper to read and never less.
    pub fn spent(&self) -> Duration {
        match self.wall.elapsed() {
            short if short < Duration::from_micros(200) => short,
            _ => ThreadTime::now().as_duration() - self.cpu,
        }
    }

    pub fn check(&self) -> Result<(), Stop> {
        // The wall clock is far cheaper to read, and is never behind.
        if self.wall.elapsed() <= self.allowed
            || ThreadTime::now().as_duration() - self.cpu <= self.allowed
        {
            return Ok(());
        }
        let ms = self.allowed.as_millis();
        Err(Stop::Fault(
            Label::Timeout,
            format!(
                "the turn passed its CPU deadline of {ms} ms; scattered reads of a large memory are slow for their fuel"
            ),
        ))
    }
}

/// Why a call did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("{1}")]
    Fault(Label, String),
    #[error(transparent)]
    Host(#[from] Error),
}

impl Stop {
    /// Says which part of the manifest a fault belongs to.
    pub fn within(self, part: impl std::fmt::Display) -> Stop {
        match self {
            Stop::Fault(label, cause) => Stop::Fault(label, format!("{part}: {cause}")),
            host => host,
        }
    }
}
