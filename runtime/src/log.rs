//! A seat's private log: a JSON line for a call.

use crate::{Called, Label, Stage};
use agon_games::Rules;
use serde::Serialize;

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

impl Called<'_> {
    /// Adds what the call printed to the log of its whole turn.
    pub fn add_to_log(&self, log: &mut String) {
        *log += &self.call.log;
        if let Some(fault) = self.fault.filter(|_| self.may_repair) {
            *log += &format!("[rejected, and called again: {}]\n", fault.cause);
        }
    }

    /// `printed` is as much of the call's log as is to be kept.
    pub fn log_line(&self, rules: &Rules, printed: &str) -> String {
        let &Called { round, seat, call, fault, .. } = self;
        let line = Line {
            turn: rules.turn_of(round, seat),
            round,
            fuel: fault.is_none().then_some(call.fuel),
            label: fault.map(|fault| fault.label),
            stage: fault.map(|fault| fault.stage),
            cause: fault.map(|fault| fault.cause.as_str()),
            log: printed,
        };
        serde_json::to_string(&line).expect("a line is plain data") + "\n"
    }
}
