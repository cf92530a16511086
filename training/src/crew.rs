//! Threads that share a list of work with the caller, who stays free to notice Ctrl-C.

use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const BETWEEN_POLLS: Duration = Duration::from_millis(50);
/// Enough that no thread is left with much after the others are done.
const SHARES_EACH: usize = 16;

/// Fails once the work is to stop.
pub type Check<'a> = &'a mut dyn FnMut() -> Result<()>;

pub struct Crew {
    /// `None` if the caller works alone.
    helpers: Option<rayon::ThreadPool>,
    process: u32,
}

impl Crew {
    /// `threads` counts the caller.
    pub fn new(threads: usize) -> Result<Crew> {
        let pool = |count| rayon::ThreadPoolBuilder::new().num_threads(count).build();
        let helpers = (threads > 1).then(|| pool(threads - 1)).transpose();
        Ok(Crew {
            helpers: helpers.map_err(agon_runtime::Error::host)?,
            process: std::process::id(),
        })
    }

    /// Gives the error of the first item that has one, whatever the threads' pace. `interrupted` is
    /// asked now and then, on the caller's thread.
    pub fn each<T: Send>(
        &self,
        items: &mut [T],
        interrupted: &mut dyn FnMut() -> bool,
        work: impl Fn(&mut T, Check) -> Result<()> + Sync,
    ) -> Result<()> {
        let (halted, mut polled) = (AtomicBool::new(false), Instant::now());
        let heed = || if halted.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) };
        let mut poll = || {
            if polled.elapsed() >= BETWEEN_POLLS && !halted.load(Relaxed) {
                halted.store(interrupted(), Relaxed);
                polled = Instant::now();
            }
            heed()
        };
        let run = |share: &mut [T], check: Check| {
            share.iter_mut().try_for_each(|item| check().and_then(|()| work(item, check)))
        };
        let Some(pool) = &self.helpers else { return run(items, &mut poll) };
        if self.process != std::process::id() {
            let help =
                "a batch's threads do not survive a fork; make it in the process that uses it";
            return Err(Error::Usage(help.to_owned()));
        }

        let helpers = pool.current_num_threads();
        let size = items.len().div_ceil((helpers + 1) * SHARES_EACH).max(1);
        let shares = Mutex::new(items.chunks_mut(size).enumerate());
        let next = || shares.lock().unwrap_or_else(PoisonError::into_inner).next();
        let until_failure = |check: Check| {
            std::iter::from_fn(next)
                .find_map(|(index, share)| Some((index, run(share, check).err()?)))
        };
        let failures = pool.in_place_scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, helpers) {
                let (until_failure, mut heed) = (&until_failure, heed);
                scope.spawn(move |_| _ = sender.send(until_failure(&mut heed)));
            }
            let mut failures = Vec::from_iter(until_failure(&mut poll));
            loop {
                match results.recv_timeout(BETWEEN_POLLS) {
                    Ok(failure) => failures.extend(failure),
                    Err(RecvTimeoutError::Timeout) => _ = poll(),
                    Err(RecvTimeoutError::Disconnected) => break failures,
                }
            }
        });
        heed()?;
        failures.into_iter().min_by_key(|&(index, _)| index).map_or(Ok(()), |(_, error)| Err(error))
    }
}
