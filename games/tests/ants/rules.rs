//! Orders, scripts, and endings that random play seldom reaches.

use crate::text_map;
use agon_games::ants::Ants;
use agon_games::ants::script::Script;
use agon_games::{Game, Observation, Seed, rank_by};
use serde_json::{Value, json};

fn judge(orders: &str) -> Result<(), String> {
    let view = Observation { ids: vec![0, 1], ..Observation::default() };
    Ants.check_alone(&view, orders).unwrap().map_err(|rejection| rejection.0.concat())
}

#[test]
fn orders_are_one_letter_for_each_ant() {
    for legal in [r#"["N","-"]"#, r#"["s","w"]"#, " [ \"E\" ,\n\"\\u004e\" ] "] {
        assert_eq!(judge(legal), Ok(()));
    }
    for (illegal, reason) in [
        (r#"["N"]"#, "1 orders for 2 ants"),
        (r#"["N","N","N"]"#, "3 orders for 2 ants"),
        (r#"["N","X"]"#, r#"orders[1] is "X""#),
        (r#"["north",null]"#, r#"orders[0] is "north""#),
        (r#"["N",3]"#, "orders[1] is 3"),
        (r#"["N"]"N"]"#, "must be an array"),
        (r#""NN""#, "must be an array"),
    ] {
        assert!(judge(illegal).unwrap_err().contains(reason), "{illegal}");
    }
}

fn script(symbols: &[(usize, usize, char)], players: usize, turns: Value) -> Result<Value, String> {
    let script =
        json!({"map": text_map(16, 32, players, symbols), "max_turns": 400, "turns": turns});
    let finish = serde_json::from_value::<Script>(script).unwrap().play(|_| ());
    finish.map(|finish| json!(finish)).map_err(|error| error.to_string())
}

const APART: [(usize, usize, char); 2] = [(2, 2, '0'), (2, 18, '1')];

fn idle_after(first: Value, turns: usize) -> Value {
    std::iter::once(first).chain(vec![json!({}); turns]).collect()
}

#[test]
fn each_ending_is_reached() {
    let ends = |symbols: &[_], players, turns, end: &str, scores: &[i64], turn: u32| {
        assert_eq!(
            script(symbols, players, turns),
            Ok(json!({"end": end, "scores": scores, "turn": turn}))
        );
    };
    ends(&[(2, 2, '0'), (2, 4, '1')], 2, json!([{}]), "extermination", &[1, 1], 1);
    ends(&[(2, 2, '0'), (2, 4, '1'), (9, 20, '2')], 3, json!([{}]), "lone_survivor", &[0, 0, 5], 1);
    ends(&APART, 2, idle_after(json!({}), 500), "turn_limit", &[1, 1], 400);
    let heap = Vec::from_iter((0..12).map(|col| [10, col]));
    ends(&APART, 2, idle_after(json!({"new_food": heap}), 500), "idle_food", &[1, 1], 150);
    let crowd: Vec<_> = (3..9).map(|row| (row, 2, '0')).chain([(2, 18, '1')]).collect();
    ends(&crowd, 2, idle_after(json!({}), 500), "domination", &[6, 6], 150);
    let raid = (0..6).map(|step| json!({"moves": [[2, 2 + step, "E"], [2, 8 + step, "E"]]}));
    ends(&[(2, 2, '0'), (2, 8, '1')], 2, raid.collect(), "rank_stabilized", &[3, 0], 6);
}

#[test]
fn a_script_that_stops_early_has_no_ending() {
    assert_eq!(
        script(&APART, 2, json!([{}])),
        Ok(json!({"end": null, "scores": [1, 1], "turn": 1}))
    );
}

#[test]
fn a_script_with_an_impossible_step_names_it() {
    let fails = |turn: Value, reason: &str| {
        assert!(script(&APART, 2, json!([{}, turn])).unwrap_err().contains(reason))
    };
    fails(json!({"moves": [[3, 3, "N"]]}), "turns[1].moves[0]: no ant stands on [3, 3]");
    fails(
        json!({"moves": [[2, 2, "N"], [2, 2, "S"]]}),
        "turns[1].moves[1]: the ant on [2, 2] already has a move",
    );
    fails(json!({"moves": [[2, 2, "up"]]}), "is no direction");
    fails(json!({"new_food": [[2, 2]]}), "turns[1].new_food[0]: food cannot go on [2, 2]");
    fails(json!({"new_food": [[99, 0]]}), "food cannot go on [99, 0]");
}

#[test]
fn ties_share_a_rank() {
    assert_eq!(rank_by(&[3, 5, 3, 1]), [2, 1, 2, 4]);
}

#[test]
fn a_seed_reads_back_as_it_prints() {
    for seed in [Seed::from(0), Seed::from(u64::MAX), Seed::from(7).derive("long", &[])] {
        assert_eq!(seed.to_string().parse(), Ok(seed));
    }
    assert!("-1".parse::<Seed>().is_err());
}
