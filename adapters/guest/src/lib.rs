//! The jq engine's exports. The host calls `compile` once and keeps a snapshot of memory. Each turn
//! starts from that snapshot, calls `begin`, and then `run` for each adapter.
//!
//! Requests and replies are packed values. The host writes a request where `reserve` says. A reply
//! is returned as its address in the high half and its length in the low half.

#![cfg(target_arch = "wasm32")]
#![expect(unsafe_code, reason = "raw exports and an allocator")]

mod heap;

use agon_adapters::{Compiled, Library, Mistake, Turn, Val};
use agon_values::{Number, Packer};
use bytes::Bytes;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use std::cell::{Cell, OnceCell};

thread_local! {
    static REQUEST: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    static PROGRAMS: OnceCell<Vec<Compiled>> = const { OnceCell::new() };
    static TURN: OnceCell<Turn> = const { OnceCell::new() };
}

#[link(wasm_import_module = "agon")]
unsafe extern "C" {
    /// The engine's only import.
    #[link_name = "log"]
    safe fn host_log(text: *const u8, len: usize);
}

fn log(text: &str) {
    host_log(text.as_ptr(), text.len());
}

/// Leaked, since the instance ends with the turn, and static bytes need no reference counting.
fn request() -> Bytes {
    Bytes::from_static(REQUEST.take().leak())
}

fn reply(packer: Packer) -> u64 {
    let bytes = packer.0.leak();
    (bytes.as_ptr().addr() as u64) << 32 | bytes.len() as u64
}

#[unsafe(no_mangle)]
extern "C" fn reserve(len: usize) -> *mut u8 {
    let mut buffer = vec![0; len];
    let address = buffer.as_mut_ptr();
    REQUEST.set(buffer);
    address
}

/// Takes a list of programs. Replies with null, or with a program's index, an offset and a message.
#[unsafe(no_mangle)]
extern "C" fn compile() -> u64 {
    std::panic::set_hook(Box::new(|panic| log(&format!("{panic}\n"))));
    let mut out = Packer::default();
    match compile_all(&Val::unpack(&request())) {
        Ok(programs) => {
            PROGRAMS.with(|cell| _ = cell.set(programs));
            out.null();
        }
        Err((index, Mistake { offset, message })) => out.list(|out| {
            out.number(Number::Int(index as i64));
            out.number(Number::Int(offset as i64));
            out.text(&message);
        }),
    }
    heap::tidy();
    reply(out)
}

fn compile_all(sources: &Val) -> Result<Vec<Compiled>, (usize, Mistake)> {
    let library = Library::default();
    let texts = sources.items().into_iter().flatten().flat_map(Val::text).enumerate();
    let parsed: Vec<_> = texts
        .map(|(index, text)| library.parse(text).map_err(|mistake| (index, mistake)))
        .collect::<Result<_, _>>()?;
    // What is compiled now lies close together, not in the gaps that parsing left.
    heap::tidy();
    parsed
        .into_iter()
        .enumerate()
        .map(|(index, program)| program.compile().map_err(|mistake| (index, mistake)))
        .collect()
}

/// Takes 32 bytes of seed, then a list of the observation and the limits.
#[unsafe(no_mangle)]
extern "C" fn begin() {
    let request = request();
    let seed = *request.first_chunk().expect("the host sends a seed");
    let values = Val::unpack(&request.slice(seed.len()..));
    let Ok([observation, limits]) = values.items() else { unreachable!("the host sends both") };
    let (observation, limits) = (observation.clone(), limits.clone());
    TURN.with(|turn| {
        _ = turn.set(Turn { observation, limits, chance: ChaCha8Rng::from_seed(seed).into(), log })
    });
}

/// Runs a program on the request, or without one on the observation. Replies with true and the
/// value, or false and a message.
#[unsafe(no_mangle)]
extern "C" fn run(program: usize) -> u64 {
    let request = request();
    let result = TURN.with(|turn| {
        let turn = turn.get().expect("`begin` comes first");
        let document =
            if request.is_empty() { turn.observation.clone() } else { Val::unpack(&request) };
        PROGRAMS.with(|programs| {
            programs.get().expect("`compile` comes first")[program].run(turn, document)
        })
    });
    let mut out = Packer::default();
    out.bool(true);
    if let Err(message) = result.and_then(|value| value.pack(&mut out)) {
        out.0.clear();
        out.bool(false);
        out.text(&message);
    }
    reply(out)
}
