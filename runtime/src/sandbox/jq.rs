//! The jq engine: compiled once for a manifest, then started afresh from a snapshot every turn.
//! `adapters/guest` describes its exports.

use super::store::{Enclosure, Guest};
use super::{Budget, Log, Sandbox, Stop, Worker, compiler};
use crate::guests::JQ;
use crate::{Error, Label, Result};
use agon_games::Seed;
use agon_values::{Items, Node, Number, Packer};
use wasmtime::error::Context;
use wasmtime::{
    Caller, Extern, InstancePre, Linker, Memory, Module, ModuleExport, Store, TypedFunc,
    WasmParams, WasmResults,
};

const COMPILE_FUEL: u64 = 2_000_000_000;
const COMPILE_RAM: u64 = 128 << 20;
/// Snapshots are compared and kept in pieces of this size.
const PIECE: usize = 256;

/// The engine's memory after it compiled one manifest's programs.
pub struct Snapshot {
    pages: u64,
    /// What differs from a fresh instance, by address.
    patches: Vec<(usize, Vec<u8>)>,
}

/// Why a manifest's programs do not compile.
pub struct Mistake {
    pub program: usize,
    pub offset: usize,
    pub message: String,
}

/// The engine, ready on one thread.
pub struct Linked {
    pre: InstancePre<Guest>,
    exports: [ModuleExport; 4],
}

/// One turn's instance of the engine.
pub struct Adapters {
    enclosure: Enclosure,
    instance: wasmtime::Instance,
    memory: Memory,
    reserve: TypedFunc<u32, u32>,
    begin: TypedFunc<(), ()>,
    run: TypedFunc<u32, u64>,
}

impl Sandbox {
    fn link_jq(&self, worker: &Worker) -> Result<Linked> {
        let link = || {
            let compile = || Ok(compiler::compile(&worker.engine, JQ.wasm)?);
            let module: Module =
                self.cache.load(&worker.engine, &JQ.hash(), &self.spare_jq, compile)?;
            let mut linker = Linker::new(&worker.engine);
            linker.func_wrap("agon", "log", |mut caller: Caller<Guest>, text: u32, len: u32| {
                let memory = caller
                    .get_export("memory")
                    .and_then(Extern::into_memory)
                    .context("no memory")?;
                caller.data().console.log(slice(memory.data(&caller), text, len)?);
                Ok(())
            })?;
            let exports = ["memory", "reserve", "begin", "run"]
                .map(|name| module.get_export_index(name).expect("the pinned engine exports it"));
            wasmtime::Result::Ok(Linked { pre: linker.instantiate_pre(&module)?, exports })
        };
        link().map_err(|error: wasmtime::Error| Error::host(error))
    }

    pub(crate) fn compile_adapters(&self, programs: &[&str]) -> Result<Result<Snapshot, Mistake>> {
        // A copy of its own, since a pool slot spends time on every page that was ever dirty in it.
        let linked = self.link_jq(&*self.worker()?)?;
        match linked.compile(programs) {
            Ok(compiled) => Ok(compiled),
            Err(Stop::Host(error)) => Err(error),
            Err(Stop::Fault(label, _)) => {
                let longest =
                    (0..programs.len()).max_by_key(|&index| programs[index].len()).unwrap_or(0);
                let message = format!(
                    "the jq is too long or too deeply nested to compile ({label}); split it up with `def`"
                );
                Ok(Err(Mistake { program: longest, offset: 0, message }))
            }
        }
    }

    /// `turn` is what the engine's `begin` takes.
    pub(crate) fn start_adapters(
        &self,
        snapshot: &Snapshot,
        budget: &mut Budget,
        turn: &[u8],
    ) -> Result<Adapters, Stop> {
        let worker = self.worker()?;
        let linked = match worker.jq.get() {
            Some(linked) => linked,
            None => self.link_jq(&worker).map(|linked| worker.jq.get_or_init(|| linked))?,
        };
        let mut adapters = linked.start(budget, Some(snapshot))?;
        let Adapters { enclosure, memory, reserve, begin, .. } = &mut adapters;
        enclosure.call(budget, async |store| {
            send(store, *memory, reserve, turn).await?;
            begin.call_async(store, ()).await
        })?;
        Ok(adapters)
    }
}

impl Linked {
    fn start(&self, budget: &Budget, snapshot: Option<&Snapshot>) -> Result<Adapters, Stop> {
        let mut enclosure = Enclosure::new(self.pre.module().engine(), budget, Seed::from(0), 1);
        let (instance, memory, reserve, begin, run) = enclosure.start(async |store| {
            let instance = self.pre.instantiate_async(&mut *store).await?;
            let [memory, reserve, begin, run] = self
                .exports
                .each_ref()
                .map(|export| instance.get_module_export(&mut *store, export));
            let memory = memory.and_then(Extern::into_memory).context("no memory")?;
            if let Some(Snapshot { pages, patches }) = snapshot {
                if let missing @ 1.. = pages - memory.size(&*store) {
                    memory.grow_async(&mut *store, missing).await?;
                }
                patches
                    .iter()
                    .try_for_each(|(address, bytes)| memory.write(&mut *store, *address, bytes))?;
            }
            Ok((instance, memory, typed(store, reserve)?, typed(store, begin)?, typed(store, run)?))
        })?;
        Ok(Adapters { enclosure, instance, memory, reserve, begin, run })
    }

