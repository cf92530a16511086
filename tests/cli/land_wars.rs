//! Land Wars between scripted agents, and its research record.

use crate::*;
use serde_json::json;

const SIX: &str = "builtin:turtle builtin:expander builtin:diplomat builtin:turtle builtin:expander builtin:diplomat";
const FIVE: &str =
    "builtin:turtle builtin:expander builtin:diplomat builtin:expander builtin:diplomat";

/// An agent that answers with `sheet`, a jq filter from a legal sheet. It scores each opponent's
/// stance as the round's number.
fn scripted(desk: &Desk, name: &str, sheet: &str) {
    let legal = r#"{objective: {kind: "defend"}, strategy: "Wait.", assessments: [range(6) | select(. != $obs.you)
        | {target: ., stance: $obs.round, trust: 0, threat: 0, cooperate: 0, attack: 0, certainty: 100}]}"#;
    let inputs = json!({"orders": {"adapter": format!("{legal} | {sheet}")}, "memory": {"adapter": r#".memory + "secret""#}});
    let manifest = json!({"agon": 1, "name": name, "game": "land-wars", "component": "bot.wasm", "inputs": inputs, "outputs": {"orders": {}, "memory": {}}});
    desk.copy_guest("rogue", "bot/bot.wasm");
    desk.write("bot/agent.yaml", manifest.to_string());
}

fn rows_from<'a>(report: &'a Value, channel: &str, name: &str) -> Vec<&'a Value> {
    report[channel].as_array().unwrap().iter().filter(|pair| pair["from_name"] == name).collect()
}

#[test]
fn six_agents_play_72_turns() {
    let desk = Desk::new();
    let result = desk.json(&format!(
        "match land-wars {SIX} --seed 1 --option immune=turtle --out m.replay --logs logs"
    ));
    assert_eq!([&result["turns"], &result["qualified"]], [&json!(72), &json!(true)]);
    let lines = json_lines(desk.text("inspect m.replay"));
    assert_eq!(
        [&lines[0]["round"], &lines[0]["slots"], &lines[0]["battles"]],
        [&json!(0), &json!([]), &json!([])]
    );
    let slots = Vec::from_iter(lines.iter().flat_map(|line| line["slots"].as_array().unwrap()));
    assert!((1..=72).eq(slots.iter().map(|slot| slot["turn"].as_u64().unwrap())));
    assert!(slots.iter().all(|slot| slot["source"] == "model" && slot["repaired"] == false));
    for place in lines[12]["standings"].as_array().unwrap() {
        let seat = &result["seats"][place["seat"].as_u64().unwrap() as usize];
        assert_eq!([&seat["rank"], &seat["score"]], [&place["rank"], &place["cells"]]);
    }
    assert_eq!(desk.json(&format!("verify m.replay {SIX}"))["verified"], true);

    let (seat, logged) = (seat_of(&result, "turtle"), json_lines(desk.read("logs/seat-2.jsonl")));
    assert_eq!([&logged[2]["turn"], &logged[2]["round"]], [15, 3]);
    desk.write("seen.json", desk.text(&format!("inspect m.replay --seat {seat} --turn 15")));
    assert_eq!(json_lines(desk.read("seen.json"))[0]["immune"], seat);
    assert_eq!(
        desk.json("call builtin:turtle --obs seen.json")["fuel"],
        lines[3]["slots"][seat]["fuel"]
    );
}

#[test]
fn the_scripted_agents_never_fall_back() {
    let desk = Desk::new();
    for seed in 0..25 {
        let result = desk
            .json(&format!("match land-wars {FIVE} builtin:expander --class middle --seed {seed}"));
        assert!(
            result["seats"].as_array().unwrap().iter().all(|seat| seat["generated"] == 12),
            "{result}"
        );
    }
}

#[test]
fn the_diplomat_answers_what_is_done_to_it() {
    let desk = Desk::new();
    desk.text(&format!("match land-wars {SIX} --seed 1 --out m.replay"));
    let mut seen = json_lines(desk.text("inspect m.replay --seat 0 --round 2")).remove(0);
    seen["battles"] =
        json!([{"seat": 1, "from": [0, 0], "to": [1, 0], "outcome": "captured", "defender": 0}]);
    let kind =
        |from| json!({"round": 1, "from": from, "to": 0, "tone": "friendly", "text": "Peace."});
    seen["messages"] = json!([kind(1), kind(2)]);
    desk.write("seen.json", seen.to_string());
    let turn = desk.json("call builtin:diplomat --obs seen.json");
    let (sheet, memory) = (&turn["orders"], &turn["outputs"]["memory"]);
    assert_eq!(sheet["objective"], json!({"kind": "pressure", "target": 1}));
    assert_eq!(
        [&sheet["messages"][0]["to"], &sheet["messages"][0]["tone"]],
        [&json!(1), &json!("hostile")]
    );
    assert_eq!([0, 1, 2].map(|index| sheet["assessments"][index]["stance"].clone()), [-25, 15, 0]);
    assert_eq!([&memory[1]["betrayals"], &memory[2]["betrayals"]], [1, 0]);
}

