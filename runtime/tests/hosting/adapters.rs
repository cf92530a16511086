//! The jq dialect, and what becomes of an adapter's value.

use crate::*;

fn input(port: Value) -> Result<Value, String> {
    let manifest = json!({"inputs": {"x": port}, "outputs": {"found": {}}, "orders": STAY});
    let agent = try_load(&POOLED, STEP, manifest).map_err(|error| error.to_string())?;
    let call = call(agent, &class("open"));
    call.answer.map(|_| crate::port(&call.inputs, "x")).map_err(|fault| fault.to_string())
}

/// Runs every line of the form `PROGRAM ==> VALUE` or `PROGRAM !!! part of the cause`.
fn check_cases(cases: &str, prelude: &str) {
    let run = |program: &str| input(json!({"adapter": format!("{prelude}{program}")}));
    let wrong = |line: &str| {
        let (got, right) = if let Some((program, value)) = line.split_once(" ==> ") {
            let got = run(program);
            (got.clone(), got == Ok(serde_json::from_str(value).unwrap()))
        } else {
            let (program, cause) = line.split_once(" !!! ").expect(line);
            let got = run(program);
            (got.clone(), got.is_err_and(|error| error.contains(cause.trim())))
        };
        (!right).then(|| {
            format!(
                "{line}\n    gave {}\n",
                got.map_or_else(|error| error, |value| value.to_string())
            )
        })
    };
    let lines =
        Vec::from_iter(cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')));
    assert!(!lines.is_empty());
    let failures: String = lines.into_iter().filter_map(wrong).collect();
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn plain_jq_gives_what_jq_gives() {
    check_cases(include_str!("jq.cases"), "");
}

#[test]
fn tensor_builtins() {
    check_cases(include_str!("tensors.cases"), "def t: [[1, 2, 3], [4, 5, 6]] | tensor; ");
}

#[test]
fn the_jq_examples_of_the_spec() {
    let blocks = include_str!("../../../SPEC.md").split("```jq\n").skip(1);
    check_cases(&String::from_iter(blocks.map(|block| block.split_once("```").unwrap().0)), "");
}

#[test]
fn nothing_outside_the_turn_can_be_named() {
    for name in ["env", "$ENV", "now", "input", "inputs", "halt", "halt_error", "localtime"] {
        let error = input(json!({"adapter": name})).unwrap_err();
        assert!(error.contains(&format!("`{name}` is not available")), "{error}");
    }
    assert!(input(json!({"adapter": r#"include "a"; 1"#})).unwrap_err().contains("syntax error"));
}

#[test]
fn an_input_is_cast_and_given_leading_axes() {
    let tensor = |shape: &str, adapter: &str| input(json!({"tensor": shape, "adapter": adapter}));
    assert_eq!(tensor("f32[1, 1, N]", "[1, true]"), Ok(json!([[[1.0, 1.0]]])));
    assert_eq!(tensor("u16[N, 2]", ".mine"), Ok(json!([[3, 7], [4, 7]])));
    assert_eq!(tensor("i32[N, 3]", ".foes"), Ok(json!([])));
    assert_eq!(tensor("i64[]", "7"), Ok(json!(7)));
    for (shape, adapter, cause) in [
        ("i8[1]", "[128]", "128 does not fit i8"),
        ("i8[1]", "[0.5]", "0.5 does not fit i8"),
        ("i8[1]", ".typo", "there is null"),
        ("f32[1]", "[nan]", "NaN"),
        ("i8[3]", "[1, 2]", "it is i8[2], but the manifest declares i8[3]"),
        ("i8[N, N]", "[[1, 2]]", "declares i8[N, N]"),
        ("i8[N]", "[[1, 2]]", "it is i8[1, 2]"),
    ] {
        let error = tensor(shape, adapter).unwrap_err();
        assert!(
            error.starts_with("adapter_error (input_adapter): input `x`") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_command_gets_and_gives_tensors_as_nested_arrays() {
    let policy = json!({"tensor": "f32[N, 2]", "adapter": "[[0, 0.5], [1, 0]]"});
    let orders = r#".policy | [dtype] + (argmax | map(["N", "E"][.]))"#;
    let manifest = json!({"inputs": {"policy": policy}, "outputs": {"policy": {"tensor": "f32[N, 2]"}}, "orders": orders});
    for wasm in [STEP, COMMAND] {
        assert_eq!(
            call(load(wasm, manifest.clone()), &class("open")).answer.unwrap().orders,
            r#"["f32","E","N"]"#
        );
    }
}

#[test]
fn debug_writes_to_the_log() {
    let manifest = json!({"inputs": {"orders": {"adapter": "[1] | debug"}}, "outputs": {"orders": {}, "found": {}}});
    assert_eq!(call(load(STEP, manifest), &class("open")).log, "[\"DEBUG:\",[1]]\n");
}
