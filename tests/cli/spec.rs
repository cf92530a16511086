//! The examples in SPEC.md, found by the words after their opening fence. The runtime's tests run
//! its jq.

use crate::*;
use agon_runtime::Classes;

fn example(tag: &str) -> &'static str {
    let (_, rest) = include_str!("../../SPEC.md").split_once(&format!("```{tag}\n")).expect(tag);
    rest.split_once("```").unwrap().0
}

#[test]
fn the_manifests_play_on_the_observation() {
    let desk = Desk::new();
    desk.write("seen.json", example("json observation"));
    for (tag, guest) in [("yaml shortest", "random"), ("yaml tensors", "scent")] {
        desk.copy_guest(guest, &format!("{guest}.wasm"));
        desk.write("agent.yaml", example(tag));
        let turn = desk.json("call . --obs seen.json");
        assert!(
            turn["label"].is_null() && turn["orders"].as_array().unwrap().len() == 2,
            "{}",
            turn["cause"]
        );
    }
}

#[test]
fn the_observation_is_what_the_map_gives() {
    let desk = Desk::new();
    desk.write("m.json", example("json map"));
    desk.text("match ants builtin:random builtin:random --map m.json --turns 1 --out m.replay");
    let expected: Value = serde_json::from_str(example("json observation")).unwrap();
    assert_eq!(json_lines(desk.text("inspect m.replay --seat 0")), [expected]);
}

#[test]
fn the_script_prints_its_lines() {
    let desk = Desk::new();
    desk.write("s.json", example("json script"));
    assert_eq!(desk.text("script ants s.json"), example("json script-output"));
}

#[test]
fn the_classes_are_the_built_in_ones() {
    let desk = Desk::new();
    desk.write("classes.yaml", example("yaml classes"));
    assert_eq!(
        format!("{:?}", Classes::read(&desk.path("classes.yaml")).unwrap()),
        format!("{:?}", Classes::default())
    );
}

#[test]
fn the_interface_is_the_wit_file() {
    let file = std::fs::read_to_string(project("wit/agent.wit")).unwrap();
    let code = |wit: &str| {
        String::from_iter(wit.lines().map(str::trim).filter(|line| !line.starts_with("///")))
    };
    assert_eq!(code(example("wit")), code(&file));
}

#[test]
fn the_sheet_is_legal_on_the_land_wars_observation() {
    let desk = Desk::new();
    desk.write("seen.json", example("json land-wars-observation"));
    desk.bot(
        "rogue",
        &format!(
            "inputs: {}",
            serde_json::json!({"orders": {"adapter": example("json land-wars-sheet")}})
        ),
    );
    desk.write(
        "bot/agent.yaml",
        String::from_utf8(desk.read("bot/agent.yaml")).unwrap().replace("ants", "land-wars"),
    );
    for agent in ["bot", "builtin:diplomat"] {
        assert_eq!(desk.json(&format!("call {agent} --obs seen.json"))["cause"], Value::Null);
    }
}

#[test]
fn the_ask_is_a_request() {
    let desk = Desk::new();
    desk.write("seen.json", example("json observation"));
    desk.bot(
        "rogue",
        &format!(
            "llm: any\ninputs: {}",
            serde_json::json!({"ask": {"adapter": example("json ask")}})
        ),
    );
    assert_eq!(desk.json("call bot --obs seen.json")["label"], "unavailable");
}
