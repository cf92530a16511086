//! Many matches on all cores, with results that do not depend on which finishes first.

use crate::{Called, Error, Result};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc;

/// Ends the matches whose results are no longer wanted.
#[derive(Default)]
pub struct Halt(AtomicBool);

impl Halt {
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// For watching a match.
    pub fn check(&self, _: Called) -> Result<()> {
        if self.is_raised() { Err(Error::host("the match was called off")) } else { Ok(()) }
    }
}

/// Plays jobs `0..count`, and gives `take` their results in that order until it breaks.
pub fn in_order<T: Send>(
    count: usize,
    play: impl Fn(usize, &Halt) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> ControlFlow<()>,
) -> Result<()> {
    let (next, halt) = (AtomicUsize::new(0), Halt::default());
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; rayon::current_num_threads().min(count)] {
            let (next, halt, play) = (&next, &halt, &play);
            scope.spawn(move || {
                while let job = next.fetch_add(1, Relaxed)
                    && job < count
                    && !halt.is_raised()
                {
                    _ = sender.send((job, play(job, halt)));
                }
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        let collect = || {
            for (job, result) in results {
                early.insert(job, result);
                while let Some(result) = early.remove(&due) {
                    due += 1;
                    if take(result?).is_break() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        let collected = collect();
        halt.raise();
        collected
    })
}
