//! `call`, `map` and `schema`.

use crate::*;
use serde_json::json;

#[test]
fn call_lays_a_turn_open() {
    let desk = Desk::new();
    desk.bot(
        "rogue",
        "inputs:\n  memory: {tensor: 'i16[1, 2]', adapter: '.memory + 1'}\n\
         outputs:\n  memory: {tensor: 'i16[1, 2]'}\n  found: {}\norders: '[\"N\"]'\n",
    );
    desk.write(
        "seen.json",
        "{\n \"size\": [16, 16], \"mine\": [[1, 1]],\n \"memory\": [[1, 300]]\n}",
    );
    let turn = desk.json("call bot --obs seen.json --npy tensors --repeat 3");
    assert_eq!(turn["inputs"], json!({"memory": [[2, 301]]}));
    assert_eq!(
        [&turn["orders"], &turn["label"], &turn["timings"]["runs"]],
        [&json!(["N"]), &json!(null), &json!(3)]
    );
    let npy = desk.read("tensors/memory.npy");
    assert!(
        npy.starts_with(b"\x93NUMPY")
            && npy.ends_with(&[b'\n', 2, 0, 45, 1])
            && (npy.len() - 4).is_multiple_of(64)
    );
    assert!(desk.text("call bot --obs seen.json").contains("memory: i16[1, 2], from 2 to 301"));

    desk.write("seen.json", r#"{"size": [16, 16], "mine": [[1, 1], [2, 2]], "memory": [[0, 0]]}"#);
    assert_eq!(desk.json("call bot --obs seen.json")["label"], "illegal_orders");
}

#[test]
fn a_new_map_is_playable_in_either_format() {
    let desk = Desk::new();
    let drawn = ["m.map", "m.json"].map(|file| {
        desk.text(&format!("map new --players 3 --terrain cave --seed 4 --out {file}"));
        assert_eq!(desk.json(&format!("map check {file}"))["playable"], true);
        desk.text(&format!(
            "match ants builtin:random builtin:random builtin:random --turns 3 --map {file}"
        ));
        desk.refuses(
            &format!("match ants builtin:random builtin:random --map {file}"),
            &["for 3 players, not 2"],
        );
        desk.json(&format!("map show {file}"))["grid"].clone()
    });
    assert_eq!(drawn[0], drawn[1]);
}

#[test]
fn an_unfair_map_fails_its_check_and_is_not_played() {
    let desk = Desk::new();
    desk.write("m.map", desk.text("map new --seed 4").replacen("..", ".%", 1));
    let run = desk.agon("map check m.map");
    assert!(run.code == 1 && run.stdout.contains("refused: m.map"), "{}", run.stdout);
    desk.refuses("match ants builtin:random builtin:random --map m.map", &["m.map", "help:"]);
}

#[test]
fn the_committed_schemas_are_current() {
    for name in ["agent", "classes", "league", "llms", "land-wars-observation", "land-wars-sheet"] {
        let committed =
            std::fs::read_to_string(project(&format!("manifests/{name}.schema.json"))).unwrap();
        assert!(Desk::new().text(&format!("schema {name}")) == committed, "run: make schemas");
    }
}
