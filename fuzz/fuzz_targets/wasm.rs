//! Modules from wasm-smith, as commands and inside components. Each must be refused, or answer, or
//! end in a labelled fault, and alike under both allocators.

#![no_main]

use agon_fuzz::{call, load, sandbox};
use agon_runtime::{Allocator, Error, Sandbox};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use std::sync::LazyLock;
use wasm_encoder::{RawSection, Section};

/// Preview 1 functions, and how many `i32`s each takes.
const IMPORTS: [(&str, usize); 11] = [
    ("args_get", 2),
    ("args_sizes_get", 2),
    ("clock_res_get", 2),
    ("environ_sizes_get", 2),
    ("fd_close", 1),
    ("fd_fdstat_get", 2),
    ("fd_filestat_get", 2),
    ("fd_read", 4),
    ("fd_write", 4),
    ("poll_oneoff", 4),
    ("random_get", 2),
];

/// A module's exports, and the component around it.
const KINDS: [(&str, Option<&str>); 3] = [
    (r#"(func (export "_start"))"#, None),
    (
        r#"(func (export "run") (result i32) unreachable)"#,
        Some(
            r#"(func $run (result (result)) (canon lift (core func $i "run")))
            (instance (export "wasi:cli/run@0.2.0") (export "run" (func $run)))"#,
        ),
    ),
    (
        r#"(func (export "step") (param i32 i32) (result i32) unreachable)
        (func (export "realloc") (param i32 i32 i32 i32) (result i32) unreachable)"#,
        Some(
            r#"(type $d (enum "boolean" "int8" "uint8" "int16" "uint16" "int32" "uint32" "int64" "float32" "float64"))
            (export $dtype "dtype" (type $d))
            (type $t (record (field "dtype" $dtype) (field "shape" (list u32)) (field "data" (list u8))))
            (export $tensor "tensor" (type $t))
            (type $v (variant (case "json" string) (case "tensor" $tensor)))
            (export $value "value" (type $v))
            (type $p (record (field "name" string) (field "value" $value)))
            (export $port "port" (type $p))
            (func (export "step") (param "inputs" (list $port)) (result (result (list $port) (error string)))
              (canon lift (core func $i "step") (memory (core memory $i "memory")) (realloc (core func $i "realloc"))))"#,
        ),
    ),
];

static SANDBOXES: LazyLock<[Sandbox; 2]> =
    LazyLock::new(|| [Allocator::Pooled, Allocator::OnDemand].map(sandbox));

fn generate(input: &mut Unstructured) -> Result<Vec<u8>> {
    let (exports, around) = *input.choose(&KINDS)?;
    let import = |&(name, count): &(&str, usize)| {
        let params = "i32 ".repeat(count);
        format!(
            r#"(import "wasi_snapshot_preview1" "{name}" (func (param {params}) (result i32)))"#
        )
    };
    let imports = String::from_iter(IMPORTS.iter().filter(|_| around.is_none()).map(import));
    // Now and then, anything goes: proposals that are off, any import, any size.
    let is_wild = input.ratio(1, 8)?;
    let config = wasm_smith::Config {
        available_imports: (!is_wild)
            .then(|| wat::parse_str(format!("(module {imports})")).unwrap()),
        exports: wat::parse_str(format!(r#"(module (memory (export "memory") 1) {exports})"#)).ok(),
        gc_enabled: is_wild,
        exceptions_enabled: is_wild,
        threads_enabled: is_wild,
        memory64_enabled: is_wild,
        wide_arithmetic_enabled: is_wild,
        // They bring `externref`, which is refused, but also `table.grow`.
        reference_types_enabled: is_wild || input.ratio(1, 3)?,
        min_imports: if around.is_none() { 6 } else { 0 },
        max_memories: input.int_in_range(1..=10)?,
        max_tables: input.int_in_range(1..=40)?,
        max_memory32_bytes: if is_wild { 1 << 32 } else { 1 << 20 },
        max_table_elements: if is_wild { 1 << 21 } else { 1 << 10 },
        disallow_traps: input.arbitrary()?,
        ..Default::default()
    };
    let module = wasm_smith::Module::new(config, input)?.to_bytes();
    let Some(around) = around else { return Ok(module) };
    let text = format!("(component (core module) (core instance $i (instantiate 0)) {around})");
    // The preamble takes 8 bytes, and the section of the empty module 10.
    let shell = wat::parse_str(text).unwrap();
    let mut component = shell[..8].to_vec();
    RawSection { id: 1, data: &module }.append_to(&mut component);
    Ok([&component, &shell[18..]].concat())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(wasm) = generate(&mut Unstructured::new(bytes)) else { return };
    let outcomes = SANDBOXES.each_ref().map(|sandbox| match load(sandbox, "", &wasm) {
        Err(Error::Input(_)) => None,
        agent => {
            let call = call(sandbox, agent.unwrap(), "{}".to_owned());
            Some((call.answer.map_err(|fault| (fault.label, fault.cause)), call.log))
        }
    });
    // The depth at which the native stack overflows is not promised.
    assert!(
        outcomes[0] == outcomes[1] || format!("{outcomes:?}").contains("call stack exhausted"),
        "{outcomes:?}"
    );
});
