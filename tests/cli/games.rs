//! Organizers' own games. `tests/starters` builds one; these are prebuilt.

use crate::*;
use serde_json::json;

impl Desk {
    /// The folder `name` holds a game, and in `bot` an agent whose orders are this jq's.
    pub fn game(&self, name: &str, guest: &str, orders: &str) {
        self.copy_guest(guest, &format!("{name}/game.wasm"));
        let game = self.json(&format!("game show {name}"))["name"].take();
        self.copy_guest("rogue", &format!("{name}/bot/bot.wasm"));
        let manifest = json!({"agon": 1, "name": "bot", "game": game, "component": "bot.wasm", "inputs": {"orders": {"adapter": orders}}});
        self.write(&format!("{name}/bot/agent.yaml"), manifest.to_string());
    }

    fn cycles() -> Desk {
        let desk = Desk::new();
        desk.game("g", "light-cycles", CYCLIST);
        desk
    }
}

/// The first move that does not crash at once.
pub const CYCLIST: &str = r#". as $o | {N: [-1, 0], E: [0, 1], S: [1, 0], W: [0, -1]} | to_entries
  | map(select([.value[0] + $o.you[0], .value[1] + $o.you[1]] as $at
    | ($at | min >= 0 and max < $o.size[0]) and ($o.walls | all(. != $at)))) | .[0].key // "N""#;

#[test]
fn ants_as_a_component_gives_the_same_states_and_observations() {
    let desk = Desk::new();
    desk.copy_guest("ants-game", "ants.wasm");
    // It fails on some turns, and in the end forfeits.
    desk.bot(
        "rogue",
        "inputs: {orders: {adapter: 'if .mine[0][0] % 3 == 0 then 0 else [.mine[] | \"S\"] end'}}",
    );
    desk.text("map new --players 3 --rows 30 --cols 36 --seed 2 --out m.map");
    for seats in [
        "builtin:raider builtin:forager --turns 250",
        "bot builtin:raider builtin:random --map m.map --turns 120",
    ] {
        let [own, theirs] = ["ants", "ants.wasm"].map(|game| {
            let mut result = desk.json(&format!("match {game} {seats} --seed 5 --out m.replay"));
            let mut states = desk.json("inspect m.replay");
            // A replay spells the orders as the game chooses, and its digest with them.
            result["digest"].take();
            for call in states
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .flat_map(|state| state["calls"].as_array_mut().unwrap())
            {
                call["orders"] = json!(
                    call["orders"].as_str().map(|text| text.replace(['[', '"', ',', ']'], ""))
                );
            }
            let count = result["seats"].as_array().unwrap().len();
            (
                result,
                states,
                Vec::from_iter(
                    (0..count).map(|seat| desk.text(&format!("inspect m.replay --seat {seat}"))),
                ),
            )
        });
        assert!(own.1.as_array().unwrap().len() > 30 && own == theirs, "{}\n{}", own.0, theirs.0);
        assert_eq!(own.0["seats"][0]["forfeited"], seats.starts_with("bot"));
    }
    desk.refuses("verify m.replay --game ants", &["a match of ants (", "not of ants (built in)"]);
}

#[test]
fn every_game_passes_the_same_check() {
    let desk = Desk::cycles();
    desk.copy_guest("ants-game", "ants.wasm");
    desk.copy_guest("rogue-game", "nim.wasm");
    for game in [
        "ants --turns 60 --matches 8",
        "ants.wasm --turns 30 --matches 2",
        "land-wars --matches 60",
        "g",
        "g --option size=9",
        "nim.wasm",
    ] {
        let report = desk.json(&format!("game check {game}"));
        assert!(report["passed"] == true && report["nonsense"].as_u64() > Some(100), "{report}");
        assert!(
            report["bias"].as_array().unwrap().iter().all(|bias| bias["biased"] == false),
            "{report}"
        );
    }
    let first_wins = desk.json("game check nim.wasm --option fault=bias --matches 1000");
    assert!(
        first_wins["bias"][0]["biased"] == true
            && first_wins["bias"][0]["seats"][0]["score"].as_f64() > Some(0.5),
        "{first_wins}"
    );
}

