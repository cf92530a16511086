//! Why a seat played its fallback.

use agon_games::Rejection;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What leads from a cause to its backtrace, and from one function to its caller.
pub(crate) const BACKTRACE: &str = "; in ";
pub(crate) const CALLED_BY: &str = " < ";

/// Replays store labels and stages by position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    OutOfFuel,
    Timeout,
    OutOfMemory,
    Trap,
    AgentError,
    AdapterError,
    BadOutput,
    MemoryTooLarge,
    IllegalOrders,
    Unavailable,
    Missing,
    Forfeited,
}

impl Label {
    /// Whether the same call would end the same way on any machine.
    pub fn repeats(self) -> bool {
        !matches!(self, Label::Timeout | Label::Unavailable | Label::Missing)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    InputAdapter,
    Agent,
    OrdersAdapter,
    Referee,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// The label and stage are public. The cause can quote private data, so it is for the owner alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub label: Label,
    pub stage: Stage,
    pub cause: String,
}

impl Fault {
    /// Causes quote agents, so they are cut short.
    pub fn new(label: Label, stage: Stage, cause: impl fmt::Display) -> Fault {
        const LONGEST: usize = 2000;
        let mut cause = cause.to_string();
        if cause.len() > LONGEST {
            cause.replace_range(cause.floor_char_boundary(LONGEST).., "...");
            cause.shrink_to_fit();
        }
        Fault { label, stage, cause }
    }

    /// The cause without its backtrace, and the functions of that, innermost first.
    pub fn backtrace(&self) -> (&str, Vec<&str>) {
        match self.cause.rsplit_once(BACKTRACE) {
            Some((cause, frames)) if self.label != Label::IllegalOrders => {
                (cause, frames.split(CALLED_BY).collect())
            }
            _ => (&self.cause, Vec::new()),
        }
    }

    /// Whether it earns a repair call, in a game that has them.
    pub(crate) fn is_repairable(&self) -> bool {
        matches!(
            (self.label, self.stage),
            (Label::BadOutput | Label::IllegalOrders, _)
                | (Label::AdapterError, Stage::OrdersAdapter)
        )
    }

    pub fn illegal(rejection: &Rejection) -> Fault {
        Fault::new(Label::IllegalOrders, Stage::Referee, rejection.0.join("; "))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({}): {}", self.label, self.stage, self.cause)
    }
}
