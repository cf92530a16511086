//! Trial turns on the game's samples, and then a short match.

use super::advice::{ROUND_TRIP, SLOW, explain};
use super::keys::Known;
use super::{Finding, Limit, Price, Report};
use crate::guests::builtins;
use crate::manifest::{ANT_MEMORY, MEMORY};
use crate::seat::add_field;
use crate::{
    Agent, Call, Fault, Label, Limits, Match, Pace, Result, Sandbox, Seat, Terms, Value, play,
};
use agon_games::{Game, Observation, Sample, Seed, Setup, Trial};
use std::collections::BTreeSet;
use std::sync::Arc;

/// How many times over a turn must fit its deadline, since the ladder's machine may be slower.
const DEADLINE_MARGIN: u32 = 2;
/// Above this share of its fuel, RAM or memory, an agent is warned.
const TIGHT: f64 = 0.9;

/// A component that ends with this custom section takes a further input, which makes it do the
/// most work that it can. Packed networks do, since their fuel depends on where the ants stand.
const NETWORK_MARK: &[u8] = b"\x00\x0d\x0cagon-network";
const WORST_CASE: &str = "worst.case";

pub fn is_network(component: &[u8]) -> bool {
    component.ends_with(NETWORK_MARK)
}

/// An agent, and what it is tried under.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub sandbox: &'a Sandbox,
    pub game: &'a dyn Game,
    pub terms: &'a Terms,
    pub agent: &'a Arc<Agent>,
    pub is_network: bool,
}

pub struct Examiner<'a> {
    on: Candidate<'a>,
    report: &'a mut Report,
    keys: &'a mut Known,
    /// What is reported already. A fault of one kind is shown where it first appears.
    seen: BTreeSet<String>,
    /// The memories that it has written, and whether one ever changed its inputs.
    written: BTreeSet<String>,
    memory_arrives: bool,
}

impl<'a> Examiner<'a> {
    pub fn new(on: Candidate<'a>, report: &'a mut Report, keys: &'a mut Known) -> Self {
        let agent = on.agent;
        let (seen, written) = Default::default();
        let reads_it = |program: &str| program.contains(MEMORY);
        let memory_arrives = (agent.manifest.inputs())
            .any(|(_, input)| input.adapter.as_ref().is_none_or(|program| reads_it(program)))
            || agent.manifest.orders.as_ref().is_some_and(|program| reads_it(program));
        Examiner { on, report, keys, seen, written, memory_arrives }
    }

    pub fn try_on(mut self, trial: &Trial) -> Result<()> {
        for sample in &trial.samples {
            // The later ones are harder, and each would take a whole allowance to say so.
            if let Some(Label::OutOfFuel | Label::Timeout) = self.try_sample(sample)? {
                break;
            }
        }
        if self.report.problems.is_empty() {
            self.play_match(&trial.setup, trial.rounds)?;
            self.review(trial.rounds);
        }
        Ok(())
    }

    fn seat(&self, limits: Limits) -> Seat {
        let mut seat = Seat::new(self.on.agent.clone(), 0, Seed::from(0), limits);
        seat.extra_input =
            self.on.is_network.then(|| (WORST_CASE.to_owned(), Value::Json("true".to_owned())));
        seat
    }

    /// Each turn has the last one's memory. Returns the label of the turn that failed.
    fn try_sample(&mut self, sample: &Sample) -> Result<Option<Label>> {
        let Some(limits) = sample.views.first().map(|view| self.on.terms.limits(view.cells)) else {
            return Ok(None);
        };
        let (mut seat, mut has_memory) = (self.seat(limits), false);
        for (round, view) in (sample.round..).zip(&sample.views) {
            let (mut call, mut fault) = self.turn(&seat, view, round, &sample.name)?;
            if fault.is_none() && is_slow(&call, &limits) {
                // One stall of the machine should not refuse it.
                (call, fault) = self.turn(&seat, view, round, &sample.name)?;
            }
            let position = || seat.save(view).ok().map(|saved| (round, saved));
            self.measure(&call, view, &limits, round, &sample.name);
            let is_in_doubt = fault.is_some() || !self.memory_arrives;
            let afresh = (has_memory && is_in_doubt)
                .then(|| self.turn(&self.seat(limits), view, round, &sample.name))
                .transpose()?;
            if let Some(fault) = fault {
                let mut finding = explain(&fault, &call, sample.name.clone());
                if afresh.is_some_and(|(_, fault)| fault.is_none()) && !finding.is_about_the_class()
                {
                    finding.code = "memory_round_trip".to_owned();
                    finding.cause =
                        format!("it fails once its own memory comes back: {}", finding.cause);
                    finding.fix = ROUND_TRIP.to_owned();
                }
                self.refuse(Finding { position: position(), ..finding }, &fault);
                return Ok(Some(fault.label));
            }
            self.memory_arrives |= afresh.is_some_and(|(afresh, _)| afresh.inputs != call.inputs);
            if is_slow(&call, &limits) {
                self.refuse_as_slow(&call, &limits, &sample.name, position());
                return Ok(Some(Label::Timeout));
            }
            self.report.turns_stood += 1;
            has_memory |= call.memory_size() > 0;
            seat.remember(call, view);
        }
        Ok(None)
    }

