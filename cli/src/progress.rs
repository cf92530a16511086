//! Signs of life on stderr: a bar in a terminal, and elsewhere a line now and then.

use agon_runtime::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::Write;
use std::time::{Duration, Instant};

const BETWEEN_LINES: Duration = Duration::from_secs(5);

/// Shows `message` until it is dropped.
pub fn spinner(message: String) -> ProgressBar {
    let spinner =
        ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

pub struct Count {
    bar: ProgressBar,
    shown: u32,
    last_line: Instant,
}

impl Count {
    pub fn up_to(limit: u32, unit: &'static str) -> Count {
        let style = ProgressStyle::with_template(
            "{prefix} {pos} of at most {len} {wide_bar} {elapsed} {msg}",
        )
        .expect("the template is valid");
        let bar = ProgressBar::new(limit.into())
            .with_style(style)
            .with_prefix(unit)
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_secs(1));
        }
        Count { bar, shown: 0, last_line: Instant::now() }
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| _ = writeln!(std::io::stderr(), "{}", printable(line)));
    }

    pub fn reach(&mut self, count: u32) {
        self.tell(count, String::new);
    }

    /// `news` is asked for only when it is shown.
    pub fn tell(&mut self, count: u32, news: impl FnOnce() -> String) {
        if std::mem::replace(&mut self.shown, count) == count {
            return;
        }
        if !self.bar.is_hidden() {
            self.bar.set_position(count.into());
            self.bar.set_message(printable(&news()));
        } else if self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            let (unit, limit) = (self.bar.prefix(), self.bar.length().unwrap_or(0));
            self.say(format!("{unit} {count} of at most {limit} {}", news()).trim_end());
        }
    }
}
