//! `memory` and `ant_memory`.

use crate::*;

/// Plays a turn for each list of ids, and returns the input `seen` of each.
fn turns(wasm: &[u8], manifest: Value, ids: &[&[u32]]) -> Vec<Value> {
    let mut seat = seat(load(wasm, manifest), &class("open"));
    let turn = |(number, ids): (u32, &&[u32])| {
        let view = view_of(ids);
        let call = seat.call(&POOLED, &view, number).unwrap();
        let seen = port(&call.inputs, "seen");
        assert!(call.answer.is_ok(), "{:?}", call.answer);
        seat.remember(call, &view);
        seen
    };
    (1..).zip(ids).map(turn).collect()
}

/// The rogue echoes its inputs, so an adapter writes the memory.
fn writing(key: &str, program: &str, tensor: Option<&str>, follow: Option<&str>) -> Value {
    json!({
        "inputs": {key: {"adapter": program, "tensor": tensor}, "seen": {"adapter": format!(".{key}")}},
        "outputs": {key: {"tensor": tensor, "follow": follow}},
        "orders": STAY,
    })
}

#[test]
fn memory_comes_back_on_the_next_turn() {
    for wasm in [STEP, COMMAND] {
        let json = writing("memory", "{n: (.memory.n + 1)}", None, None);
        assert_eq!(
            json!(turns(wasm, json, &[&[0], &[0], &[0]])),
            json!([null, {"n": 1}, {"n": 2}])
        );
        let tensor = writing("memory", "(.memory // zeros([2])) + [1, 2]", Some("f32[2]"), None);
        assert_eq!(
            json!(turns(wasm, tensor, &[&[0], &[0], &[0]])),
            json!([null, [1.0, 2.0], [2.0, 4.0]])
        );
    }
}

#[test]
fn memory_that_is_not_declared_is_not_kept() {
    let mut manifest = writing("memory", "1", None, None);
    manifest["outputs"] = json!({"found": {}});
    assert_eq!(turns(STEP, manifest, &[&[0], &[0]]), [Value::Null, Value::Null]);
}

#[test]
fn an_answer_that_leaves_memory_out_keeps_it() {
    let say = r#"if .ids == [0] then {memory: "kept"} else {} end | tojson"#;
    let inputs = json!({"say": {"adapter": say}, "seen": {"adapter": ".memory"}});
    let manifest = json!({"inputs": inputs, "outputs": {"memory": {}}, "orders": STAY});
    assert_eq!(json!(turns(COMMAND, manifest, &[&[0], &[1], &[1]])), json!([null, "kept", "kept"]));
}

#[test]
fn ant_memory_comes_back_as_written_or_follows_the_ids() {
    let ids: [&[u32]; 2] = [&[5, 1, 2], &[2, 7, 5, 8]];
    for (tensor, follow, second) in [
        (None, None, json!([[5], [1], [2]])),
        (None, Some("ids"), json!([[2], null, [5], null])),
        (Some("i16[R, 1]"), None, json!([[5], [1], [2]])),
        (Some("i16[R, 1]"), Some("ids"), json!([[2], [0], [5], [0]])),
    ] {
        for wasm in [STEP, COMMAND] {
            let manifest = writing("ant_memory", ".ids | map([.])", tensor, follow);
            assert_eq!(turns(wasm, manifest, &ids), [Value::Null, second.clone()]);
        }
    }
}

#[test]
fn ant_memory_needs_a_row_for_each_ant() {
    for (program, cause) in [("[1]", "1 rows, but `mine` has 2"), ("{}", "must be an array")] {
        let answer =
            call(load(STEP, writing("ant_memory", program, None, None)), &class("open")).answer;
        assert_fault(answer.as_ref().err(), Label::BadOutput, Stage::Agent, cause);
    }
}

#[test]
fn the_cap_covers_both_memories_to_the_byte() {
    let holding = |class_name: &str, bytes: usize| {
        let (whole, per_ant) = (json!({"tensor": "u8[M]"}), json!({"tensor": "i32[N]"}));
        let inputs = json!({
            "memory": {"tensor": "u8[M]", "adapter": format!("zeros([{bytes} - 8])")},
            "ant_memory": {"tensor": "i32[N]", "adapter": ".ids"},
        });
        let manifest = json!({"inputs": inputs, "outputs": {"memory": whole, "ant_memory": per_ant}, "orders": STAY});
        call(load(STEP, manifest), &class(class_name)).answer.err().map(|fault| fault.label)
    };
    let cap = 4096 + 4 * 416 + 256 * 2;
    assert_eq!(holding("middle", cap), None);
    assert_eq!(holding("middle", cap + 1), Some(Label::MemoryTooLarge));
    assert_eq!(holding("feather", 8), Some(Label::MemoryTooLarge));
}

#[test]
fn without_input_adapters_a_tensor_memory_is_a_port_of_its_own() {
    let (mut seat, view) = (seat(builtin(&POOLED, "forager"), &class("open")), view_of(&[0]));
    let first = seat.call(&POOLED, &view, 1).unwrap();
    let written = port(&first.outputs, "memory");
    seat.remember(first, &view);
    let inputs = seat.call(&POOLED, &view, 2).unwrap().inputs;
    assert_eq!(port(&inputs, "memory"), written);
    assert_eq!(port(&inputs, "observation").get("memory"), None);
}

#[test]
fn memory_is_the_seats_own_and_a_fallback_leaves_it_as_it_was() {
    let mut manifest = writing("memory", r#".memory + "secret""#, None, None);
    // The third word is always followed by illegal orders.
    manifest["orders"] = json!(format!("if .memory | length == 18 then [] else {STAY} end"));
    let agents = vec![load(STEP, manifest); 2];
    for _match in 0..2 {
        let mut seen = [vec![], vec![]];
        let replay = play(
            &POOLED,
            referee(&agents, &class("open"), 1, 4),
            &agents,
            Pace::InTurn,
            |called| {
                seen[called.seat].push(port(&called.call.inputs, "seen"));
                Ok(())
            },
        );
        let each = json!([null, "secret", "secretsecret", "secretsecret"]);
        assert_eq!(json!(seen), json!([each, each]));
        let bytes = replay.unwrap().to_bytes();
        let mut body = Vec::new();
        std::io::copy(&mut flate2::read::DeflateDecoder::new(&bytes[22..]), &mut body).unwrap();
        let body = String::from_utf8_lossy(&body);
        assert!(body.contains("rogue") && !body.contains("secret"));
    }
}