#[test]
fn the_check_names_each_broken_promise() {
    let desk = Desk::new();
    desk.copy_guest("rogue-game", "game.wasm");
    for (fault, code, words) in [
        ("trap", "failure", "in `advance`, on turn 3 of seed 0: it panicked"),
        ("trap", "failure", "the pile fell over"),
        ("loop", "failure", "in `advance`, on turn 3 of seed 0: it burnt all"),
        ("hog", "failure", "more than its 256.0 MiB of RAM"),
        (
            "huge",
            "failure",
            "in `observe`, on turn 3 of seed 0: its answer is larger than 16.0 MiB",
        ),
        ("json", "failure", "in `observe`, on turn 3 of seed 0: the observation: it is not JSON"),
        ("array", "failure", "must be a JSON object"),
        ("memory", "failure", "the key `memory`, which is Agon's"),
        (
            "standings",
            "failure",
            "in `standings`, on turn 2 of seed 0: it gave 1 standings for 2 seats",
        ),
        ("ranks", "failure", "`ranks` is 0, but must be from 1 to 2"),
        (
            "endless",
            "failure",
            "in `outcome`, on turn 30 of seed 0: the match is not over after its 30 turns",
        ),
        ("state", "failure", "in `state`"),
        ("frame", "failure", "shape 0: a number is not finite"),
        ("fallback", "failure", "`validate` refuses 7: take 1, 2 or 3"),
        ("brittle", "failure", "who would take null?"),
        ("mute", "failure", "gave no reason"),
        ("schema", "schema", "missing properties 'pile'"),
        ("random", "legal_orders", "was refused: take 1, 2 or 3"),
        ("lax", "nonsense", "it took null for orders"),
        ("impure", "repeat", "the same seed and orders gave another state"),
    ] {
        let run = desk.agon(&format!("game check --option fault={fault} --matches 2"));
        let is_named =
            |line: &str| line.starts_with(&format!("error[{code}]")) && line.contains(words);
        assert!(
            run.code == 1 && run.stdout.lines().any(is_named),
            "{fault}: {}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn an_authors_commands_all_take_it() {
    let desk = Desk::cycles();
    let result = desk.json("match g g/bot g/bot g/bot --seed 3 --option size=12 --out m.replay");
    assert!(result["game"] == "light-cycles" && result["turns"].as_u64() > Some(5), "{result}");
    assert_eq!(desk.json("verify m.replay g/bot g/bot g/bot")["digest"], result["digest"]);
    assert_eq!(
        desk.json("rerun m.replay --seat 1 g/bot --turn 4 --obs-out seen.json")["departure"],
        Value::Null
    );
    assert_eq!(desk.json("call g/bot --obs seen.json")["label"], Value::Null);
    assert_eq!(desk.json("check g/bot --class feather")["admitted"], true);
    assert_eq!(desk.json("pack g/bot --out b.agon")["class"], "feather");
    desk.refuses("call b.agon --obs seen.json", &["no game \"light-cycles\"", "--game"]);
    assert_eq!(desk.json("check b.agon --game g/game.wasm")["admitted"], true);

    desk.game("h", "light-cycles", "\"up\"");
    assert_eq!(desk.json("call h/bot --obs seen.json")["label"], "illegal_orders");
    assert!(
        desk.agon("check h/bot").stdout.contains("error[illegal_orders] the opening for 2 seats")
    );
    assert_eq!(desk.json("eval g b.agon h/bot --seed 1")["verdict"], "a");

    desk.refuses("match g g/bot builtin:random", &["plays `ants`, not `light-cycles`"]);
    desk.refuses("match g g/bot", &["from 2 to 4"]);
    desk.refuses("match g g/bot g/bot --option size=3", &["`size` from 9 to 64"]);
    desk.refuses("check g/bot --option sise=9", &["did you mean `size`?"]);
    desk.refuses("report m.replay", &["m.replay", "Land Wars"]);
}

#[test]
fn a_replay_finds_its_game_by_the_hash() {
    let desk = Desk::cycles();
    desk.text("match g g/bot g/bot --out m.replay");
    desk.copy_guest("rogue-game", "g/game.wasm");
    desk.text("verify m.replay");
    desk.refuses(
        "verify m.replay --game g",
        &["a match of light-cycles (", "not of nim-of-rogues ("],
    );
    let elsewhere =
        |line| desk.command(line).env("AGON_CACHE", desk.path("new cache")).output().unwrap();
    let said = String::from_utf8(elsewhere("verify m.replay").stderr).unwrap();
    assert!(said.contains("this machine has not seen") && said.contains("--game"), "{said}");
    desk.copy_guest("light-cycles", "sent.wasm");
    assert!(elsewhere("verify m.replay --game sent.wasm").status.success());
}

#[test]
fn seats_take_turns_and_each_has_its_own_first() {
    let desk = Desk::new();
    desk.game(
        "g",
        "rogue-game",
        "($limits.turn_ms | debug | empty), if .rejected then 3 else 9 end",
    );
    let result = desk.json("match g g/bot g/bot --class heavy --out m.replay --logs logs");
    assert_eq!(
        [&result["turns"], &result["seats"][0]["generated"], &result["seats"][1]["generated"]],
        [7, 4, 3]
    );
    let calls = json_lines(desk.read("logs/seat-1.jsonl"));
    let allowance = |call: &Value| {
        (call["turn"].as_u64().unwrap(), call["log"].as_str().unwrap().contains("5000"))
    };
    assert_eq!(
        Vec::from_iter(calls.iter().step_by(2).map(allowance)),
        [(2, true), (4, false), (6, false)]
    );
    assert_eq!(
        desk.json("inspect m.replay --seat 1"),
        json!([{"pile": 18}, {"pile": 12}, {"pile": 6}])
    );
    desk.text("verify m.replay g/bot g/bot");
}

#[test]
fn a_games_failure_voids_the_match_and_a_seat_cannot_cause_one_by_size() {
    let desk = Desk::new();
    desk.game("g", "rogue-game", "1");
    desk.refuses(
        "match g g/bot g/bot --option fault=json --seed 8 --out m.replay",
        &["the game failed in `observe`, on turn 3 of seed 8"],
    );
    assert!(!desk.path("m.replay").exists());
    desk.game("h", "rogue-game", "\"x\" * 2000000");
    let result = desk.json("match g h/bot g/bot --option fault=brittle --turns 5");
    assert_eq!(result["seats"][0]["fallbacks"], json!({"illegal_orders": 3}));
}

#[test]
fn a_wrong_component_is_told_what_it_lacks() {
    let desk = Desk::new();
    let exporting = |interface: &str, function: &str| {
        wat::parse_str(format!(
            r#"(component (core module $m (func (export "f") (result i32) i32.const 0)) (core instance $i (instantiate $m))
                 (func $f (result u32) (canon lift (core func $i "f")))
                 (instance $rules (export "{function}" (func $f))) (export "{interface}" (instance $rules)))"#
        )).unwrap()
    };
    let nim = std::fs::read(project("guests/rogue-game.wasm")).unwrap();
    let mut misnamed = nim.clone();
    let name = nim.windows(8).position(|bytes| bytes == b"nim-of-r").unwrap();
    misnamed[name] = b'N';
    for (wasm, words) in [
        (
            exporting("agon:game/rules@2.0.0", "describe"),
            "its interface is version 2.0.0, and a game must export `agon:game/rules@1.0.0`",
        ),
        (exporting("other:world/thing", "describe"), "it exports [\"other:world/thing\"]"),
        (exporting("agon:game/rules@1.0.0", "start"), "it has no function `describe`"),
        (exporting("agon:game/rules@1.0.0", "describe"), "its `describe` has the wrong type"),
        (std::fs::read(project("guests/forager.wasm")).unwrap(), "it is an agent"),
        (wat::parse_str("(module)").unwrap(), "a core module"),
        (b"game: ants".to_vec(), "not WebAssembly"),
        (nim[..nim.len() / 2].to_vec(), "cannot be used"),
        (misnamed, "in `describe`: `name` has \"Nim-of-rogues\""),
    ] {
        desk.write("game.wasm", wasm);
        desk.refuses("game check game.wasm", &["game.wasm: ", words]);
    }
    desk.write("empty/notes.txt", "");
    desk.refuses("game check empty", &["no game.wasm", "agon build"]);
}

/// Tables of data by a game's name, such as its built-in agents, are no asking.
#[test]
fn only_a_games_own_code_names_it() {
    fn naming(folder: &Path, found: &mut Vec<String>) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let code = std::fs::read_to_string(&path).unwrap_or_default();
            let code = code.split("#[test]").next().unwrap();
            if path.is_dir() {
                naming(&path, found);
            } else if ["ants::", "land_wars::", "== \"ants\"", "== \"land-wars\""]
                .iter()
                .any(|sign| code.replace("Grants::", "").replace("constants::", "").contains(sign))
            {
                found.push(path.strip_prefix(project("")).unwrap().display().to_string());
            }
        }
    }
    let mut found = Vec::new();
    for folder in ["runtime", "kit", "ratings", "league", "fleet", "server", "training", "viewer"] {
        naming(&project(folder).join("src"), &mut found);
    }
    found.retain(|file| !file.starts_with("league/src/series/"));
    found.sort();
    let series = ["league/src/config.rs", "server/src/site/live.rs"];
    assert_eq!(
        found,
        [
            series[0],
            series[1],
            "viewer/src/ants.rs",
            "viewer/src/film.rs",
            "viewer/src/land_wars.rs"
        ]
    );
}
