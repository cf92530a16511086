//! One attempt at one turn: observation, inputs, agent, outputs, orders.

use super::outputs::{Outputs, asked, read_field};
use super::{Call, Prompt, Response, Seat, Usage, command, json};
use crate::class::FUEL_PER_MS;
use crate::llm::Ask;
use crate::manifest::{ASK, Bindings, Manifest, ORDERS};
use crate::sandbox::{Adapters, Budget, Log, Stop, Value};
use crate::{Answer, Error, Fault, Label, Result, Sandbox, Stage};
use agon_games::{Observation, Seed};
use agon_values::{Number, Packer};
use std::borrow::Cow;
use std::cell::Cell;

/// How much more than its memory cap a command's answer may be.
const COMMAND_ANSWER: usize = 4 << 20;
/// The same for all of a `step` agent's outputs, and for each adapter's value.
const PORTS: usize = 16 << 20;

thread_local! {
    /// The last turn's packed observation. With a large memory, fresh pages cost far more than the copy.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub struct Turn<'a> {
    seat: &'a Seat,
    manifest: &'a Manifest,
    sandbox: &'a Sandbox,
    view: &'a Observation,
    seed: Seed,
    memory_cap: usize,
    budget: Budget,
    stage: Stage,
    recalled: Vec<(&'static str, Cow<'a, Value>)>,
    /// What the engine starts from. Empty until it is needed.
    packed: Cow<'a, [u8]>,
    jq: Option<Adapters>,
    bindings: Bindings<'a>,
    ask: Option<Ask>,
    log: Log,
    inputs: Vec<(String, Value)>,
    outputs: Vec<(String, Value)>,
    ignored: Vec<String>,
    fuel_by_stage: [u64; 3],
}

fn fault(label: Label) -> impl Fn(String) -> Stop {
    move |cause| Stop::Fault(label, cause)
}