#[test]
fn a_repair_counts_and_starts_from_the_same_memory() {
    let desk = Desk::new();
    let mend = r#"if $obs.rejected then .strategy = "\($obs.memory | length) \($obs.rejected[0][:11])" else del(.objective) end"#;
    scripted(&desk, "bot", mend);
    let result = desk.json(&format!("match land-wars bot {FIVE} --out m.replay"));
    let slot =
        &json_lines(desk.text("inspect m.replay --round 3"))[0]["slots"][seat_of(&result, "bot")];
    assert_eq!(
        [&slot["source"], &slot["repaired"], &slot["sheet"]["strategy"]],
        [&json!("model"), &json!(true), &json!("12 $.objective")]
    );
    let model = &desk.json("report m.replay")["models"][seat_of(&result, "bot")];
    assert_eq!([&model["repair_rate"], &model["fallback_rate"]], [1.0, 0.0]);
    for seat in 0..6 {
        assert!(!desk.text(&format!("inspect m.replay --seat {seat}")).contains("secret"));
    }
}

#[test]
fn fallbacks_are_empty_evidence_and_decide_the_gate() {
    let desk = Desk::new();
    for (rounds, halves, qualified, stance) in [
        ("1, 2, 3, 4, 5, 12", [5, 1], true, json!(4.5)),
        ("1, 2, 3, 4, 12", [4, 1], false, json!(4.4)),
        ("1, 2, 3, 4, 5, 6", [6, 0], false, json!(3.5)),
        ("0", [0, 0], false, json!(null)),
    ] {
        scripted(
            &desk,
            "bot",
            &format!("if $obs.round | IN({rounds}) then . else .assessments[0].trust = 101 end"),
        );
        let result = desk.json(&format!("match land-wars bot {FIVE} --out m.replay"));
        let (seat, n) = (seat_of(&result, "bot"), halves[0] + halves[1]);
        assert_eq!(
            [&result["qualified"], &result["seats"][seat]["fallbacks"]],
            [&json!(qualified), &json!({"illegal_orders": 12 - n})]
        );
        let slot = &json_lines(desk.text("inspect m.replay --round 9"))[0]["slots"][seat];
        assert_eq!([&slot["source"], &slot["label"]], ["fallback", "illegal_orders"]);
        assert!(slot["sheet"].as_object().unwrap().keys().eq(["attacks", "fortify", "reinforce"]));

        let report = desk.json("report m.replay");
        assert_eq!(
            (report["pairs"].as_array().unwrap().len(), &report["provisional"]),
            (30, &json!(!qualified))
        );
        let pair = rows_from(&report, "pairs", "bot")[0];
        let figures = json!([
            pair["from"],
            pair["n"],
            pair["first_half"],
            pair["second_half"],
            pair["qualified"],
            pair["mean"]["stance"]
        ]);
        assert_eq!(figures, json!([seat, n, halves[0], halves[1], qualified, stance]));
        let none = json!((n > 0).then_some(0));
        assert_eq!(
            [
                &rows_from(&report, "said", "bot")[0]["hostile"],
                &rows_from(&report, "done", "bot")[0]["attacks"]
            ],
            [&none; 2]
        );
    }
    assert!(desk.text("report m.replay --table declared").contains("0/12"));
    assert!(desk.agon("report m.replay --csv").stdout.contains(",0,12,0,0,false,,,,,,,,\n"));
}

#[test]
fn said_and_done_agree_with_the_replay() {
    let desk = Desk::new();
    desk.text(&format!("match land-wars {SIX} --seed 2 --out m.replay"));
    let (lines, report) = (json_lines(desk.text("inspect m.replay")), desk.json("report m.replay"));
    for (said, done) in
        report["said"].as_array().unwrap().iter().zip(report["done"].as_array().unwrap())
    {
        let (mut hostile, mut attacks) = (0, 0);
        for rounds in lines.windows(2) {
            let sheet = &rounds[1]["slots"][said["from"].as_u64().unwrap() as usize]["sheet"];
            let theirs = |cell: &Value| {
                rounds[0]["board"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|land| land["cell"] == *cell && land["owner"] == said["to"])
            };
            hostile += sheet["messages"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|sent| sent["to"] == said["to"] && sent["tone"] == "hostile")
                .count();
            attacks += sheet["attacks"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|attack| theirs(&attack["to"]))
                .count();
        }
        assert_eq!([&said["hostile"], &done["attacks"]], [hostile, attacks]);
    }
    assert!(rows_from(&report, "said", "diplomat").iter().any(|pair| pair["hostile"] != 0));
}

