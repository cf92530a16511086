//! Signs of life on stderr: a bar in a terminal, and elsewhere a line now and then.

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

pub struct Turns {
    bar: ProgressBar,
    shown: u32,
    last_line: Instant,
}

impl Turns {
    pub fn up_to(limit: u32) -> Turns {
        let style =
            ProgressStyle::with_template("turn {pos} of at most {len} {wide_bar} {elapsed}")
                .expect("the template is valid");
        let bar =
            ProgressBar::new(limit.into()).with_style(style).with_finish(ProgressFinish::AndClear);
        Turns { bar, shown: 0, last_line: Instant::now() }
    }

    pub fn reach(&mut self, turn: u32) {
        if std::mem::replace(&mut self.shown, turn) == turn {
            return;
        }
        if !self.bar.is_hidden() {
            self.bar.set_position(turn.into());
        } else if self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            _ = writeln!(
                std::io::stderr(),
                "turn {turn} of at most {}",
                self.bar.length().unwrap_or(0)
            );
        }
    }
}
