//! One instance's life: metered calls, and a label for whatever stops them.
//!
//! Calls go through wasmtime's async interface, polled right here, and never wait for anything.
//! That gives wasm a stack of its own, and a pause after every so much fuel in which to look at
//! the deadline, with no timer thread and no epoch checks in the compiled code.

use super::console::{Console, Log};
use super::meter::{self, Budget, Stop};
use super::ram::Ram;
use crate::fault::{BACKTRACE, CALLED_BY};
use crate::{Error, Label};
use agon_games::{Dice, Seed};
use bytesize::ByteSize;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};
use wasmtime::component::ResourceTable;
use wasmtime::{CallHook, Engine, FrameInfo, Store, StoreContextMut, Trap, WasmBacktrace};
use wasmtime_wasi::{I32Exit, WasiCtx};

/// About 70 µs of ordinary code, and 10 ms of the slowest.
const FUEL_BETWEEN_PAUSES: u64 = 1_000_000;
const MAX_HANDLES: usize = 1024;
/// What one call to the host may copy in. A stream takes 64 KiB at a time.
const HOST_CALL_BYTES: usize = 128 << 10;

/// What the host holds for one instance.
pub struct Guest {
    pub console: Arc<Console>,
    pub table: ResourceTable,
    /// Made on first use: most calls never touch WASI.
    pub wasi: Option<WasiCtx>,
    pub seed: Seed,
    pub dice: Option<Box<Dice>>,
    /// The most that a call's result may copy out.
    pub result_bytes: usize,
    ram: Ram,
    deadline: meter::Deadline,
    /// The fuel that the running call was given.
    granted: u64,
    starting: bool,
}

/// The fuel that the running call has burnt: wasmtime's count and the host's tolls.
fn burnt(store: &StoreContextMut<Guest>) -> u64 {
    let left = store.get_fuel().unwrap_or(0);
    (store.data().granted + 1 - left).saturating_add(store.data().console.tolls.load(Relaxed))
}

/// What the virtual clock shows, in nanoseconds.
pub fn clock(store: &StoreContextMut<Guest>) -> u64 {
    let fuel = if store.data().starting { 0 } else { burnt(store) };
    (u128::from(fuel) * 1_000_000 / u128::from(crate::class::FUEL_PER_MS)) as u64
}

/// Tolls are counted beside wasmtime's fuel, not taken from it: compiled code keeps that in a
/// register across `memory.grow`, and would write over the change.
fn on_host_call(mut store: StoreContextMut<Guest>, hook: CallHook) -> wasmtime::Result<()> {
    match hook {
        CallHook::CallingHost => {
            store.data().console.charge(meter::HOST_CALL);
            store.set_hostcall_fuel(HOST_CALL_BYTES);
        }
        CallHook::ReturningFromHost => {
            store.set_hostcall_fuel(store.data().result_bytes);
            if burnt(&store) > store.data().granted {
                return Err(Trap::OutOfFuel.into());
            }
            store.data().deadline.check()?;
        }
        CallHook::CallingWasm | CallHook::ReturningFromWasm => {}
    }
    Ok(())
}

/// A store for one fresh instance.
pub struct Enclosure {
    pub store: Store<Guest>,
}

impl Enclosure {
    pub fn new(engine: &Engine, budget: &Budget, seed: Seed, max_instances: usize) -> Enclosure {
        let guest = Guest {
            console: Arc::default(),
            table: ResourceTable::new(),
            wasi: None,
            seed,
            dice: None,
            result_bytes: 0,
            ram: Ram::new(budget.ram, max_instances),
            deadline: budget.deadline,
            granted: 0,
            starting: true,
        };
        let mut store = Store::new(engine, guest);
        store.limiter(|guest| &mut guest.ram);
        store.call_hook(on_host_call);
        store.set_max_component_handles(MAX_HANDLES);
        store.fuel_async_yield_interval(Some(FUEL_BETWEEN_PAUSES)).expect("fuel is on");
        Enclosure { store }
    }

