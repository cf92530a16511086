//! Each seat's private log, as JSON lines.

use agon_games::Rules;
use agon_runtime::files::Draft;
use agon_runtime::{Called, Problem};
use std::path::Path;

/// By seat, or none.
pub struct Logs(Vec<Draft>);

impl Logs {
    pub fn open(folder: Option<&Path>, seats: usize) -> Result<Logs, Problem> {
        let paths = folder.into_iter().flat_map(|folder| {
            (0..seats).map(move |seat| folder.join(format!("seat-{seat}.jsonl")))
        });
        paths.map(|path| Draft::new(&path)).collect::<Result<_, _>>().map(Logs)
    }

    pub fn add(&mut self, called: &Called, rules: &Rules) -> Result<(), Problem> {
        let Some(log) = self.0.get_mut(called.seat) else { return Ok(()) };
        log.append(called.log_line(rules, &called.call.log).as_bytes())
    }

    pub fn finish(self) -> Result<(), Problem> {
        self.0.into_iter().try_for_each(Draft::finish)
    }
}
