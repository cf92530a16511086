//! Hand-written wasm: preview 1 modules, and shapes that no compiler emits. Either allocator must
//! treat each alike.

use crate::*;

/// A preview 1 command that runs `body` and then prints legal orders.
fn module(fields: &str, body: &str) -> String {
    format!(
        r#"(module
          (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
          (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
          (import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
          (memory (export "memory") 1)
          {fields}
          (data (i32.const 0) "\10\00\00\00\14\00\00\00")
          (data (i32.const 16) "{{\"orders\":[\"N\",\"s\"]}}")
          (func $answer (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))
          (func (export "_start") {body} (call $answer)))"#
    )
}

/// The fault, if any, or else why it was refused.
#[track_caller]
fn run(wat: &str) -> Result<Option<Fault>, String> {
    let (wasm, terms) =
        (wat::parse_str(wat).unwrap(), Terms { fuel: Some(50_000_000), ..class("feather") });
    let [pooled, on_demand] = [&POOLED, &ON_DEMAND].map(|sandbox| {
        let agent = try_load(sandbox, &wasm, json!({})).map_err(|error| error.to_string())?;
        Ok(seat(agent, &terms).call(sandbox, &view_of(&[0, 1]), 1).unwrap().answer)
    });
    assert_eq!(pooled.as_ref().ok(), on_demand.as_ref().ok());
    pooled.map(Result::err)
}

#[track_caller]
fn faults(wat: &str, label: Label, cause: &str) {
    assert_fault(run(wat).unwrap().as_ref(), label, Stage::Agent, cause);
}

#[track_caller]
fn refused(wat: &str, cause: &str) {
    let error = run(wat).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn a_preview_1_module_is_a_command() {
    assert_eq!(run(&module("", "")), Ok(None));
    assert_eq!(run(&module("", "(call $answer) (call $exit (i32.const 0)) unreachable")), Ok(None));
    faults(&module("", "(call $answer) (call $exit (i32.const 7))"), Label::AgentError, "status 7");
}

/// Go takes all of memory for its own, however it came to be there.
#[test]
fn a_preview_1_module_owns_all_its_memory() {
    let claim = "(drop (call $write (i32.const 2) (i32.const 0) (i32.const 1) (i32.const 8)))
                 (drop (memory.grow (i32.const 1)))
                 (memory.fill (i32.const 64) (i32.const 7) (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 64)))";
    assert_eq!(run(&module("", claim)), Ok(None));
}

#[test]
fn preview_1_reads_stdin_and_is_granted_nothing() {
    let import = |name: &str, params: &str| {
        format!(
            r#"(import "wasi_snapshot_preview1" "{name}" (func ${name} (param {params}) (result i32)))"#
        )
    };
    let imports = [
        import("fd_read", "i32 i32 i32 i32"),
        import("fd_prestat_get", "i32 i32"),
        import("path_open", "i32 i32 i32 i32 i32 i64 i64 i32 i32"),
        import("environ_sizes_get", "i32 i32"),
        import("clock_time_get", "i32 i64 i32"),
        import("random_get", "i32 i32"),
    ];
    let with = |body: &str| {
        module("", body).replacen("(module", &format!("(module {}", imports.concat()), 1)
    };
    let holds = |test: &str| {
        assert_eq!(
            run(&with(&format!("(if (i32.eqz {test}) (then unreachable))"))),
            Ok(None),
            "{test}"
        )
    };
    let after = |call: &str, test: &str| {
        holds(&format!("(block (result i32) (if (call {call}) (then unreachable)) {test})"))
    };
    let (at_64, word) = ("(i64.load (i32.const 64))", "(i32.load (i32.const 16))");
    // The answer's buffer is borrowed, so it is answered first.
    let read = format!("(call $answer) (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
        (call $exit (i32.ne {word} (i32.const {})))", u32::from_le_bytes(*b"{\"fo"));
    assert_eq!(run(&with(&read)), Ok(None));
    holds("(i32.eq (i32.const 8) (call $fd_prestat_get (i32.const 3) (i32.const 64)))");
    let zeros =
        "(i32.const 0) ".repeat(4) + "(i64.const 0) (i64.const 0) (i32.const 0) (i32.const 64)";
    holds(&format!("(i32.eq (i32.const 8) (call $path_open (i32.const 3) {zeros}))"));
    after("$environ_sizes_get (i32.const 64) (i32.const 68)", &format!("(i64.eqz {at_64})"));
    after(
        "$clock_time_get (i32.const 0) (i64.const 0) (i32.const 64)",
        &format!("(i64.lt_u (i64.sub {at_64} (i64.const 1)) (i64.const 1000))"),
    );
    after("$random_get (i32.const 64) (i32.const 8)", &format!("(i64.ne {at_64} (i64.const 0))"));

    for (call, cause) in [
        ("$random_get (i32.const 0) (i32.const -1)", "random bytes at once"),
        ("$random_get (i32.const -4) (i32.const 8)", "outside its memory"),
        ("$write (i32.const 1) (i32.const 0) (i32.const -1) (i32.const 8)", "buffers at once"),
        ("$poll (i32.const 0) (i32.const 0) (i32.const -1) (i32.const 8)", "handles at once"),
    ] {
        faults(&with(&format!("(drop (call {call}))")), Label::Trap, cause);
    }
    faults(&with("(loop (call $answer) (br 0))"), Label::OutOfFuel, "fuel");
}

#[test]
fn a_preview_1_sleep_returns_at_once() {
    let sleep = "(i32.store (i32.const 80) (i32.const 1)) (i64.store (i32.const 88) (i64.const 3600000000000))
                 (if (call $poll (i32.const 64) (i32.const 128) (i32.const 1) (i32.const 200)) (then unreachable))";
    assert_eq!(run(&module("", sleep)), Ok(None));
}

#[test]
fn start_up_code_has_an_allowance_of_its_own() {
    let counting = |to: u32| {
        let count = format!(
            "(loop (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const {to}))))"
        );
        module(&format!("(func $begin (local i32) {count}) (start $begin)"), "")
    };
    assert_eq!(run(&counting(20_000_000)), Ok(None));
    faults(&counting(u32::MAX), Label::OutOfFuel, "while starting");
    faults(&module("(func $begin unreachable) (start $begin)", ""), Label::Trap, "while starting");
}

#[test]
fn ram_is_the_sum_of_all_memories_and_tables() {
    assert_eq!(run(&module("(memory 120) (memory 120)", "")), Ok(None));
    faults(&module("(memory 130) (memory 130)", ""), Label::OutOfMemory, "16.0 MiB");
    faults(&module("(memory 130) (table 1048576 funcref)", ""), Label::OutOfMemory, "16.0 MiB");
    faults(&module("(memory 65536)", ""), Label::OutOfMemory, "16.0 MiB");
    let must = |grow: &str| format!("(if (i32.lt_s {grow} (i32.const 0)) (then unreachable))");
    for grow in [
        "(memory.grow 1 (i32.const 130))",
        "(memory.grow 1 (i32.const -1))",
        "(table.grow 0 (ref.null func) (i32.const 1048576))",
    ] {
        faults(&module("(memory 130) (table 0 funcref)", &must(grow)), Label::OutOfMemory, "RAM");
    }
}

#[test]
fn loops_of_cheap_instructions_that_do_much_run_out_of_fuel() {
    for body in [
        "(drop (memory.grow (i32.const 0)))",
        "(drop (memory.grow (i32.const 60000)))",
        "(drop (table.grow 0 (ref.null func) (i32.const 0)))",
        "(memory.fill 1 (i32.const 0) (i32.const 1) (i32.const 8000000))",
        "(table.fill 0 (i32.const 0) (ref.null func) (i32.const 500000))",
    ] {
        let wat = module("(memory 130) (table 500000 funcref)", &format!("(loop {body} (br 0))"));
        assert!(
            run(&wat).unwrap().is_some_and(|fault| fault.cause.contains("burnt all")),
            "{body}"
        );
    }
}

#[test]
fn the_native_stack_overflows_into_a_trap() {
    faults(
        &module("(func $down (call $down))", "(call $down)"),
        Label::Trap,
        "call stack exhausted",
    );
}

#[test]
fn a_cause_names_the_functions_that_were_running() {
    let functions = "(func $_ZN4core9panicking5panicE unreachable) (func $_ZN3bot4planE (call $_ZN4core9panicking5panicE))";
    faults(&module(functions, "(call $_ZN3bot4planE)"), Label::Trap, "see its log; in bot::plan");
}

#[test]
fn relaxed_simd_is_deterministic() {
    // Left to itself, x86 gives the lowest integer for NaN.
    let truncated =
        "(i32x4.extract_lane 0 (i32x4.relaxed_trunc_f32x4_s (v128.load (i32.const 64))))";
    let body = format!("(if {truncated} (then unreachable))");
    assert_eq!(run(&module(r#"(data (i32.const 64) "\00\00\c0\7f")"#, &body)), Ok(None));
}

#[test]
fn what_cannot_be_an_agent_is_refused_on_loading() {
    refused(
        r#"(module (import "env" "log" (func)) (func (export "_start")))"#,
        "imports `env::log`",
    );
    refused(
        r#"(module (import "wasi_snapshot_preview1" "fork" (func)) (memory (export "memory") 1) (func (export "_start")))"#,
        "fork",
    );
    refused("(module)", "exports no `_start`");
    refused("(component)", "neither `step` nor `wasi:cli/run`");
    refused(
        r#"(component (import "wasi:http/types@0.2.0" (instance (export "f" (func)))))"#,
        "--disable http",
    );
    refused(
        r#"(component (import "wasi:io/poll@0.3.0" (instance (export "f" (func)))))"#,
        "from 0.2.0 to 0.2.12",
    );
    refused(
        r#"(component (core module $m (func (export "f"))) (core instance $i (instantiate $m))
             (func (export "step") (canon lift (core func $i "f"))))"#,
        "its `step` has the wrong type",
    );
    refused(&module(&"(memory 1)".repeat(8), ""), "may have 8 memories");
    refused(&module("(table 2000000 funcref)", ""), "1048576");
    refused(&module("(memory 1 1 shared)", ""), "cannot be used");
    refused(&module("(memory i64 1)", ""), "cannot be used");
    let error = try_load(&POOLED, &STEP[..STEP.len() / 2], json!({})).err().unwrap().to_string();
    assert!(error.contains("cannot be used"), "{error}");
}

/// Each level instantiates the one below twice.
#[test]
fn nested_instantiation_cannot_multiply_without_bound() {
    let level = |n: usize| {
        format!(
            "(component $c{n} (alias outer $top $c{0} (component $in)) (instance (instantiate $in)) (instance (instantiate $in)))",
            n - 1
        )
    };
    let levels: String = (1..=40).map(level).collect();
    for leaf in ["(core module $m) (core instance (instantiate $m))", ""] {
        let top = |n| {
            format!(
                "(component $top (component $c0 {leaf}) {levels} (instance (instantiate $c{n})))"
            )
        };
        refused(&top(40), "core instances");
        refused(&top(3), "neither `step` nor");
    }
    let passed = r#"(component (component $a) (component $b (import "c" (component $c)) (instance (instantiate $c)))
                      (instance (instantiate $b (with "c" (component $a)))))"#;
    refused(passed, "a component that it was passed");
}
