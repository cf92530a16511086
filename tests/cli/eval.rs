//! `agon eval`.

use crate::*;

#[test]
fn it_stops_with_the_same_answer_on_any_number_of_threads_and_keeps_the_worst_losses() {
    let desk = Desk::new();
    let line = "eval ants builtin:random builtin:forager --seed 1 --turns 250 --keep 2";
    let result = desk.json(&format!("{line} --threads 1"));
    assert_eq!(result, desk.json(&format!("{line} --threads 3")));
    let number = |value: &Value| value.as_f64().unwrap();
    assert_eq!(result["verdict"], "b");
    assert!(number(&result["games"]) < 100.0 && number(&result["score"]) < 0.3);
    let [low, high] = [0, 1].map(|end| number(&result["interval"][end]));
    assert!((low..high).contains(&number(&result["elo"])) && high < 0.0);

    assert_eq!(result["replays"].as_array().unwrap().len(), 2);
    for kept in result["replays"].as_array().unwrap() {
        let played = desk.json(&format!("verify {}", kept["file"].as_str().unwrap()));
        let seat = &played["seats"][kept["seat"].as_u64().unwrap() as usize];
        assert!(seat["name"] == "random" && seat["rank"] == 2);
    }
}

#[test]
fn paired_seeds_and_swapped_seats_leave_an_agent_exactly_level_with_itself() {
    let desk = Desk::new();
    let result = desk.json("eval ants builtin:random builtin:random --seed 2 --turns 60");
    assert_eq!(
        [&result["verdict"], &result["score"], &result["close"]],
        [&Value::from("undecided"), &0.5.into(), &true.into()]
    );
    assert!(
        result["wins"] == result["losses"]
            && result["wins"] != 0
            && result["games"].as_u64() < Some(300)
    );
    assert_eq!(
        desk.json("eval ants builtin:random builtin:random --turns 2 --games 301 --no-stop")["games"],
        302
    );
}

#[test]
fn fallbacks_are_counted() {
    let desk = Desk::new();
    check::echo(&desk, &[("orders", "[]")], "");
    let result = desk.json("eval ants bot builtin:random --games 4 --turns 5 --seed 1");
    let [bot, random] = [0, 1].map(|side| &result["agents"][side]);
    assert_eq!([&bot["fallback_rate"], &random["fallback_rate"]], [1.0, 0.0]);
    assert_eq!([&bot["fallbacks"]["illegal_orders"], &bot["forfeits"]], [20, 4]);
}

#[test]
fn against_a_field_the_seats_rotate() {
    let desk = Desk::new();
    let result =
        desk.json("eval land-wars builtin:turtle builtin:expander --seed 1 --games 12 --keep 6");
    assert_eq!(result["field"].as_array().unwrap().len(), 5);
    let seats = result["replays"].as_array().unwrap().iter().map(|kept| kept["seat"].as_u64());
    assert!(std::collections::BTreeSet::from_iter(seats).len() >= 5, "{result}");

    desk.text("map new --players 3 --out three.map");
    let line = "eval ants builtin:random builtin:random --games 2 --turns 5 --map three.map";
    desk.refuses(line, &["three.map", "for 3 players, not 2"]);
    assert_eq!(desk.json(&format!("{line} --field builtin:scent builtin:scent"))["games"], 2);
}

#[test]
fn a_round_robin_ranks_them_all() {
    let result = Desk::new()
        .json("eval land-wars builtin:turtle builtin:expander builtin:turtle --seed 1 --games 30");
    let standings = result["standings"].as_array().unwrap();
    assert!(standings[0]["name"] == "expander" && standings[0]["elo"].as_f64() > Some(100.0));
    let verdicts = result["duels"].as_array().unwrap().iter().map(|duel| &duel["verdict"]);
    assert!(verdicts.eq(&["b", "undecided", "a"]), "{result}");
}

#[test]
fn many_threads_do_not_run_out_of_descriptors() {
    let (desk, line) = (
        Desk::new(),
        "eval ants builtin:random builtin:scent --games 32 --no-stop --turns 200 --keep 0",
    );
    desk.text(line);
    let agon = desk.command("");
    let script = format!("ulimit -Sn 16 && exec \"$0\" {line} --threads 16");
    let mut capped = Command::new("sh");
    capped.args(["-c", &script]).arg(agon.get_program()).env("AGON_TRACE", "info");
    let run =
        capped.envs(agon.get_envs().map(|(key, value)| (key, value.unwrap()))).output().unwrap();
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && !said.contains("compile"), "{said}");
}
