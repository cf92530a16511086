//! Timing two things side by side.

use anyhow::Result;
use cpu_time::ThreadTime;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tracing::span::Id;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// The median of each figure over some rounds. A round measures every side, so that the machine's
/// changing pace affects them alike. The first round warms up and does not count.
pub fn medians<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    round()?;
    let mut figures: Vec<_> = (0..rounds).map(|_| round()).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|side| {
        figures.sort_by(|a, b| a[side].total_cmp(&b[side]));
        figures[rounds / 2][side]
    }))
}

/// This thread's CPU time, in user and kernel code, for each of the units that `work` says it did.
pub fn cpu_us_each(work: impl FnOnce() -> Result<u32>) -> Result<f64> {
    let start = ThreadTime::now();
    let units = work()?;
    Ok(start.elapsed().as_secs_f64() * 1e6 / f64::from(units))
}

/// How long `work` spends in the tracing spans of this name.
pub fn time_in_span<T>(name: &'static str, work: impl FnOnce() -> T) -> (T, Duration) {
    /// When the span was last entered, and the total.
    struct Stopwatch(Arc<Mutex<(Instant, Duration)>>);
    impl<S: tracing::Subscriber> Layer<S> for Stopwatch {
        fn on_enter(&self, _: &Id, _: Context<S>) {
            self.0.lock().expect("nothing panics").0 = Instant::now();
        }

        fn on_exit(&self, _: &Id, _: Context<S>) {
            let (entered, total) = &mut *self.0.lock().expect("nothing panics");
            *total += entered.elapsed();
        }
    }
    let times = Arc::new(Mutex::new((Instant::now(), Duration::ZERO)));
    let stopwatch =
        Stopwatch(times.clone()).with_filter(filter_fn(move |span| span.name() == name));
    let value =
        tracing::subscriber::with_default(tracing_subscriber::registry().with(stopwatch), work);
    (value, times.lock().expect("nothing panics").1)
}