    /// One call, and the repair call that the game may allow. Asking a language model is no fault.
    fn turn(
        &mut self,
        seat: &Seat,
        view: &Observation,
        round: u32,
        place: &str,
    ) -> Result<(Call, Option<Fault>)> {
        let (mut view, mut repairs, mut first) = (view.clone(), self.on.game.rules().repairs, None);
        loop {
            let call = seat.call(self.on.sandbox, &view, round)?;
            let (fault, reasons) = match &call.answer {
                Err(_) if call.ask.is_some() => return Ok((call, None)),
                Err(fault) => (fault.clone(), vec![fault.cause.clone()]),
                Ok(answer) => match self.on.game.check_alone(&view, &answer.orders)? {
                    Err(rejection) => (Fault::illegal(&rejection), rejection.0),
                    Ok(()) => {
                        if let Some(Fault { cause, .. }) = first {
                            let cause = format!(
                                "its first answer was rejected, and the repair stood: {cause}"
                            );
                            self.warn("repaired", place, &cause, "correct the first answer");
                        }
                        return Ok((call, None));
                    }
                },
            };
            if repairs == 0 || !fault.is_repairable() {
                return Ok((call, Some(fault)));
            }
            add_field(&mut view.json, "rejected", &serde_json::json!(reasons).to_string());
            (repairs, first) = (repairs - 1, Some(fault));
        }
    }

    /// Against a built-in agent, or where the game has none, against itself.
    fn play_match(&mut self, setup: &Setup, whole: u32) -> Result<()> {
        let opponent = builtins().iter().find(|builtin| builtin.game == self.on.game.rules().name);
        let load =
            |name| Agent::load(self.on.sandbox, format!("builtin:{name}").as_ref(), u64::MAX);
        let opponent = opponent.map(|builtin| load(builtin.name).map(Arc::new)).transpose()?;
        let mut agents = vec![opponent.unwrap_or_else(|| self.on.agent.clone()); setup.seats];
        agents[0] = self.on.agent.clone();
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        let referee = Match::new(self.on.game, setup, self.on.terms, entrants)?;
        let (limits, unit) = (referee.header().limits, self.on.game.rules().round_name());
        let (mut slow_turns, mut kept) = (0, Vec::new());
        play(self.on.sandbox, referee, &agents, Pace::InTurn, |called| {
            if called.seat != 0 {
                return Ok(());
            }
            let (call, place) = (called.call, format!("{unit} {} of a short match", called.round));
            self.measure(call, called.view, &limits, called.round, &place);
            kept.push((call.memory_size(), limits.memory_cap(called.view)));
            let position =
                || called.holder.save(called.view).ok().map(|saved| (called.round, saved));
            match called.fault.filter(|_| call.ask.is_none() && !called.may_repair) {
                Some(fault) => self
                    .refuse(Finding { position: position(), ..explain(fault, call, place) }, fault),
                None if is_slow(call, &limits) => {
                    slow_turns += 1;
                    if slow_turns == 2 {
                        self.refuse_as_slow(call, &limits, &place, position());
                    }
                }
                None => self.report.turns_stood += 1,
            }
            Ok(())
        })?;
        if let [(first, _), .., (last, cap)] = kept[..]
            && kept.len() > 20
            && kept.is_sorted_by(|earlier, later| earlier.0 < later.0)
            && let rounds = cap * (kept.len() - 1) / (last - first)
            && rounds < whole as usize
        {
            let cause = format!(
                "its memory grew on every turn, and at that rate passes its cap near {unit} {rounds}"
            );
            self.warn("memory_grows", "a short match", &cause, "forget what is old");
        }
        Ok(())
    }

