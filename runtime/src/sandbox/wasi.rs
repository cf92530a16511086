//! Everything that a component can touch. All of WASI is linked, and nothing is granted.

use super::console::{Output, Stdin};
use super::meter::{PER_BYTE, PER_HANDLE};
use super::store::{Guest, clock};
use wasmtime::component::{Linker, Resource, WasmList};
use wasmtime::{Engine, Result, StoreContextMut, ensure};
use wasmtime_wasi::p2::bindings::clocks::wall_clock::Datetime;
use wasmtime_wasi::p2::{DynInputStream, DynOutputStream, DynPollable, Pollable, subscribe};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView, async_trait};

/// Must be the version that wasmtime-wasi registers. With any other, linking succeeds and the
/// functions below are never used.
pub const VERSION: &str = "0.2.12";
/// Runtimes expect one.
pub const PROGRAM_NAME: &str = "agent";
const MAX_RANDOM_BYTES: u64 = 1 << 20;

type Context<'a> = StoreContextMut<'a, Guest>;

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        // No folders and no environment.
        let sealed = || {
            WasiCtx::builder()
                .arg(PROGRAM_NAME)
                .allow_tcp(false)
                .allow_udp(false)
                .allow_ip_name_lookup(false)
                .build()
        };
        WasiCtxView { ctx: self.wasi.get_or_insert_with(sealed), table: &mut self.table }
    }
}

pub fn linker(engine: &Engine) -> Result<Linker<Guest>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    linker.allow_shadowing(true);
    macro_rules! replace {
        ($($interface:literal $function:literal $body:expr;)*) => {
            $(linker.instance(&format!("wasi:{}@{VERSION}", $interface))?.func_wrap($function, $body)?;)*
        };
    }
    replace! {
        "clocks/monotonic-clock" "now" |store: Context, ()| Ok((clock(&store),));
        "clocks/monotonic-clock" "resolution" |_: Context, ()| Ok((1_u64,));
        "clocks/monotonic-clock" "subscribe-duration" timer;
        "clocks/monotonic-clock" "subscribe-instant" timer;
        "clocks/wall-clock" "now" |store: Context, ()| Ok((datetime(clock(&store)),));
        "clocks/wall-clock" "resolution" |_: Context, ()| Ok((datetime(1),));
        "io/poll" "poll" poll;
        "random/random" "get-random-bytes" random_bytes;
        "random/random" "get-random-u64" |mut store: Context, ()| Ok((random_u64(&mut store)?,));
        "random/insecure" "get-insecure-random-bytes" random_bytes;
        "random/insecure" "get-insecure-random-u64" |mut store: Context, ()| Ok((random_u64(&mut store)?,));
        "random/insecure-seed" "insecure-seed" |mut store: Context, ()| Ok(((random_u64(&mut store)?, random_u64(&mut store)?),));
        "cli/stdin" "get-stdin" |store: Context, ()| handle::<DynInputStream>(Box::new(Stdin(store.data().console.clone())), store);
        "cli/stdout" "get-stdout" |store: Context, ()| handle::<DynOutputStream>(Box::new(Output::stdout(store.data().console.clone())), store);
        "cli/stderr" "get-stderr" |store: Context, ()| handle::<DynOutputStream>(Box::new(Output::stderr(store.data().console.clone())), store);
    }
    Ok(linker)
}

fn handle<T: Send + 'static>(resource: T, mut store: Context) -> Result<(Resource<T>,)> {
    Ok((store.data_mut().table.push(resource)?,))
}

fn datetime(nanoseconds: u64) -> Datetime {
    Datetime {
        seconds: nanoseconds / 1_000_000_000,
        nanoseconds: (nanoseconds % 1_000_000_000) as u32,
    }
}

struct Elapsed;

#[async_trait]
impl Pollable for Elapsed {
    async fn ready(&mut self) {}
}

/// Every sleep is over at once.
fn timer(mut store: Context, _: (u64,)) -> Result<(Resource<DynPollable>,)> {
    let table = &mut store.data_mut().table;
    let elapsed = table.push(Elapsed)?;
    Ok((subscribe(table, elapsed)?,))
}

/// Timers and our streams are all that there is to poll, and they are always ready.
fn poll(store: Context, (handles,): (WasmList<Resource<DynPollable>>,)) -> Result<(Vec<u32>,)> {
    check_polled(handles.len())?;
    store.data().console.charge(PER_HANDLE * handles.len() as u64);
    Ok(((0..handles.len() as u32).collect(),))
}

pub fn check_polled(handles: usize) -> Result<()> {
    ensure!((1..=1 << 16).contains(&handles), "it polled {handles} handles at once");
    Ok(())
}

pub fn draw(guest: &mut Guest, length: u64) -> Result<Vec<u8>> {
    ensure!(
        length <= MAX_RANDOM_BYTES,
        "it asked for {length} random bytes at once, past the limit of {MAX_RANDOM_BYTES}"
    );
    guest.console.charge(PER_BYTE * length);
    let mut bytes = vec![0; length as usize];
    guest
        .dice
        .get_or_insert_with(|| Box::new(guest.seed.derive("agent", &[]).dice()))
        .fill(&mut bytes);
    Ok(bytes)
}

fn random_bytes(mut store: Context, (length,): (u64,)) -> Result<(Vec<u8>,)> {
    Ok((draw(store.data_mut(), length)?,))
}

fn random_u64(store: &mut Context) -> Result<u64> {
    Ok(u64::from_le_bytes(draw(store.data_mut(), 8)?[..].try_into()?))
}
