//! What a seat has left of a whole match's fuel and CPU time.

use crate::{Call, Fault, Label, Limits, Stage, Usage, Verdict};
use std::time::Duration;

pub struct Purse {
    pub limits: Limits,
    /// The most that the match may last.
    rounds: u32,
    /// In earlier rounds, and in this one's rejected answers.
    pub burnt: u64,
    pending: u64,
    pub cpu: Duration,
}

impl Purse {
    pub fn new(limits: Limits, rounds: u32) -> Purse {
        Purse { limits, rounds, burnt: 0, pending: 0, cpu: Duration::ZERO }
    }

    pub fn allowance(&self, round: u32) -> u64 {
        self.limits.fuel_after(self.burnt.saturating_add(self.pending), round, self.rounds)
    }

    /// How much less than its class's this round's fuel is.
    pub fn withheld(&self, round: u32) -> u64 {
        self.limits.fuel_on(round) - self.allowance(round)
    }

    /// A turn that would not repeat is free, since `verify` does not call it and must agree.
    pub fn pay(&mut self, fuel: u64, round: u32, verdict: &Verdict) {
        let label = verdict.fault().map(|fault| fault.label);
        let fuel = if label == Some(Label::OutOfFuel) { self.allowance(round) } else { fuel };
        self.pending = self.pending.saturating_add(fuel);
        if !matches!(verdict, Verdict::Repair(_)) {
            let pending = std::mem::take(&mut self.pending);
            self.burnt = self.burnt.saturating_add(if label.is_none_or(Label::repeats) {
                pending
            } else {
                0
            });
        }
    }

    /// What stands in for a call, once the seat's CPU time is used up.
    pub fn refusal(&self) -> Option<Call> {
        let cap = self.limits.match_cpu_ms.filter(|&cap| self.cpu.as_millis() >= cap.into())?;
        let cause = format!("it has used the {cap} ms of CPU time that a whole match allows");
        Some(Call {
            answer: Err(Fault::new(Label::Timeout, Stage::Agent, cause)),
            ask: None,
            fuel: 0,
            log: String::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            ignored: Vec::new(),
            usage: Usage::default(),
        })
    }
}
