//! A command's stdout, printed by a real module.

#![no_main]

use agon_fuzz::{call, load, sandbox};
use agon_runtime::{Agent, Allocator, Label, Sandbox};
use serde_json::Value;
use std::sync::{Arc, LazyLock};

/// Prints its stdin, taking the low four bits of two letters for each byte.
const ECHO: &str = r#"(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\10\00\00\00\00\f0\00\00")
  (func (export "_start") (local $at i32) (local $pair i32)
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
    (i32.store (i32.const 4) (i32.shr_u (i32.load (i32.const 8)) (i32.const 1)))
    (loop
      (local.set $pair (i32.and (i32.load16_u offset=16 (i32.shl (local.get $at) (i32.const 1))) (i32.const 0x0f0f)))
      (i32.store8 offset=16 (local.get $at) (i32.or (local.get $pair) (i32.shr_u (local.get $pair) (i32.const 4))))
      (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (i32.load (i32.const 4)))))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))"#;

const PORTS: [&str; 3] = [
    "",
    "llm: any\noutputs: {orders: {}, memory: {}, ant_memory: {follow: ids}}",
    "outputs: {orders: {tensor: 'f32[N, 2]'}, memory: {tensor: 'u8[1, H, W]'}, ant_memory: {tensor: 'i64[N]'}}",
];

static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| sandbox(Allocator::Pooled));
static AGENTS: LazyLock<[Arc<Agent>; 3]> = LazyLock::new(|| {
    PORTS.map(|ports| load(&SANDBOX, ports, &wat::parse_str(ECHO).unwrap()).unwrap())
});

libfuzzer_sys::fuzz_target!(|stdout: &[u8]| {
    let halves = stdout.iter().take(30_000).flat_map(|byte| [byte & 15, byte >> 4]);
    let letters = String::from_iter(halves.map(|half| char::from(b'@' + half)));
    let [plain, others @ ..] =
        AGENTS.clone().map(|agent| call(&SANDBOX, agent, letters.clone()).answer);
    for fault in others.iter().chain([&plain]).filter_map(|answer| answer.as_ref().err()) {
        let labels = [Label::BadOutput, Label::MemoryTooLarge, Label::Unavailable];
        assert!(labels.contains(&fault.label), "{fault}");
    }

    // The plain way: try each line as the answer's first.
    let starts = (0..stdout.len()).filter(|&at| at == 0 || stdout[at - 1] == b'\n');
    let mut objects =
        starts.filter_map(|at| serde_json::from_slice::<Value>(stdout[at..].trim_ascii_end()).ok());
    let Some(object) = objects.find(Value::is_object) else { return };
    match (plain, object.get("orders")) {
        (Ok(answer), orders) => assert_eq!(answer.orders.parse().ok().as_ref(), orders),
        (Err(fault), orders) => {
            let causes = ["given twice", "nests deeper"];
            assert!(
                orders.is_none() || causes.iter().any(|cause| fault.cause.contains(cause)),
                "{fault}"
            );
        }
    }
});
