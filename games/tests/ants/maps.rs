use crate::{seeded, text_map};
use agon_games::ants::map::{Blueprint, Map, Terrain};
use agon_games::ants::{Bits, Cell};
use proptest::prelude::*;
use serde_json::{Value, json};

fn duel() -> String {
    text_map(
        16,
        20,
        2,
        &[(2, 2, '0'), (10, 12, 'B'), (3, 3, '%'), (11, 13, '%'), (5, 5, '*'), (6, 6, 'a')],
    )
}

fn json_duel(changes: Value) -> String {
    let mut map = json!({"rows": 16, "cols": 20, "players": 2, "water": [0, 320], "hills": [[2, 2], [10, 12]], "name": "ignored"});
    changes.as_object().unwrap().iter().for_each(|(key, value)| map[key] = value.clone());
    map.to_string()
}

#[track_caller]
fn refused(source: &str, reason: &str) {
    let error = Map::parse(source).and_then(|map| map.symmetry()).unwrap_err().to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_text_map_reads_the_same_however_it_was_typed() {
    let clean = Map::parse(&duel()).unwrap();
    assert_eq!((clean.hills.len(), clean.water.count(), &clean.food), (2, 2, &None));
    let typed = format!(
        "# mine\nauthor me\nSCORE 1 1\n{}",
        duel().replace("m ", "\n  M\t").replace("rows", "Rows")
    );
    assert_eq!(Map::parse(&typed.replace('\n', " \r\n")).unwrap(), clean);
}

#[test]
fn bad_text_maps_name_the_line_and_the_cause() {
    refused("", "no `rows` line");
    refused(
        &duel().replace("rows 16", "rows 300"),
        "line 1: `rows` is 300, but must be from 16 to 256",
    );
    refused(&duel().replace("cols 20", "cols wide"), "line 2: `cols` needs a whole number");
    refused(&duel().replace("rows 16", "rows 17"), "16 `m` lines, but `rows` is 17");
    refused(&format!("{}m {}", duel(), ".".repeat(20)), "line 20: this is one `m` line more");
    refused(&format!("{}cols 21", duel()), "line 20: `cols` is already set on line 2");
    refused(&format!("{}hive 1", duel()), "line 20: `hive` needs one number for each");
    refused(&duel().replace('*', "é"), "line 9: 'é' at [5, 5] is no map symbol");
    refused(&duel().replace('*', ""), "line 9: this row has 19 cells");
    refused(&duel().replace('*', "c"), "belongs to player 2");
    refused(&duel().replace('B', "."), "player 1 has no hill");
    refused(&duel().replace('*', "%"), "no translation, mirror or rotation");
    refused(&duel().replace('.', "0"), "more than 64 hills");
}

#[test]
fn bad_json_maps_name_the_key_and_the_cause() {
    assert_eq!(Map::parse(&json_duel(json!({}))).unwrap().shift, Some(Cell { row: 8, col: 10 }));
    refused("{\"rows\": 16}", "missing field `cols` at line 1");
    refused(&json_duel(json!({"water": [0, 319]})), "add up to 319");
    refused(&json_duel(json!({"water": [0, u64::MAX, 1, 321]})), "must cover all 320 cells");
    refused(&json_duel(json!({"water": [2, 320]})), "pairs of a value, 0 or 1");
    refused(&json_duel(json!({"water": [1, 1, 0, 319]})), "carries the water at [0, 0] onto land");
    refused(&json_duel(json!({"hills": [[2, 2], [16, 0]]})), "hills[1] is [16, 0]");
    refused(&json_duel(json!({"food": [[2, 2]]})), "food[0] is [2, 2]");
    refused(
        &json_duel(json!({"symmetry": {"dr": 8, "dc": 0}})),
        "does not carry each seat's hills",
    );
    refused(
        &json_duel(json!({"symmetry": {"dr": 0, "dc": 0}})),
        "does not carry each seat's hills",
    );
}

#[test]
fn each_kind_of_symmetry_is_found() {
    let kinds = |players, symbols: &[_]| {
        Map::parse(&text_map(20, 20, players, symbols)).unwrap().symmetry().unwrap().kinds()
    };
    assert_eq!(kinds(2, &[(1, 2, '0'), (11, 12, '1')]), ["translation"]);
    assert_eq!(kinds(2, &[(1, 2, '0'), (1, 17, '1'), (4, 3, '%'), (4, 16, '%')]), ["mirror"]);
    assert_eq!(kinds(2, &[(1, 2, '0'), (18, 17, '1'), (4, 3, '%'), (15, 16, '%')]), ["rotation"]);
    assert_eq!(kinds(2, &[(1, 7, '0'), (7, 1, '1'), (4, 3, '%'), (3, 4, '%')]), ["mirror"]);
    assert_eq!(kinds(4, &[(1, 3, '0'), (3, 18, '1'), (18, 16, '2'), (16, 1, '3')]), ["rotation"]);
}

#[test]
fn an_impossible_blueprint_says_what_to_change() {
    let blueprint = Blueprint { rows: Some(17), cols: Some(19), ..Blueprint::for_players(3) };
    assert!(blueprint.generate(1.into()).unwrap_err().to_string().contains("multiples of 3"));
}

fn reachable(map: &Map) -> usize {
    let (mut seen, mut todo) = (Bits::new(map.size), vec![map.hills[0].at]);
    while let Some(at) = todo.pop() {
        if !seen.contains(at) && !map.water.contains(at) {
            seen.insert(at);
            todo.extend(map.size.neighbours(at));
        }
    }
    seen.count()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn generated_maps_are_fair(players in 2..=10_usize, terrain in 0..3_usize, seed: u64) {
        let blueprint = Blueprint { terrain: Some(Terrain::ALL[terrain]), ..Blueprint::for_players(players) };
        let map = blueprint.generate(seed.into()).unwrap();
        prop_assert_eq!(&Map::parse(&map.to_source()).unwrap(), &map);
        prop_assert_eq!(map.symmetry().unwrap().kinds(), ["translation"]);
        prop_assert!(Map::parse(&map.to_text()).unwrap().symmetry().is_ok());
        let land = map.size.area() - map.water.count();
        prop_assert_eq!(reachable(&map), land);
        prop_assert!(land * 2 > map.size.area() && land < map.size.area());
        for hill in &map.hills {
            let near = |at: Cell, radius2| map.size.distance2(hill.at, at) <= radius2;
            prop_assert!(map.hills.iter().all(|other| other.owner == hill.owner || !near(other.at, 77)));
            prop_assert!(map.water.cells().into_iter().all(|at| !near(at, 10)));
        }
    }
}
