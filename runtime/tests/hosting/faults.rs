//! Broken agents and adapters. Each gets its label, and the other seat plays on untouched.

use crate::*;
use Label::*;
use Stage::{Agent as InAgent, InputAdapter, OrdersAdapter, Referee};
use agon_runtime::replay::Playback;

fn tight() -> Terms {
    Terms { fuel: Some(200_000_000), deadline_ms: Some(600_000), ..class("middle") }
}

/// Plays a broken agent against the forager, which must do exactly what it does against one that
/// stands still.
#[track_caller]
fn fails(wasm: &[u8], manifest: Value, terms: &Terms, label: Label, stage: Stage, cause: &str) {
    const TURNS: u32 = 2;
    let forager = builtin(&POOLED, "forager");
    let agents = [load(wasm, manifest), forager.clone()];
    let replay =
        play(&POOLED, referee(&agents, terms, 1, TURNS), &agents, Pace::InTurn, |called| {
            if called.seat == 0 {
                assert_fault(called.fault, label, stage, cause);
            }
            Ok(())
        });
    let replay = replay.unwrap();
    let calm = play_out(&POOLED, &[load(STEP, acting("")), forager], &class("open"), 1, TURNS);
    assert_eq!(replay.summary.seats[0].fallbacks, [(label, TURNS)].into());
    assert_eq!(replay.summary.seats[1], calm.summary.seats[1]);
    Playback::new(&replay, &Ants).unwrap().finish().unwrap();
}

#[test]
fn agents_that_overrun_or_crash() {
    for (act, label, cause) in [
        ("spin", OutOfFuel, "it burnt all 200000000 fuel"),
        ("panic", Trap, "it panicked"),
        ("recurse", Trap, "it stopped on"),
        ("hoard", OutOfMemory, "more than its 64.0 MiB of RAM"),
        ("exit", AgentError, "it exited with"),
    ] {
        for wasm in [STEP, COMMAND] {
            fails(wasm, acting(act), &tight(), label, InAgent, cause);
        }
    }
    fails(STEP, acting("refuse"), &tight(), AgentError, InAgent, "not today");
}

#[test]
fn the_host_does_no_work_for_free() {
    for (act, label, cause) in [
        ("huge_random", Trap, "random bytes at once"),
        ("random_loop", OutOfFuel, "fuel"),
        ("leak_handles", Trap, "misused the host"),
        ("host_loop", OutOfFuel, "fuel"),
        ("poll_loop", OutOfFuel, "fuel"),
        ("huge_write", Trap, "misused the host"),
        ("flood_forever", OutOfFuel, "fuel"),
    ] {
        for wasm in [STEP, COMMAND] {
            fails(wasm, acting(act), &tight(), label, InAgent, cause);
        }
    }
}

#[test]
fn code_that_is_slow_for_its_fuel_meets_the_deadline() {
    let terms = Terms { fuel: Some(1 << 60), deadline_ms: Some(150), ..class("open") };
    for act in ["thrash", "host_loop"] {
        fails(STEP, acting(act), &terms, Timeout, InAgent, "CPU deadline of 150 ms");
    }
    fails(
        STEP,
        json!({"inputs": {"x": {"adapter": "def f: f; f"}}}),
        &terms,
        Timeout,
        InputAdapter,
        "deadline",
    );
}