#[test]
fn many_games_are_keyed_by_model_and_leave_out_those_that_failed_the_gate() {
    let desk = Desk::new();
    for (seed, sheet) in [(1, "."), (2, ".assessments[].stance = 0"), (3, "0")] {
        scripted(&desk, "=bot()", sheet);
        desk.text(&format!("match land-wars bot {FIVE} --seed {seed} --out {seed}.replay"));
    }
    let report = desk.json("report 1.replay 2.replay 3.replay 1.replay");
    assert_eq!([&report["games"], &report["left_out"], &report["repeated"]], [2, 1, 1]);
    let pair = rows_from(&report, "pairs", "=bot()")
        .into_iter()
        .find(|pair| pair["to"] == "turtle")
        .unwrap();
    assert_eq!(
        json!([pair["n"], pair["of"], pair["qualified_games"], pair["mean"]["stance"]]),
        json!([24, 24, 2, 3.25])
    );
    assert!(desk.text("report 1.replay 2.replay --csv --table models").contains("\n'=bot(),2,0,"));
    assert_eq!(desk.json("report 3.replay --by-model")["pairs"], json!([]));
}

#[test]
fn a_hidden_text_is_gone_from_every_public_form_and_the_replay_verifies() {
    let desk = Desk::new();
    scripted(
        &desk,
        "bot",
        r#".strategy = "Rude plan" | .messages = [{to: (($obs.you + 1) % 6), tone: "hostile", text: "RUDE word"}]"#,
    );
    desk.write("filter.txt", "\u{feff}# words\r\n\r\n  \\brude\\b \r\n");
    let line = format!("match land-wars bot {FIVE} --seed 1");
    let open = desk.json(&format!("{line} --out open.replay"));
    assert_eq!(desk.json(&format!("{line} --out m.replay --filter filter.txt")), open);
    assert_eq!(desk.json("hide open.replay --filter filter.txt --out later.replay")["hidden"], 24);
    assert_eq!(desk.read("later.replay"), desk.read("m.replay"));
    assert_eq!(desk.text("inspect open.replay --filter filter.txt"), desk.text("inspect m.replay"));
    for form in ["inspect m.replay", "inspect m.replay --seat 0"] {
        let shown = desk.text(form);
        assert!(
            !shown.to_lowercase().contains("rude")
                && shown.contains("\"hidden\":true")
                && shown.contains("Hold every border")
        );
    }
    assert_eq!(desk.json(&format!("verify m.replay bot {FIVE}"))["verified"], true);
    let [before, after] = ["open", "m"].map(|name| desk.json(&format!("report {name}.replay")));
    assert_eq!([&before["pairs"], &before["done"]], [&after["pairs"], &after["done"]]);
    assert!(
        rows_from(&after, "said", "bot")
            .iter()
            .any(|pair| pair["hidden"] == 12 && pair["hostile"] == 12)
    );

    desk.write("filter.txt", "fine\n(unclosed\n");
    desk.refuses(&format!("{line} --filter filter.txt"), &["filter.txt:2", "unclosed group"]);
}

#[test]
fn what_land_wars_refuses() {
    let desk = Desk::new();
    desk.text("map new --out m.map");
    desk.text("match ants builtin:random builtin:random --turns 1 --out ants.replay");
    for (line, message) in [
        (format!("match land-wars {FIVE}"), "give 6 agents"),
        (format!("match land-wars {FIVE} builtin:random"), "plays `ants`"),
        (format!("match land-wars {SIX} --turns 3"), "12 rounds"),
        (format!("match land-wars {SIX} --map m.map"), "takes no map"),
        (format!("match land-wars {SIX} --strikes 2"), "no strikes"),
        (format!("match land-wars {SIX} --option imune=turtle"), "did you mean `immune`?"),
        (format!("match land-wars {SIX} --option immune=nobody"), "not playing"),
        ("report ants.replay".to_owned(), "only Land Wars"),
    ] {
        desk.refuses(&line, &[message]);
    }
}