    /// Instantiates, on an allowance of its own.
    pub fn start<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut Store<Guest>) -> wasmtime::Result<T>,
    ) -> Result<T, Stop> {
        let (result, _) = self.drive(meter::INSTANTIATION, work);
        let started = result.map_err(|error| self.explain(error, meter::INSTANTIATION))?;
        self.store.data_mut().starting = false;
        Ok(started)
    }

    /// Calls in, on the turn's fuel.
    pub fn call<T>(
        &mut self,
        budget: &mut Budget,
        work: impl AsyncFnOnce(&mut Store<Guest>) -> wasmtime::Result<T>,
    ) -> Result<T, Stop> {
        self.store.data_mut().deadline = budget.deadline;
        let (result, burnt) = self.drive(budget.allowed - budget.burnt, work);
        budget.peak_ram = budget.peak_ram.max(self.store.data().ram.used);
        let value = result.map_err(|error| self.explain(error, budget.allowed))?;
        budget.burnt += burnt;
        Ok(value)
    }

    /// Any failure after a refused growth is put down to that.
    pub fn blame(&self, label: Label, cause: String) -> Stop {
        let ram = &self.store.data().ram;
        if ram.refused {
            Stop::Fault(
                Label::OutOfMemory,
                format!(
                    "it asked for more than its {} of RAM, and then {cause}",
                    ByteSize(ram.cap)
                ),
            )
        } else {
            Stop::Fault(label, cause)
        }
    }

    pub fn collect_log(&self, log: &mut Log) {
        self.store.data().console.drain_into(log);
    }

    fn drive<T>(
        &mut self,
        fuel: u64,
        work: impl AsyncFnOnce(&mut Store<Guest>) -> wasmtime::Result<T>,
    ) -> (wasmtime::Result<T>, u64) {
        let guest = self.store.data_mut();
        guest.granted = fuel.min(i64::MAX as u64);
        let (console, granted, result_bytes) =
            (guest.console.clone(), guest.granted, guest.result_bytes);
        console.tolls.store(0, Relaxed);
        self.store.set_hostcall_fuel(result_bytes);
        // Wasmtime stops at zero, but burning exactly the allowance is within it.
        self.store.set_fuel(granted + 1).expect("fuel is on");

        let result = {
            let mut running = std::pin::pin!(work(&mut self.store));
            loop {
                match running.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Ready(result) => break result,
                    // The hook took our own pause for a host call.
                    Poll::Pending if console.refund(meter::HOST_CALL) => {}
                    Poll::Pending => {
                        break Err(Stop::Host(Error::host("a call waited for something")).into());
                    }
                }
            }
        };
        // Fuel is tested only at loops and calls, so a call can end a little past its allowance.
        let burnt = burnt(&wasmtime::AsContextMut::as_context_mut(&mut self.store));
        let result = match self.store.data_mut().ram.host_failure.take() {
            Some(failure) => Err(Stop::Host(Error::host(failure)).into()),
            None if result.is_ok() && burnt > granted => Err(Trap::OutOfFuel.into()),
            None => result,
        };
        (result, burnt)
    }

    fn explain(&self, error: wasmtime::Error, allowed: u64) -> Stop {
        let (guest, root) = (self.store.data(), error.root_cause().to_string());
        let frames = error.downcast_ref::<WasmBacktrace>().map(WasmBacktrace::frames);
        let place = frames.map(place).unwrap_or_default();
        let (in_wasm, phase) =
            (frames.is_some(), if guest.starting { " while starting" } else { "" });
        let (label, cause) = match (error.downcast_ref(), error.downcast_ref()) {
            (Some(Trap::OutOfFuel), _) => {
                (Label::OutOfFuel, format!("it burnt all {allowed} fuel{phase}{place}"))
            }
            (Some(Trap::UnreachableCodeReached), _) => (
                Label::Trap,
                format!("it panicked or aborted{phase} (`unreachable`); see its log{place}"),
            ),
            (Some(trap), _) => (Label::Trap, format!("it stopped{phase} on a {trap}{place}")),
            (_, Some(I32Exit(code))) => {
                (Label::AgentError, format!("it exited with status {code}{phase}"))
            }
            _ => match error.downcast() {
                Ok(Stop::Fault(label, cause)) => (label, cause),
                Ok(host) => return host,
                Err(_) if in_wasm => {
                    (Label::Trap, format!("it misused the host{phase}: {root}{place}"))
                }
                Err(_) if guest.ram.refused || root.contains("resource limit exceeded") => {
                    (Label::OutOfMemory, format!("it could not go on: {root}"))
                }
                Err(error)
                    if guest.starting || error.is::<wasmtime::PoolConcurrencyLimitError>() =>
                {
                    return Error::host(error).into();
                }
                Err(_) if root.contains("too much data") => (
                    Label::BadOutput,
                    format!("its answer is larger than {}", ByteSize(guest.result_bytes as u64)),
                ),
                Err(_) => (Label::BadOutput, format!("its answer is unreadable: {root}")),
            },
        };
        self.blame(label, cause)
    }
}

/// The innermost functions, less those that only carry out a panic.
fn place(frames: &[FrameInfo]) -> String {
    const SHOWN: usize = 12;
    let names = frames.iter().filter_map(FrameInfo::func_name);
    let names = Vec::from_iter(names.map(|name| format!("{:#}", rustc_demangle::demangle(name))));
    let own = names
        .iter()
        .rposition(|name| name.starts_with("core::panicking"))
        .map_or(0, |last| last + 1);
    match &names[own..names.len().min(own + SHOWN)] {
        [] => String::new(),
        innermost => format!("{BACKTRACE}{}", innermost.join(CALLED_BY)),
    }
}