#[test]
fn answers_that_cannot_be_used() {
    let policy = json!({"policy": {"tensor": "f32[2, 5]"}});
    for (act, outputs, cause) in [
        ("huge_answer", json!({"orders": {}}), "larger than"),
        ("not_json", json!({"orders": {}}), "not JSON"),
        ("deep_json", json!({"orders": {}}), "nests deeper than 100"),
        ("short_tensor", policy.clone(), "39"),
        ("", policy, "`policy` is missing"),
        ("", json!({"found": {"tensor": "i8[1]"}}), "it is JSON, but the manifest declares i8[1]"),
    ] {
        let mut manifest = acting(act);
        manifest["outputs"] = outputs;
        fails(STEP, manifest, &tight(), BadOutput, InAgent, cause);
    }
    let echo = |given: &str, declared: Value| {
        let inputs = json!({"x": {"tensor": given, "adapter": "[[1, 2]]"}});
        json!({"inputs": inputs, "outputs": {"x": declared}, "orders": STAY})
    };
    for (declared, cause) in [
        (json!({"tensor": "f32[A, B]"}), "it is i8[1, 2], but the manifest declares f32[A, B]"),
        (json!({"tensor": "i8[B, A]"}), "A = 1, B = 2"),
        (json!({}), "declares JSON"),
    ] {
        fails(STEP, echo("i8[A, B]", declared), &tight(), BadOutput, InAgent, cause);
    }
    let twice = json!({"inputs": {"act": {"adapter": r#""twice""#}, "orders": {"adapter": STAY}}});
    fails(STEP, twice, &tight(), BadOutput, InAgent, "given twice");
}

fn saying(text: &str) -> Value {
    json!({"inputs": {"say": {"adapter": json!(text).to_string()}}})
}

#[test]
fn commands_that_end_stdout_badly() {
    for (text, cause) in [
        ("", "it printed nothing"),
        ("[\"N\"]\n", "its last line starts `[\"N\"]`"),
        ("{\"orders\": [\"N\"]}\nbye\n", "`bye`"),
        ("thinking... {\"orders\": [\"N\"]}", "on a line of its own"),
        ("{'orders': ['N']}", "not JSON"),
        ("{\"order\": [\"N\"]}", "`orders` is missing"),
    ] {
        fails(COMMAND, saying(text), &tight(), BadOutput, InAgent, cause);
    }
    let huge =
        json!({"inputs": {"say": {"adapter": r#""{\"orders\": \"" + "N" * 5000000 + "\"}""#}}});
    fails(COMMAND, huge, &class("open"), BadOutput, InAgent, "larger than");
}

#[test]
fn a_commands_answer_may_follow_a_log_and_span_lines() {
    let text = "{\"orders\": 1} {\n\"}\r\n  {\r\n \"orders\": [\r\n\"N\", \"}\\\"{\"\n]\n}\r\n\n";
    let call = call(load(COMMAND, saying(text)), &class("open"));
    assert_eq!(call.answer.unwrap().orders, r#"["N","}\"{"]"#);
    assert_eq!(call.log.trim_end(), "{\"orders\": 1} {\n\"}");
}

#[test]
fn adapters_that_fail() {
    for (program, label, cause) in [
        ("def f: f; f", OutOfFuel, "fuel"),
        ("last(repeat(1))", OutOfFuel, "fuel"),
        ("def f: 1 + f; f", Trap, "recurses or nests too deeply"),
        ("reduce range(1e6) as $i (0; [.]) | length", OutOfFuel, "fuel"),
        (r#""x" * 1e9"#, OutOfMemory, "RAM"),
        ("zeros([8192, 8192]) | cast(\"f64\")", OutOfMemory, "RAM"),
        (r#""x" * 1e10"#, AdapterError, "too long"),
        (r#"error("no good")"#, AdapterError, "no good"),
        ("empty", AdapterError, "no value"),
        ("1, 2", AdapterError, "several values"),
        ("[infinite]", AdapterError, "JSON cannot express"),
        ("reduce range(200) as $i (0; [.])", AdapterError, "nests deeper"),
    ] {
        fails(
            STEP,
            json!({"inputs": {"x": {"adapter": program}}}),
            &tight(),
            label,
            InputAdapter,
            cause,
        );
        fails(
            STEP,
            json!({"outputs": {"found": {}}, "orders": program}),
            &tight(),
            label,
            OrdersAdapter,
            cause,
        );
    }
}

/// The native stack's frames differ between machines, so it must not be the one that runs out.
#[test]
fn deep_jq_recursion_ends_on_the_engines_own_stack() {
    for program in [
        "def f: 1 + f; f",
        "def f: [f]; f",
        "def f: {a: f}; f",
        "def f: try f catch 1 | .; f",
        "def f: .a |= f; f",
        "def f: reduce f as $x (0; .); f",
        "reduce range(2e5) as $i (0; {a: .}) | . == .",
    ] {
        let answer =
            call(load(STEP, json!({"inputs": {"x": {"adapter": program}}})), &class("open")).answer;
        assert_fault(answer.as_ref().err(), Trap, InputAdapter, "out of bounds");
    }
}

#[test]
fn jq_that_is_too_deep_to_compile_is_refused_on_loading() {
    let program = "[".repeat(20_000) + &"]".repeat(20_000);
    let error = try_load(&POOLED, STEP, json!({"orders": program})).err().unwrap().to_string();
    assert!(error.contains("too deeply nested") && error.len() < 1000, "{error}");
}

#[test]
fn orders_that_the_referee_rejects() {
    for (orders, cause) in [
        ("[]", "there are 0 orders for"),
        (r#".mine | map("up")"#, r#"orders[0] is "up""#),
        (r#""N""#, "must be an array"),
    ] {
        fails(
            STEP,
            json!({"inputs": {"orders": {"adapter": orders}}}),
            &tight(),
            IllegalOrders,
            Referee,
            cause,
        );
    }
}

#[test]
fn memory_past_its_cap() {
    let inputs = json!({"memory": {"tensor": "u8[N]", "adapter": "zeros([$limits.memory + 1])"}});
    let manifest =
        json!({"inputs": inputs, "outputs": {"memory": {"tensor": "u8[N]"}}, "orders": STAY});
    fails(STEP, manifest, &tight(), MemoryTooLarge, InAgent, "the class allows");
}

#[test]
fn what_is_no_fault() {
    for wasm in [STEP, COMMAND] {
        let acts = |act| call(load(wasm, acting(act)), &class("open"));
        assert_eq!(port(&acts("survive_refusal").outputs, "found"), true);
        assert!(port(&acts("sleep").outputs, "found").as_u64().unwrap() < 1_000_000);
        let Call { answer, log, .. } = acts("flood");
        assert!(answer.is_ok() && log.len() < 66_000 && log.contains("cut short"), "{answer:?}");
        let log = acts("chatter").log;
        assert!(
            ["on stdout", "on stderr", "`act` is ignored"].iter().all(|part| log.contains(part)),
            "{log}"
        );
    }
    let log = call(load(STEP, acting("panic")), &class("open")).log;
    assert!(log.contains("lost my marbles"), "{log}");
}

#[test]
fn the_fifth_strike_forfeits() {
    let agents = ["panic", "panic", ""].map(|act| load(STEP, acting(act)));
    let mut calls = [0; 3];
    let count = |called: agon_runtime::Called| {
        calls[called.seat] += 1;
        Ok(())
    };
    let replay =
        play(&POOLED, referee(&agents, &tight(), 1, 8), &agents, Pace::InTurn, count).unwrap();
    let seats = &replay.summary.seats;
    assert_eq!(calls, [5, 5, 8]);
    assert_eq!(seats[0].fallbacks, [(Trap, 5), (Forfeited, 3)].into());
    assert_eq!(seats[0].score, seats[2].score);
    assert_eq!(Vec::from_iter(seats.iter().map(|seat| seat.rank)), [2, 2, 1]);

    let lenient = play_out(&POOLED, &agents, &Terms { strikes: Some(9), ..tight() }, 1, 8);
    assert!(lenient.summary.seats.iter().all(|seat| seat.rank == 1 && !seat.forfeited));
}
