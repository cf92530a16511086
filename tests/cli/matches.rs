//! `demo`, `match`, `verify` and `inspect`.

use crate::*;
use serde_json::json;

const DUEL: &str = "match ants builtin:raider builtin:scent --seed 5 --turns 30";

#[test]
fn the_demo_names_commands_that_play_the_same_matches() {
    let desk = Desk::new();
    let shown = desk.text("demo");
    let again = Vec::from_iter(
        shown.lines().filter_map(|line| Some(desk.json(line.strip_prefix("  agon ")?))),
    );
    assert!(
        again[..2].iter().all(|result| shown.contains(result["digest"].as_str().unwrap())),
        "{shown}"
    );
    assert_eq!(desk.json("demo"), json!(again[..2]));
}

#[test]
fn a_match_gives_its_result_a_replay_and_logs() {
    let desk = Desk::new();
    let result = desk.json(&format!("{DUEL} --out kept/m.replay --logs logs"));
    assert_eq!(
        [&result["game"], &result["turns"], &result["end"]],
        [&json!("ants"), &json!(30), &json!("turn_limit")]
    );
    for (number, name) in ["raider", "scent"].into_iter().enumerate() {
        let (seat, log) =
            (&result["seats"][number], json_lines(desk.read(&format!("logs/seat-{number}.jsonl"))));
        assert_eq!(
            [&seat["name"], &seat["generated"], &seat["fallbacks"]],
            [&json!(name), &json!(30), &json!({})]
        );
        assert_eq!(
            seat["fuel"],
            log.iter().map(|line| line["fuel"].as_u64().unwrap()).sum::<u64>()
        );
        assert_eq!(log[29]["turn"], 30);
    }
    let verified = desk.json("verify kept/m.replay builtin:raider builtin:scent");
    assert_eq!([&verified["verified"], &verified["digest"]], [&json!(true), &result["digest"]]);
    assert_eq!(desk.path("kept").read_dir().unwrap().count(), 1);
}

#[test]
fn one_or_two_threads_write_the_same_replay() {
    let desk = Desk::new();
    for threads in [1, 2] {
        desk.text(&format!("{DUEL} --threads {threads} --out {threads}.replay"));
    }
    assert_eq!(desk.read("1.replay"), desk.read("2.replay"));
}

#[test]
fn other_agents_fail_verification() {
    let desk = Desk::new();
    desk.text(&format!("{DUEL} --out m.replay"));
    let run = desk.agon("verify m.replay builtin:raider builtin:random");
    assert!(
        run.code == 1 && run.stdout.contains("seat 1: the replay has the orders"),
        "{}",
        run.stdout
    );
    desk.refuses("verify m.replay builtin:raider", &["2 seats"]);
}

#[test]
fn a_match_with_fallbacks_is_done_and_says_why() {
    let desk = Desk::new();
    desk.bot("rogue", "inputs:\n  x:\n    adapter: error(\"\\u001b[2Jprivate\")\n");
    let line = "match ants bot builtin:random --seed 1 --turns 7 --logs logs --out m.replay";
    let shown = desk.text(line);
    assert!(
        shown.contains("seat 0, turn 1: adapter_error (input_adapter)") && !shown.contains('\x1b'),
        "{shown}"
    );
    assert_eq!(
        desk.json(line)["seats"][0]["fallbacks"],
        json!({"adapter_error": 5, "forfeited": 2})
    );
    let log = json_lines(desk.read("logs/seat-0.jsonl"));
    assert_eq!(
        (log.len(), &log[0]["fuel"], &log[0]["cause"]),
        (5, &json!(null), &json!("input `x`: \x1b[2Jprivate"))
    );
    let states = desk.text("inspect m.replay");
    assert!(states.contains("adapter_error") && !states.contains("private"));
}

#[test]
fn limits_can_be_chosen() {
    let desk = Desk::new();
    desk.write("mine.yaml", "tiny: {size: 1 MiB, fuel: 1000, deadline_ms: 1000, ram: 16 MiB}");
    for (limits, label) in [
        ("--fuel 1000", "out_of_fuel"),
        ("--classes mine.yaml --class tiny", "out_of_fuel"),
        ("--class feather", "memory_too_large"),
    ] {
        let result =
            desk.json(&format!("match ants builtin:forager builtin:random --turns 1 {limits}"));
        assert_eq!(result["seats"][0]["fallbacks"], json!({label: 1}));
    }
}

#[test]
fn an_inspected_observation_replays_its_turn() {
    let desk = Desk::new();
    desk.text("match ants builtin:raider builtin:random --seed 5 --turns 12 --out m.replay");
    let states = json_lines(desk.text("inspect m.replay"));
    assert_eq!((states.len(), json_lines(desk.text("inspect m.replay --seat 1")).len()), (13, 12));
    assert_eq!(desk.json("inspect m.replay"), json!(states));

    desk.write("seen.json", desk.text("inspect m.replay --seat 1 --turn 9"));
    let (alone, recorded) = (
        desk.json("call builtin:random --obs seen.json --seed 5 --seat 1 --turn 9"),
        &states[9]["calls"][1],
    );
    let orders: String =
        alone["orders"].as_array().unwrap().iter().map(|order| order.as_str().unwrap()).collect();
    assert_eq!([&json!(orders), &alone["fuel"]], [&recorded["orders"], &recorded["fuel"]]);
}

#[test]
fn a_manifest_means_the_same_however_it_was_saved() {
    let desk = Desk::new();
    let clean = std::fs::read_to_string(project("manifests/ants/scent.yaml"))
        .unwrap()
        .replace("../../guests", "my files");
    desk.copy_guest("scent", "my files/scent.wasm");
    let play = |manifest: Vec<u8>| {
        desk.write("agent.yaml", manifest);
        desk.text("match ants . builtin:random --seed 1 --turns 5 --out m.replay");
        desk.read("m.replay")
    };
    let windows =
        format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n").replace("files/", "files\\"));
    let expected = play(clean.into());
    assert_eq!(play(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()), expected);
    assert_eq!(play(windows.into()), expected);
}
