//! Calling an agent: through `step`, or as a command.

use super::cache::Spare;
use super::store::{Enclosure, Guest};
use super::{Budget, KEPT_AGENTS, Log, Sandbox, Stop, vetting};
use crate::{Error, Label};
use agon_games::Seed;
use agon_values::{Dtype, Tensor};
use std::borrow::Cow;
use std::sync::Arc;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{
    Component, ComponentExportIndex, ComponentType, Func, InstancePre, Lift, Lower,
};
use wasmtime_wasi::I32Exit;

/// An input or an output.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Json(String),
    Tensor(Tensor),
}

/// Why a component cannot be an agent.
#[derive(Debug)]
pub struct Unfit {
    pub cause: String,
    pub help: String,
}

/// An agent's component, known to compile and link.
pub struct Program {
    wasm: Cow<'static, [u8]>,
    hash: [u8; 32],
    spare: Spare,
    max_instances: usize,
    pub is_command: bool,
}

/// A program, ready on one thread.
pub struct Linked {
    pre: InstancePre<Guest>,
    entry: ComponentExportIndex,
    is_command: bool,
}

// The types of wit/agent.wit. They are generic so that inputs are borrowed and outputs owned.

#[derive(Clone, Copy, ComponentType, Lift, Lower)]
#[component(enum)]
#[repr(u8)]
enum WitDtype {
    #[component(name = "boolean")]
    Bool,
    #[component(name = "int8")]
    I8,
    #[component(name = "uint8")]
    U8,
    #[component(name = "int16")]
    I16,
    #[component(name = "uint16")]
    U16,
    #[component(name = "int32")]
    I32,
    #[component(name = "uint32")]
    U32,
    #[component(name = "int64")]
    I64,
    #[component(name = "float32")]
    F32,
    #[component(name = "float64")]
    F64,
}

/// In the order of [`Dtype::ALL`].
const WIT_DTYPES: [WitDtype; 10] = {
    use WitDtype::*;
    [Bool, I8, U8, I16, U16, I32, U32, I64, F32, F64]
};

#[derive(ComponentType, Lift, Lower)]
#[component(record)]
struct WitTensor<Data> {
    dtype: WitDtype,
    shape: Vec<u32>,
    data: Data,
}

#[derive(ComponentType, Lift, Lower)]
#[component(variant)]
enum WitValue<Text, Data> {
    #[component(name = "json")]
    Json(Text),
    #[component(name = "tensor")]
    Tensor(WitTensor<Data>),
}

#[derive(ComponentType, Lift, Lower)]
#[component(record)]
struct WitPort<Text, Data> {
    name: Text,
    value: WitValue<Text, Data>,
}

type StepParams<'a> = (&'a [WitPort<&'a str, &'a [u8]>],);
type StepResults = (Result<Vec<WitPort<String, Vec<u8>>>, String>,);
type RunResults = (Result<(), ()>,);

fn lower<'a>((name, value): &'a (String, Value)) -> WitPort<&'a str, &'a [u8]> {
    let value = match value {
        Value::Json(json) => WitValue::Json(json.as_str()),
        Value::Tensor(tensor) => WitValue::Tensor(WitTensor {
            dtype: WIT_DTYPES[tensor.dtype() as usize],
            shape: tensor.shape().iter().map(|&axis| axis as u32).collect(),
            data: &tensor.data()[..],
        }),
    };
    WitPort { name, value }
}

/// A tensor that makes no sense is an error only if the manifest declares it.
fn lift(port: WitPort<String, Vec<u8>>) -> (String, Result<Value, String>) {
    let value = match port.value {
        WitValue::Json(json) => Ok(Value::Json(json)),
        WitValue::Tensor(WitTensor { dtype, shape, data }) => Tensor::new(
            Dtype::ALL[dtype as usize],
            shape.into_iter().map(|axis| axis as usize).collect(),
            data,
        )
        .map(Value::Tensor),
    };
    (port.name, value)
}

impl Sandbox {
    pub(crate) fn admit(&self, wasm: Cow<'static, [u8]>, hash: [u8; 32]) -> Result<Program, Unfit> {
        let max_instances = vetting::survey(&wasm)?;
        let program = Program { wasm, hash, spare: Spare::new(), max_instances, is_command: false };
        Ok(Program { is_command: self.linked(&program)?.is_command, ..program })
    }