    fn measure(
        &mut self,
        call: &Call,
        view: &Observation,
        limits: &Limits,
        round: u32,
        place: &str,
    ) {
        let report = &mut *self.report;
        let fuel = match &call.answer {
            Err(Fault { label: Label::OutOfFuel, .. }) => limits.fuel_on(round),
            _ => call.fuel,
        };
        report.measure(Limit::Fuel, fuel, limits.fuel_on(round), place);
        report.measure(
            Limit::Deadline,
            call.usage.cpu.as_micros() as u64,
            limits.deadline_ms.saturating_mul(1000),
            place,
        );
        report.measure(Limit::Ram, call.usage.ram, limits.ram, place);
        if *limits == self.on.terms.limits(0) {
            report.worst_case_fuel = report.worst_case_fuel.max(Some(fuel));
        }
        if let bytes @ 1.. = call.memory_size() as u64 {
            let cap = limits.memory_cap(view) as u64;
            report.price(Price { cells: view.cells, bytes, cap, place: place.to_owned() });
        }
        for (name, value) in &call.outputs {
            self.written.insert(name.clone());
            if let Value::Json(json) = value {
                self.keys.learn(json);
            }
        }
        for name in &call.ignored {
            let cause = format!(
                "the output `{name:.64}` is ignored, since the manifest does not declare it"
            );
            let fix =
                format!("put `{name:.64}: {{}}` under `outputs:`, or leave it out of the answer");
            self.warn("undeclared_output", place, &cause, &fix);
        }
    }

    /// What shows only over the whole trial.
    fn review(&mut self, rounds: u32) {
        let manifest = &self.on.agent.manifest;
        let outputs = manifest.outputs.iter().flat_map(|outputs| outputs.iter());
        for (name, port) in
            outputs.filter(|(name, _)| [MEMORY, ANT_MEMORY].contains(&name.as_str()))
        {
            let place = self.on.agent.source.problem_at(port, "", "").place();
            // Its answers come only after its model's, and no model is asked here.
            if !self.written.contains(name) && manifest.llm.is_none() {
                let cause = format!("`{name}` is declared, but no answer held it");
                self.warn(
                    "memory_unwritten",
                    &place,
                    &cause,
                    "return it beside the orders, or remove it here",
                );
            } else if !self.memory_arrives {
                let cause =
                    format!("`{name}` is written, but no input passes it back to the agent");
                self.warn(
                    "memory_unread",
                    &place,
                    &cause,
                    &format!("add an input whose adapter reads `.{name}`"),
                );
            }
        }
        if let Some((cap, fuel)) = self.on.terms.match_fuel.zip(self.report.worst_case_fuel)
            && fuel.saturating_mul(rounds.into()) > cap
        {
            let cause = format!(
                "a whole match allows {cap} fuel, which is {} turns like its hardest",
                cap / fuel
            );
            self.warn(
                "little_headroom",
                "a long match",
                &cause,
                "do less, or watch `$limits.turn_ms`, which falls once the match's fuel runs short",
            );
        }
        let is_tight = |room: &&super::Headroom| room.share() > TIGHT && room.limit != Limit::Size;
        for room in Vec::from_iter(self.report.headroom.iter().filter(is_tight).cloned()) {
            let limit = serde_json::json!(room.limit);
            let cause = format!(
                "it used {:.0}% of its {}",
                100.0 * room.share(),
                limit.as_str().unwrap_or_default()
            );
            self.warn(
                "little_headroom",
                &room.place,
                &cause,
                "leave more room, unless it stops itself in time",
            );
        }
    }

    fn refuse(&mut self, finding: Finding, fault: &Fault) {
        // Figures differ from board to board, and a symptom's wording does not.
        let symptom = String::from_iter(
            fault.backtrace().0.chars().filter(char::is_ascii_alphabetic).take(40),
        );
        if self.report.problems.len() < 20
            && self.seen.insert(format!("{} {symptom}", finding.code))
        {
            self.report.problems.push(finding);
        }
    }

    fn refuse_as_slow(
        &mut self,
        call: &Call,
        limits: &Limits,
        place: &str,
        position: Option<(u32, String)>,
    ) {
        let cause = format!(
            "the turn took {} ms of CPU time, and must fit its deadline of {} ms {DEADLINE_MARGIN} times over",
            call.usage.cpu.as_millis(),
            limits.deadline_ms
        );
        let finding = Finding::new("deadline_margin", place.to_owned(), &cause, SLOW);
        self.report.problems.push(Finding { position, ..finding });
    }

    fn warn(&mut self, code: &str, place: &str, cause: &str, fix: &str) {
        let key = if code == "repaired" { code } else { cause };
        if self.report.warnings.len() < 20 && self.seen.insert(key.to_owned()) {
            self.report.warnings.push(Finding::new(code, place.to_owned(), cause, fix));
        }
    }
}

fn is_slow(call: &Call, limits: &Limits) -> bool {
    (call.usage.cpu * DEADLINE_MARGIN).as_millis() > limits.deadline_ms.into()
}
