//! Signs of life on stderr: a bar in a terminal, and elsewhere a line now and then.

use agon_games::Rules;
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

pub struct Rounds {
    bar: ProgressBar,
    shown: u32,
    last_line: Instant,
}

impl Rounds {
    pub fn up_to(limit: u32, rules: &Rules) -> Rounds {
        let style =
            ProgressStyle::with_template("{prefix} {pos} of at most {len} {wide_bar} {elapsed}")
                .expect("the template is valid");
        let bar = ProgressBar::new(limit.into())
            .with_style(style)
            .with_prefix(rules.round_name())
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_secs(1));
        }
        Rounds { bar, shown: 0, last_line: Instant::now() }
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| _ = writeln!(std::io::stderr(), "{}", printable(line)));
    }

    pub fn reach(&mut self, round: u32) {
        if std::mem::replace(&mut self.shown, round) == round {
            return;
        }
        if !self.bar.is_hidden() {
            self.bar.set_position(round.into());
        } else if self.last_line.elapsed() >= BETWEEN_LINES {
            self.last_line = Instant::now();
            _ = writeln!(
                std::io::stderr(),
                "{} {round} of at most {}",
                self.bar.prefix(),
                self.bar.length().unwrap_or(0)
            );
        }
    }
}