    fn linked(&self, program: &Program) -> Result<Arc<Linked>, Unfit> {
        let worker = self.worker().map_err(vetting::invalid)?;
        if let Some((_, linked)) =
            worker.agents.borrow().iter().find(|(hash, _)| *hash == program.hash)
        {
            return Ok(linked.clone());
        }
        let wasm = || vetting::as_component(&program.wasm);
        let component: Component = self
            .cache
            .load(&worker.engine, &program.hash, &program.spare, wasm)
            .map_err(vetting::invalid)?;
        vetting::check_resources(&component)?;
        let pre = worker
            .linker
            .instantiate_pre(&component)
            .map_err(|error| vetting::unlinkable(&component, &error))?;
        let linked = Arc::new(find_entry(pre)?);
        let mut agents = worker.agents.borrow_mut();
        agents.truncate(KEPT_AGENTS - 1);
        agents.push_front((program.hash, linked.clone()));
        Ok(linked)
    }

    /// Gives `call` a fresh instance of the program, and collects its log.
    pub(crate) fn with_instance<T>(
        &self,
        program: &Program,
        budget: &mut Budget,
        seed: Seed,
        log: &mut Log,
        call: impl FnOnce(&mut Instance) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let linked = self.linked(program).map_err(|unfit| Error::host(unfit.cause))?;
        let mut enclosure =
            Enclosure::new(linked.pre.engine(), budget, seed, program.max_instances);
        let result = enclosure
            .start(async |store| linked.pre.instantiate_async(store).await)
            .and_then(|instance| {
                let entry = instance
                    .get_func(&mut enclosure.store, linked.entry)
                    .expect("it was found when linking");
                call(&mut Instance { enclosure: &mut enclosure, entry, budget })
            });
        enclosure.collect_log(log);
        result
    }
}

fn find_entry(pre: InstancePre<Guest>) -> Result<Linked, Unfit> {
    let component = pre.component();
    let run = || {
        let interface = component.get_export_index(None, "wasi:cli/run@0.2.0")?;
        component.get_export(Some(&interface), "run")
    };
    let step = component.get_export(None, "step");
    let is_command = step.is_none();
    let Some((ComponentItem::ComponentFunc(function), entry)) = step.or_else(run) else {
        return Err(vetting::invalid("it exports neither `step` nor `wasi:cli/run`"));
    };
    let checked = match is_command {
        true => function.typecheck::<(), RunResults>(&pre.instance_type()),
        false => function.typecheck::<StepParams, StepResults>(&pre.instance_type()),
    };
    checked.map_err(|error| {
        vetting::invalid(format_args!(
            "its `{}` has the wrong type: {error:#}",
            if is_command { "run" } else { "step" }
        ))
    })?;
    Ok(Linked { pre, entry, is_command })
}

/// An agent that has started, and is called once.
pub struct Instance<'a> {
    enclosure: &'a mut Enclosure,
    entry: Func,
    budget: &'a mut Budget,
}

impl Instance<'_> {
    pub fn step(
        &mut self,
        inputs: &[(String, Value)],
        max_bytes: usize,
    ) -> Result<impl Iterator<Item = (String, Result<Value, String>)> + use<>, Stop> {
        let inputs: Vec<_> = inputs.iter().map(lower).collect();
        self.enclosure.store.data_mut().result_bytes = max_bytes;
        let (answer,) = self.enclosure.call(self.budget, async |store| {
            self.entry.typed::<StepParams, StepResults>(&store)?.call_async(store, (&inputs,)).await
        })?;
        let outputs = answer.map_err(|message| {
            self.blame(Label::AgentError, format!("it returned an error: {message}"))
        })?;
        Ok(outputs.into_iter().map(lift))
    }

    /// Runs a command. `answer_start` finds the answer in the last `keep` bytes or more of stdout.
    pub fn run(
        &mut self,
        stdin: Vec<u8>,
        keep: usize,
        answer_start: impl FnOnce(&[u8]) -> Result<usize, String>,
    ) -> Result<Vec<u8>, Stop> {
        self.enclosure.store.data().console.open(stdin.into(), keep);
        let (status,) = self.enclosure.call(self.budget, async |store| {
            match self.entry.typed::<(), RunResults>(&store)?.call_async(store, ()).await {
                Err(error) if matches!(error.downcast_ref(), Some(I32Exit(0))) => Ok((Ok(()),)),
                other => other,
            }
        })?;
        status.map_err(|()| {
            self.blame(Label::AgentError, "it exited with a failure; see its log".to_owned())
        })?;
        self.enclosure
            .store
            .data()
            .console
            .take_answer(answer_start)
            .map_err(|cause| self.blame(Label::BadOutput, cause))
    }

    pub fn blame(&self, label: Label, cause: String) -> Stop {
        self.enclosure.blame(label, cause)
    }
}