    fn compile(&self, programs: &[&str]) -> Result<Result<Snapshot, Mistake>, Stop> {
        let mut budget = Budget::start(COMPILE_FUEL, u64::MAX, COMPILE_RAM);
        let Adapters { mut enclosure, instance, memory, reserve, .. } =
            self.start(&budget, None)?;
        let mut request = Packer::default();
        request.list(|list| programs.iter().for_each(|program| list.text(program)));
        let reply = enclosure.call(&mut budget, async |store| {
            send(store, memory, &reserve, &request.0).await?;
            instance.get_typed_func::<(), u64>(&mut *store, "compile")?.call_async(store, ()).await
        })?;
        let stack_top = instance
            .get_global(&mut enclosure.store, "__global_base")
            .and_then(|base| base.get(&mut enclosure.store).i32());
        let after = memory.data(&enclosure.store);
        if let Node::List(parts) = Node::read(received(after, reply)?).map_err(Error::host)? {
            let [
                Ok(Node::Number(Number::Int(program))),
                Ok(Node::Number(Number::Int(offset))),
                Ok(Node::Text(message)),
            ] = Vec::from_iter(parts)[..]
            else {
                return Err(Error::host("the jq engine's reply is damaged").into());
            };
            return Ok(Err(Mistake {
                program: program as usize,
                offset: offset as usize,
                message: message.to_owned(),
            }));
        }
        let fresh = self.start(&budget, None)?;
        let patches = differences(
            fresh.memory.data(&fresh.enclosure.store),
            after,
            stack_top.unwrap_or(0) as usize,
        );
        Ok(Ok(Snapshot { pages: memory.size(&enclosure.store), patches }))
    }
}

impl Adapters {
    /// Runs a program on a packed document, or without one on the observation, and gives its value
    /// to `read`. An error from either is the adapter's.
    pub fn run<T>(
        &mut self,
        budget: &mut Budget,
        program: usize,
        document: Option<&[u8]>,
        max_bytes: usize,
        read: impl FnOnce(Node) -> Result<T, String>,
    ) -> Result<T, Stop> {
        let reply = self.enclosure.call(budget, async |store| {
            if let Some(document) = document {
                send(store, self.memory, &self.reserve, document).await?;
            }
            self.run.call_async(store, program as u32).await
        });
        let reply = reply.map_err(|stop| match stop {
            // The engine's own stack ends where its memory does.
            Stop::Fault(Label::Trap, cause)
                if cause.contains("bounds") || cause.contains("stack") =>
            {
                let hint =
                    "the jq recurses or nests too deeply; use `reduce`, `until` or a builtin";
                Stop::Fault(Label::Trap, format!("{hint} ({cause})"))
            }
            stop => stop,
        })?;
        let reply = received(self.memory.data(&self.enclosure.store), reply)?;
        let mut parts = Items(reply);
        let value = match (parts.next(), parts.next()) {
            (Some(Ok(Node::Bool(false))), Some(Ok(Node::Text(message)))) => {
                Err(format!("{message:.2000}"))
            }
            _ if reply.len() > max_bytes => {
                Err(format!("its value is larger than {}", bytesize::ByteSize(max_bytes as u64)))
            }
            (_, value) => value
                .unwrap_or_else(|| Err("the jq engine's reply is damaged".to_owned()))
                .and_then(read),
        };
        value.map_err(|cause| Stop::Fault(Label::AdapterError, cause))
    }

    pub fn collect_log(&self, log: &mut Log) {
        self.enclosure.collect_log(log);
    }
}

fn typed<P: WasmParams, R: WasmResults>(
    store: &Store<Guest>,
    export: Option<Extern>,
) -> wasmtime::Result<TypedFunc<P, R>> {
    export.and_then(Extern::into_func).context("no such function")?.typed(store)
}

async fn send(
    store: &mut Store<Guest>,
    memory: Memory,
    reserve: &TypedFunc<u32, u32>,
    request: &[u8],
) -> wasmtime::Result<()> {
    let address = reserve.call_async(&mut *store, request.len().try_into()?).await?;
    Ok(memory.write(store, address as usize, request)?)
}

fn slice(memory: &[u8], address: u32, len: u32) -> wasmtime::Result<&[u8]> {
    memory
        .get(address as usize..address as usize + len as usize)
        .context("the jq engine named bytes outside its memory")
}

fn received(memory: &[u8], reply: u64) -> Result<&[u8], Stop> {
    slice(memory, (reply >> 32) as u32, reply as u32)
        .map_err(|error| Stop::Fault(Label::Trap, error.to_string()))
}

/// The stretches of `after`, from `start` on, that differ from `before`, which ends in zeros.
fn differences(before: &[u8], after: &[u8], start: usize) -> Vec<(usize, Vec<u8>)> {
    let mut patches: Vec<(usize, Vec<u8>)> = Vec::new();
    for (address, piece) in (start..).step_by(PIECE).zip(after[start..].chunks(PIECE)) {
        if piece != before.get(address..address + piece.len()).unwrap_or(&[0; PIECE][..piece.len()])
        {
            match patches.last_mut() {
                Some((from, bytes)) if *from + bytes.len() == address => {
                    bytes.extend_from_slice(piece)
                }
                _ => patches.push((address, piece.to_vec())),
            }
        }
    }
    patches
}
