//! What to do about a trial turn that failed.

use super::Finding;
use crate::{Call, Fault, Label, Stage};

const LOG_LINES: usize = 12;

pub const SLOW: &str = "do less on each turn, or keep the data that it reads at random smaller";
pub const ROUND_TRIP: &str = "read the memory as it was written; ants die and are born between turns, so match `ant_memory` to them with `follow: ids`";

pub fn explain(fault: &Fault, call: &Call, place: String) -> Finding {
    let fix = match (fault.label, fault.stage) {
        (Label::OutOfFuel, Stage::Agent) => {
            "watch the clock and stop before `$limits.turn_ms`, do less for each piece, or choose a larger class"
        }
        (Label::OutOfFuel, _) => {
            "use the tensor builtins in place of jq loops, or leave the adapters more of the fuel"
        }
        (Label::Timeout, _) => SLOW,
        (Label::OutOfMemory, _) => "allocate less, or choose a larger class",
        (Label::MemoryTooLarge, _) => {
            "keep less, or choose a larger class; the cap follows the board and the colony, and `$limits.memory` gives it"
        }
        (Label::IllegalOrders, _) => {
            "answer as the game's rules in SPEC.md say, however empty or full the position"
        }
        (Label::BadOutput, _) => {
            "answer with the outputs that the manifest declares, and print other text on stderr"
        }
        (_, Stage::Agent) => "correct the failure that its log or backtrace shows",
        _ => "correct that adapter; `debug` in jq writes to the log",
    };
    let lines = Vec::from_iter(call.log.lines());
    let log = lines[lines.len().saturating_sub(LOG_LINES)..]
        .iter()
        .map(|line| format!("{line:.300}\n"))
        .collect();
    Finding { log, ..Finding::new(&fault.label.to_string(), place, &fault.cause, fix) }
}
