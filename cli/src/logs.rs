//! Each seat's private log, as JSON lines.

use agon_games::Rules;
use agon_runtime::files::Draft;
use agon_runtime::{Called, Label, Problem, Stage};
use serde::Serialize;
use std::path::Path;

/// By seat, or none.
pub struct Logs(Vec<Draft>);

#[derive(Serialize)]
struct Line<'a> {
    turn: u32,
    round: u32,
    fuel: Option<u64>,
    label: Option<Label>,
    stage: Option<Stage>,
    cause: Option<&'a str>,
    log: &'a str,
}

impl Logs {
    pub fn open(folder: Option<&Path>, seats: usize) -> Result<Logs, Problem> {
        let paths = folder.into_iter().flat_map(|folder| {
            (0..seats).map(move |seat| folder.join(format!("seat-{seat}.jsonl")))
        });
        paths.map(|path| Draft::new(&path)).collect::<Result<_, _>>().map(Logs)
    }

    pub fn add(
        &mut self,
        &Called { round, seat, call, fault, .. }: &Called,
        rules: &Rules,
    ) -> Result<(), Problem> {
        let Some(log) = self.0.get_mut(seat) else { return Ok(()) };
        let line = Line {
            turn: rules.turn_of(round, seat),
            round,
            fuel: fault.is_none().then_some(call.fuel),
            label: fault.map(|fault| fault.label),
            stage: fault.map(|fault| fault.stage),
            cause: fault.map(|fault| fault.cause.as_str()),
            log: &call.log,
        };
        log.append((serde_json::to_string(&line).expect("a line is plain data") + "\n").as_bytes())
    }

    pub fn finish(self) -> Result<(), Problem> {
        self.0.into_iter().try_for_each(Draft::finish)
    }
}
