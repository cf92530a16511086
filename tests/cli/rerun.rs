//! From a replay to one turn, laid open.

use crate::*;

fn column<'a>(report: &'a Value, key: &str) -> Vec<&'a Value> {
    report["turns"].as_array().unwrap().iter().map(|turn| &turn[key]).collect()
}

#[test]
fn the_agent_that_played_repeats_and_any_turn_can_be_called_alone() {
    let desk = Desk::new();
    let ants = "ants builtin:scent builtin:forager --turns 40";
    let land_wars = format!("land-wars{}", " builtin:diplomat".repeat(6));
    for (line, seat, agent) in
        [(ants, 0, "scent"), (ants, 1, "forager"), (&land_wars, 4, "diplomat")]
    {
        desk.text(&format!("match {line} --seed 5 --out m.replay"));
        let rerun = format!("rerun m.replay --seat {seat} builtin:{agent}");
        let report = desk.json(&rerun);
        assert!(report["same_agent"] == true && report["departure"].is_null());
        assert_eq!(column(&report, "fuel"), column(&report, "recorded_fuel"));

        let shown = desk.text(&format!("{rerun} --round 11 --obs-out turn.json"));
        let call = desk.json(shown.lines().last().unwrap().strip_prefix("  agon ").unwrap());
        assert_eq!(call["fuel"], report["turns"][10]["fuel"]);
        let stages =
            call["fuel_by_stage"].as_object().unwrap().values().map(|fuel| fuel.as_u64().unwrap());
        assert_eq!(call["fuel"], stages.sum::<u64>());
        assert!(String::from_utf8(desk.read("turn.json")).unwrap().contains("\"memory\":"));
    }
    desk.refuses("rerun m.replay --seat 6 builtin:turtle", &["no seat 6", "5 (diplomat)"]);
    desk.refuses("rerun m.replay --seat 0 builtin:turtle --round 13", &["has 12 rounds"]);
    desk.refuses("rerun m.replay --seat 0 builtin:random", &["plays `ants`"]);
}

#[test]
fn a_changed_agent_departs_where_it_was_changed_and_the_game_follows_the_record() {
    let desk = Desk::new();
    let agent = |orders: &str| {
        let counter = ("memory", "(.memory // 0) + 1 | debug");
        check::echo(&desk, &[("orders", orders), counter], "  memory: {}\n")
    };
    agent(r#"if .memory == 9 then [] else .mine | map("-") end"#);
    desk.text("match ants bot builtin:forager --seed 1 --turns 20 --out m.replay");
    agent(r#"(if .memory == 6 then "N" else "-" end) as $to | .mine | map($to)"#);
    let report = desk.json("rerun m.replay --seat 0 bot");
    assert!(report["same_agent"] == false && report["departure"]["turn"] == 7);
    assert!(report["turns"][6]["log"].as_str().unwrap().contains('7'));
    assert_eq!(report["turns"][9]["recorded_label"], "illegal_orders");
    assert!(report["turns"][9]["label"].is_null() && report["turns"][19]["called"] == false);
    assert!(desk.text("rerun m.replay --seat 0 bot").contains("first in turn 7"));
}

#[test]
fn call_draws_planes_and_names_the_functions_of_a_trap() {
    let desk = Desk::new();
    desk.write("seen.json", r#"{"size": [16, 16], "mine": [[1, 1]]}"#);
    desk.bot("rogue", "inputs:\n  b: {tensor: 'i8[2, 2, 3]', adapter: '[[[0, 4, 8], [-8, 0, 1]], zeros([2, 3])]'}\n");
    let drawn = desk.text("call bot --obs seen.json --draw b");
    assert!(drawn.starts_with("b[0]: █ is 8\n·▄█\n-·▁\nb[1]: all 0\n"), "{drawn}");
    desk.refuses("call bot --obs seen.json --draw c", &["no such tensor"]);

    let module = r#"(module (memory (export "memory") 1) (func $pick_move unreachable)
        (func $think call $pick_move) (func $main (export "_start") call $think))"#;
    desk.bot("rogue", "");
    desk.write("bot/bot.wasm", wat::parse_str(module).unwrap());
    let call = desk.json("call bot --obs seen.json");
    assert_eq!(call["backtrace"], serde_json::json!(["pick_move", "think", "main"]));
    assert!(call["fuel_by_stage"]["agent"].is_null());
    assert!(desk.text("call bot --obs seen.json").contains("0: pick_move\n     1: think"));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Desk::new().text(&format!("completions {shell}")).contains("obs-out"));
    }
}
