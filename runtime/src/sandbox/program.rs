//! An agent's wasm, compiled and linked.

use super::cache::Spare;
use super::ports::{RunResults, StepParams, StepResults};
use super::store::Guest;
use super::vetting::{self, Unfit, invalid};
use super::{KEPT_AGENTS, Sandbox, Worker, preview1};
use crate::Error;
use std::borrow::Cow;
use std::sync::Arc;
use wasmtime::Module;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, ComponentExportIndex, InstancePre};

/// Known to compile and link.
pub struct Program {
    wasm: Cow<'static, [u8]>,
    hash: [u8; 32],
    spare: Spare,
    pub(super) max_instances: usize,
    pub is_command: bool,
}

/// A program, ready on one thread.
pub enum Linked {
    Component { pre: InstancePre<Guest>, entry: ComponentExportIndex, is_command: bool },
    Module(wasmtime::InstancePre<Guest>),
}

/// Why a program is not ready.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error(transparent)]
    Host(#[from] Error),
}

impl Sandbox {
    pub(crate) fn admit(
        &self,
        wasm: Cow<'static, [u8]>,
        hash: [u8; 32],
    ) -> Result<Program, Refusal> {
        let max_instances = vetting::survey(&wasm)?;
        let program = Program { wasm, hash, spare: Spare::new(), max_instances, is_command: false };
        let is_step =
            matches!(*self.linked(&program)?, Linked::Component { is_command: false, .. });
        Ok(Program { is_command: !is_step, ..program })
    }

    pub(super) fn linked(&self, program: &Program) -> Result<Arc<Linked>, Refusal> {
        let Program { wasm, hash, spare, .. } = program;
        let worker = self.worker()?;
        if let Some((_, linked)) = worker.agents.borrow().iter().find(|(kept, _)| kept == hash) {
            return Ok(linked.clone());
        }
        let (engine, compile) = (&worker.engine, || self.compile(&worker.engine, wasm));
        let linked = Arc::new(if wasmparser::Parser::is_component(wasm) {
            link_component(&worker, self.cache.load(engine, hash, spare, compile)?)
        } else {
            link_module(self.cache.load(engine, hash, spare, compile)?)
        }?);
        let mut agents = worker.agents.borrow_mut();
        agents.truncate(KEPT_AGENTS - 1);
        agents.push_front((*hash, linked.clone()));
        Ok(linked)
    }
}

fn link_module(module: Module) -> Result<Linked, Unfit> {
    vetting::check_resources(Some(module.resources_required()))?;
    let start = module.get_export("_start");
    let is_plain = |start: &wasmtime::FuncType| start.params().len() + start.results().len() == 0;
    if !start.is_some_and(|start| start.func().is_some_and(is_plain)) {
        return Err(invalid("it is a core module that exports no `_start`"));
    }
    let linked = preview1::linker(&module).and_then(|linker| linker.instantiate_pre(&module));
    linked.map(Linked::Module).map_err(|error| {
        let imports =
            module.imports().map(|import| format!("{}::{}", import.module(), import.name()));
        vetting::unlinkable(imports, &error)
    })
}

fn link_component(worker: &Worker, component: Component) -> Result<Linked, Unfit> {
    vetting::check_resources(component.resources_required())?;
    let pre = worker.linker.instantiate_pre(&component).map_err(|error| {
        let kind = component.component_type();
        vetting::unlinkable(kind.imports(&worker.engine).map(|(name, _)| name.to_owned()), &error)
    })?;
    let run = || {
        let interface = component.get_export_index(None, "wasi:cli/run@0.2.0")?;
        component.get_export(Some(&interface), "run")
    };
    let step = component.get_export(None, "step");
    let is_command = step.is_none();
    let Some((ComponentItem::ComponentFunc(function), entry)) = step.or_else(run) else {
        return Err(invalid("it exports neither `step` nor `wasi:cli/run`"));
    };
    let checked = match is_command {
        true => function.typecheck::<(), RunResults>(&pre.instance_type()),
        false => function.typecheck::<StepParams, StepResults>(&pre.instance_type()),
    };
    checked.map_err(|error| {
        invalid(format_args!(
            "its `{}` has the wrong type: {error:#}",
            if is_command { "run" } else { "step" }
        ))
    })?;
    Ok(Linked::Component { pre, entry, is_command })
}