impl<'a> Turn<'a> {
    pub fn new(
        seat: &'a Seat,
        sandbox: &'a Sandbox,
        view: &'a Observation,
        round: u32,
        burnt: u64,
    ) -> Self {
        let limits = &seat.limits;
        Turn {
            seat,
            manifest: &seat.agent.manifest,
            sandbox,
            view,
            seed: seat.seed.derive("seat", &[seat.number as u32, round]),
            memory_cap: limits.memory_cap(view),
            budget: Budget::start(limits.fuel_on(round) - burnt, limits.deadline_ms, limits.ram),
            stage: Stage::InputAdapter,
            recalled: Vec::new(),
            packed: Cow::default(),
            jq: None,
            bindings: Bindings::default(),
            ask: None,
            log: Log::default(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            ignored: Vec::new(),
            fuel_by_stage: [0; 3],
        }
    }

    pub fn play(self) -> Result<Call> {
        self.run(|turn| {
            turn.recall()?;
            turn.make_inputs()?;
            turn.enter(Stage::Agent);
            tracing::trace_span!("agent").in_scope(|| turn.call_agent())?;
            turn.check_answer()?;
            turn.make_orders()
        })
    }

    /// As far as the inputs. Its orders are empty.
    pub fn first_half(self, packed: &mut Vec<u8>) -> Result<Call> {
        self.run(|turn| {
            turn.recall()?;
            turn.make_inputs()?;
            *packed = std::mem::take(turn.packed.to_mut());
            Ok(String::new())
        })
    }

    pub fn second_half(self, prompt: &'a Prompt, response: &Response) -> Result<Call> {
        self.run(|turn| {
            turn.packed = Cow::Borrowed(&prompt.packed);
            if response.orders.is_none() {
                turn.recall()?;
            }
            // A turn's adapters draw from one stream, so the orders' draws depend on the inputs'.
            if response.orders.is_none()
                && turn.manifest.input_adapters().any(|program| program.contains("sample"))
            {
                turn.make_inputs()?;
            } else {
                turn.resume(prompt)?;
            }
            turn.enter(Stage::Agent);
            turn.take_response(response).map_err(fault(Label::BadOutput))?;
            turn.check_answer()?;
            response.orders.clone().map_or_else(|| turn.make_orders(), Ok)
        })
    }

    fn run(mut self, orders: impl FnOnce(&mut Self) -> Result<String, Stop>) -> Result<Call> {
        let answer = match orders(&mut self) {
            Ok(orders) => Ok(Answer { orders, fuel: self.budget.burnt }),
            Err(Stop::Fault(label, cause)) => Err(Fault::new(label, self.stage, cause)),
            Err(Stop::Host(error)) => return Err(error),
        };
        self.enter(Stage::Referee);
        if let Cow::Owned(packed) = std::mem::take(&mut self.packed)
            && !packed.is_empty()
        {
            SPARE.set(packed);
        }
        let Turn { ask, budget, log, inputs, outputs, ignored, fuel_by_stage, .. } = self;
        let usage =
            Usage { fuel: fuel_by_stage, cpu: budget.deadline.spent(), ram: budget.peak_ram };
        let (fuel, log) = (budget.burnt, log.into_text());
        Ok(Call { answer, ask, fuel, log, inputs, outputs, ignored, usage })
    }

    /// Ends the stage that it is in.
    fn enter(&mut self, next: Stage) {
        let earlier: u64 = self.fuel_by_stage.iter().sum();
        self.fuel_by_stage[self.stage as usize] = self.budget.burnt - earlier;
        self.stage = next;
    }

    fn recall(&mut self) -> Result<(), Stop> {
        self.recalled = self
            .seat
            .memory
            .recall(self.manifest, &self.view.ids, self.ram())
            .map_err(fault(Label::MemoryTooLarge))?;
        Ok(())
    }

    /// Takes up the fuel and the axes' lengths where the inputs left them.
    fn resume(&mut self, prompt: &Prompt) -> Result<(), Stop> {
        self.budget.burnt = prompt.fuel;
        for ((_, input), (_, value)) in self.manifest.inputs().zip(&prompt.inputs) {
            if let (Some(shape), Value::Tensor(tensor)) = (&input.tensor, value) {
                shape.check(tensor, &mut self.bindings).map_err(fault(Label::AdapterError))?;
            }
        }
        Ok(())
    }

    fn take_response(&mut self, response: &Response) -> Result<(), String> {
        let mut answer =
            Outputs::new(self.manifest, self.view.ids.len(), &mut self.bindings, &mut self.outputs);
        for (name, value) in &response.outputs {
            answer.take(name.clone(), |declared, bindings| match value {
                Value::Json(json) => read_field(json, declared, bindings),
                tensor => Ok(tensor.clone()),
            });
        }
        if response.orders.is_some() { answer.check_given() } else { answer.finish() }
    }

    /// All that is checked of the outputs together.
    fn check_answer(&mut self) -> Result<(), Stop> {
        if let Some(ask) = asked(self.manifest, &self.outputs) {
            self.ask =
                Some(Ask::read(ask).map_err(|why| {
                    Stop::Fault(Label::BadOutput, format!("output `{ASK}`: {why}"))
                })?);
            let cause = "it asked its model, and there is none here; add a `reply` to the observation to go on";
            return Err(Stop::Fault(Label::Unavailable, cause.to_owned()));
        }
        self.seat
            .memory
            .check_cap(&self.outputs, self.memory_cap)
            .map_err(fault(Label::MemoryTooLarge))?;
        self.budget.deadline.check()
    }

    /// Nothing larger could be given to the agent.
    fn ram(&self) -> usize {
        self.budget.ram as usize
    }

    fn make_inputs(&mut self) -> Result<(), Stop> {
        let _span = tracing::trace_span!("inputs").entered();
        let is_command = self.seat.agent.program.as_ref().is_some_and(|program| program.is_command);
        let as_ports = !is_command && self.manifest.input_adapters().next().is_none();
        let is_port = |value: &Value| as_ports && matches!(value, Value::Tensor(_));
        let (memory, mut program, mut total) = (&self.seat.memory, 0, 0);
        for (name, input) in self.manifest.inputs() {
            let value = if input.adapter.is_some() {
                program += 1;
                let (limit, mut bindings) = (self.ram(), std::mem::take(&mut self.bindings));
                let value = self.adapt(program - 1, None, |node| match &input.tensor {
                    None => json::write(&node, limit).map(Value::Json),
                    Some(shape) => {
                        let tensor = shape.widen(
                            shape.complete_empty(memory.tensor_from(node, shape.dtype)?, &bindings),
                        )?;
                        shape.check(&tensor, &mut bindings).map(|()| Value::Tensor(tensor))
                    }
                });
                self.bindings = bindings;
                value.map_err(|stop| stop.within(format_args!("input `{name}`")))?
            } else {
                let mut observation = self.view.json.clone();
                for (key, value) in self.recalled.iter().filter(|(_, value)| !is_port(value)) {
                    json::add_field(&mut observation, key, &self.spell_out(key, value)?);
                }
                Value::Json(observation)
            };
            total += value.size();
            if total > self.ram() {
                return Err(Stop::Fault(
                    Label::OutOfMemory,
                    "the inputs alone are larger than the agent's RAM".to_owned(),
                ));
            }
            self.inputs.push((name.to_owned(), value));
        }
        let ports = self.recalled.iter().filter(|(_, value)| is_port(value));
        self.inputs.extend(ports.map(|(key, value)| (key.to_string(), Value::clone(value))));
        self.inputs.extend(self.seat.extra_input.clone());
        Ok(())
    }

    fn spell_out<'v>(&self, name: &str, value: &'v Value) -> Result<Cow<'v, str>, Stop> {
        value
            .to_json(self.ram())
            .map_err(|why| Stop::Fault(Label::AdapterError, format!("input `{name}`: {why}")))
    }

    fn stdin(&self) -> Result<Vec<u8>, Stop> {
        let mut object = "{}".to_owned();
        for (name, value) in &self.inputs {
            match (self.spell_out(name, value)?, &self.manifest.inputs) {
                (observation, None) => object = observation.into_owned(),
                (json, Some(_)) => json::add_field(&mut object, name, &json),
            }
            if object.len() > self.ram() {
                return Err(Stop::Fault(
                    Label::OutOfMemory,
                    "as JSON, the inputs alone are larger than the agent's RAM".to_owned(),
                ));
            }
        }
        Ok((object + "\n").into_bytes())
    }

    fn call_agent(&mut self) -> Result<(), Stop> {
        let program = self.seat.agent.program.as_ref();
        let program = program.ok_or_else(|| Error::host("a trainer's seat has no component"))?;
        let stdin = program.is_command.then(|| self.stdin()).transpose()?;
        let mut answer =
            Outputs::new(self.manifest, self.view.ids.len(), &mut self.bindings, &mut self.outputs);
        let result = self.sandbox.with_instance(
            program,
            &mut self.budget,
            self.seed,
            &mut self.log,
            |agent| {
                let read = match stdin {
                    Some(stdin) => {
                        let limit = self.memory_cap + COMMAND_ANSWER;
                        // One byte more shows whether the answer starts a line.
                        let object = agent
                            .run(stdin, limit + 1, |stdout| command::answer_start(stdout, limit))?;
                        let fields = command::each_field(&object, |name, json| {
                            answer.take(name, |declared, bindings| {
                                read_field(json, declared, bindings)
                            })
                        });
                        fields.map_err(|why| format!("its answer is unreadable: {why}"))
                    }
                    None => {
                        let ports = agent.step(&self.inputs, self.memory_cap + PORTS)?;
                        ports.for_each(|(name, value)| answer.take(name, |_, _| value));
                        Ok(())
                    }
                };
                read.and_then(|()| answer.finish())
                    .map_err(|cause| agent.blame(Label::BadOutput, cause))
            },
        );
        self.ignored = answer.ignored;
        for name in &self.ignored {
            self.log.note(&format!(
                "the output `{name:.64}` is ignored, since the manifest does not declare it"
            ));
        }
        result
    }

    fn make_orders(&mut self) -> Result<String, Stop> {
        self.enter(Stage::OrdersAdapter);
        let _span = tracing::trace_span!("orders").entered();
        let limit = self.memory_cap + COMMAND_ANSWER;
        if self.manifest.orders.is_none() {
            let (_, orders) = self
                .outputs
                .iter()
                .find(|(name, _)| name == ORDERS)
                .expect("it is declared, and so was given");
            return orders
                .to_json(limit)
                .map(Cow::into_owned)
                .map_err(|why| Stop::Fault(Label::AdapterError, format!("orders: {why}")));
        }
        let mut outputs = Packer::default();
        let packed = outputs.object(|fields| {
            self.outputs.iter().try_for_each(|(name, value)| value.pack(name, fields))
        });
        packed.map_err(fault(Label::AdapterError))?;
        let program = self.manifest.input_adapters().count();
        self.adapt(program, Some(&outputs.0), |node| json::write(&node, limit))
            .map_err(|stop| stop.within("orders"))
    }

    /// Runs one of the manifest's programs. The first starts the engine.
    fn adapt<T>(
        &mut self,
        program: usize,
        document: Option<&[u8]>,
        read: impl FnOnce(agon_values::Node) -> Result<T, String>,
    ) -> Result<T, Stop> {
        let jq = match &mut self.jq {
            Some(jq) => jq,
            None => {
                let snapshot = self
                    .seat
                    .agent
                    .adapters
                    .as_ref()
                    .expect("a manifest with adapters has them compiled");
                if self.packed.is_empty() {
                    self.packed = self.pack_turn().map_err(fault(Label::AdapterError))?.0.into();
                }
                self.jq.insert(self.sandbox.start_adapters(
                    snapshot,
                    &mut self.budget,
                    &self.packed,
                )?)
            }
        };
        let value = jq.run(&mut self.budget, program, document, self.memory_cap + PORTS, read);
        jq.collect_log(&mut self.log);
        let value = value?;
        self.budget.deadline.check().map(|()| value)
    }

    /// The seed for `sample`, `$obs` and `$limits`.
    fn pack_turn(&self) -> Result<Packer, String> {
        let mut turn = Packer(SPARE.take());
        turn.0.clear();
        turn.0.reserve(2 * self.view.json.len() + 256);
        turn.0.extend(self.seed.derive("adapters", &[]).0);
        turn.list(|both| {
            both.object(|observation| {
                observation.json_fields(&self.view.json)?;
                self.recalled.iter().try_for_each(|(key, value)| value.pack(key, observation))
            })?;
            let Budget { allowed, ram, .. } = self.budget;
            both.object(|limits| {
                for (key, limit) in [
                    ("turn_ms", allowed / FUEL_PER_MS),
                    ("fuel", allowed),
                    ("ram", ram),
                    ("memory", self.memory_cap as u64),
                ] {
                    limits.text(key);
                    limits.number(Number::Int(limit.try_into().unwrap_or(i64::MAX)));
                }
            });
            Ok::<_, String>(())
        })?;
        Ok(turn)
    }
}
