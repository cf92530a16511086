//! Calling an agent: through `step`, or as a command.

use super::ports::{RunResults, StepParams, StepResults, lift, lower};
use super::program::Linked;
use super::store::{Enclosure, Guest};
use super::{Budget, Log, Program, Sandbox, Stop, Value};
use crate::{Error, Label};
use agon_games::Seed;
use wasmtime::Store;
use wasmtime::error::Context;
use wasmtime_wasi::I32Exit;

#[derive(Clone, Copy)]
enum Entry {
    Component(wasmtime::component::Func),
    Module(wasmtime::Func),
}

impl Sandbox {
    /// Gives `call` a fresh instance of the program, and collects its log.
    pub(crate) fn with_instance<T>(
        &self,
        program: &Program,
        budget: &mut Budget,
        seed: Seed,
        log: &mut Log,
        call: impl FnOnce(&mut Instance) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let linked = self.linked(program).map_err(Error::host)?;
        let mut enclosure =
            Enclosure::new(&self.worker()?.engine, budget, seed, program.max_instances);
        let result = enclosure
            .start(async |store| instantiate(&linked, store).await)
            .and_then(|entry| call(&mut Instance { enclosure: &mut enclosure, entry, budget }));
        enclosure.collect_log(log);
        result
    }
}

async fn instantiate(linked: &Linked, store: &mut Store<Guest>) -> wasmtime::Result<Entry> {
    let entry = match linked {
        Linked::Component { pre, entry, .. } => {
            pre.instantiate_async(&mut *store).await?.get_func(store, entry).map(Entry::Component)
        }
        Linked::Module(pre) => {
            pre.instantiate_async(&mut *store).await?.get_func(store, "_start").map(Entry::Module)
        }
    };
    entry.context("the export that linking found is gone")
}

/// An agent that has started, and is called once.
pub struct Instance<'a> {
    enclosure: &'a mut Enclosure,
    entry: Entry,
    budget: &'a mut Budget,
}

impl Instance<'_> {
    pub fn step(
        &mut self,
        inputs: &[(String, Value)],
        max_bytes: usize,
    ) -> Result<impl Iterator<Item = (String, Result<Value, String>)> + use<>, Stop> {
        let Entry::Component(entry) = self.entry else { unreachable!("a module is a command") };
        let inputs: Vec<_> = inputs.iter().map(lower).collect();
        self.enclosure.store.data_mut().result_bytes = max_bytes;
        let (answer,) = self.enclosure.call(self.budget, async |store| {
            entry.typed::<StepParams, StepResults>(&store)?.call_async(store, (&inputs,)).await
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
            let ended = match self.entry {
                Entry::Component(run) => {
                    run.typed::<(), RunResults>(&store)?.call_async(store, ()).await
                }
                Entry::Module(start) => {
                    start.call_async(store, &[], &mut []).await.map(|()| (Ok(()),))
                }
            };
            match ended {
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
