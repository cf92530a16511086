//! A season from its first match to its final, and the record that it leaves.

use super::*;

#[test]
fn the_stronger_climbs_and_the_final_agrees() {
    let desk = Desk::league("turns: 200\nseats: [2]\nfinal_games: 12", &["random", "forager"]);
    desk.text("league add L builtin:random --owner other --class feather");
    let ladder = desk.json("league run L --matches 30");
    assert!(ladder["matches"] == 30 && ladder["standings"][0]["name"] == "forager", "{ladder}");
    assert_eq!(desk.json("league run L --matches 7"), ladder);
    assert_eq!(column(&desk.json("league standings L --class feather")["standings"], "games"), [0]);

    let estimate = desk.json("league close L --estimate");
    assert!(
        estimate["matches"] == 18 && estimate["cpu_seconds"].as_f64() > Some(0.0),
        "{estimate}"
    );
    let result = desk.json("league close L");
    assert!(
        result["phase"] == "closed"
            && result["matches"] == 48
            && result["standings"][0]["name"] == "forager"
    );
    assert_eq!(column(&result["standings"], "games"), [12, 12, 12]);
    desk.refuses("league add L builtin:raider --owner late", &["frozen"]);
    assert_eq!(desk.passes_audit()["matches"], 48);
    assert_eq!(desk.text("league export L").lines().count(), 1 + 2 * 48);
    desk.database()
        .execute("UPDATE entries SET final_elo = final_elo + 1 WHERE id = 1", [])
        .unwrap();
    assert_eq!(desk.agon("league audit L").code, 1);
}

#[test]
fn a_ladder_match_repeats_byte_for_byte_and_each_seat_keeps_its_class() {
    let desk = Desk::league("", &["random", "scent"]);
    desk.text("league run L --matches 1");
    desk.text("league add L builtin:random --owner owner-0 --class feather");
    desk.text("league run L --matches 2");
    let server = desk.serve("--jobs 0");
    for id in [1, 2] {
        desk.write(
            "m.replay",
            server.try_send(&format!("GET matches/{id}/replay"), "", b"").unwrap().1,
        );
        let names = column(&server.get(&format!("matches/{id}"), "")["seats"], "name")
            .into_iter()
            .cloned()
            .collect::<Vec<_>>();
        let agents =
            Vec::from_iter(names.iter().map(|name| format!("builtin:{}", name.as_str().unwrap())))
                .join(" ");
        let seed =
            desk.json(&format!("verify m.replay {agents}"))["seed"].as_str().unwrap().to_owned();
        let caps = "--match-fuel 4000000000000 --match-cpu-ms 900000";
        desk.text(&format!(
            "match ants {agents} --seed {seed} --turns 20 {caps} --out again.replay"
        ));
        assert_eq!(desk.read("again.replay") == desk.read("m.replay"), id == 1);
        let seat = names.iter().position(|name| name == "random").unwrap();
        let rerun = desk.json(&format!("rerun m.replay --seat {seat} builtin:random"));
        assert_eq!(rerun["turns"][0]["allowance"], [14_000_000_000_u64, 1_000_000_000][id - 1]);
    }
}

#[test]
fn only_maps_that_the_field_can_fill_are_played() {
    let desk = Desk::league("", &["random", "random", "random"]);
    desk.text("league add L builtin:scent --owner owner-0");
    for players in [2, 3, 4] {
        desk.text(&format!("map new --players {players} --out L/maps/p{players}.map"));
    }
    desk.configure("maps: [maps]");
    desk.text("league run L --matches 40");
    let listed = desk.serve("--jobs 0").get("matches", "");
    let maps = std::collections::BTreeSet::from_iter(
        column(&listed["items"], "map").iter().map(|map| map.as_str()),
    );
    assert!(maps.into_iter().eq([Some("p2"), Some("p3")]));
    desk.passes_audit();
    desk.configure("maps: [maps/p4.map]");
    desk.refuses("league run L --matches 41", &["4 different owners"]);
}

#[test]
fn a_season_refuses_other_terms_but_can_still_be_read() {
    let desk = Desk::league("", &["random", "random"]);
    desk.configure("turns: 5");
    desk.text("league run L --matches 2");
    for (settings, message) in [
        ("turns: 6", "`turns` = 5, not 6"),
        ("turns: 5\nlimits: {fuel: 9}", "classes.feather.first_turn_fuel"),
    ] {
        desk.configure(settings);
        desk.refuses("league run L --matches 3", &[message, "put that back"]);
        desk.refuses("league add L builtin:scent --owner new", &[message]);
        desk.passes_audit();
    }
    desk.configure("turns: 5");
    desk.database()
        .execute("UPDATE season SET pin = replace(pin, 'costs-', 'costs-9')", [])
        .unwrap();
    desk.refuses("serve L --listen 127.0.0.1:0", &["`metering`", "the Agon that began it"]);
    assert!(desk.agon("league audit L").stdout.contains("other rules or metering"));
}

#[test]
fn the_dates_open_and_close_it() {
    let desk = Desk::league("opens: 2999-01-01", &["random", "random"]);
    let (token, server) = (desk.token("early"), desk.serve(""));
    assert!(
        desk.submit(&server, &token, "builtin:scent").1.as_str().unwrap().contains("opens at 2999")
    );
    assert!(server.get("league", "")["phase"] == "upcoming" && server.matches() == 0);
    drop(server);
    desk.configure("closes: 2020-01-01\nfinal_games: 4");
    let server = desk.serve("");
    assert_eq!(desk.submit(&server, &token, "builtin:scent").0, 2);
    eventually(|| server.get("league", "")["phase"] == "closed");
    assert_eq!(column(&server.get("matches", "")["items"], "stage"), ["final"; 4]);
}

#[test]
fn the_audit_finds_each_kind_of_tampering() {
    let desk = Desk::league("", &["random", "scent", "forager"]);
    desk.text("league run L --matches 6");
    desk.text("league backup L --out B");
    for (sql, fault) in [
        (
            "UPDATE seats SET standing = json_set(standing, '$.score', 99) WHERE match = 2",
            "match 2: its ranks",
        ),
        ("UPDATE seats SET mean = mean + 1 WHERE match = 3", "match 3: the rating"),
        (
            "UPDATE entries SET record = json_set(record, '$.overall.skill.mean', 50) WHERE id = 1",
            "entry 1: its rating",
        ),
        (
            "UPDATE matches SET replay = (SELECT replay FROM matches WHERE id = 1) WHERE id = 4",
            "of another match",
        ),
        ("UPDATE versions SET hash = 'x'", "other agents"),
        ("DELETE FROM seats WHERE match = 6; DELETE FROM matches WHERE id = 6", "5 are on record"),
        ("UPDATE versions SET bundle = 'abc' WHERE id = 1", "a bundle"),
    ] {
        std::fs::remove_dir_all(desk.path("L")).unwrap();
        desk.text("league restore B L");
        desk.database().execute_batch(sql).unwrap();
        let run = desk.agon("league audit L");
        assert!(run.code == 1 && run.stdout.contains(fault), "{sql}: {}", run.stdout);
    }
}

#[test]
fn a_backup_made_in_play_restores_whole_and_a_damaged_one_is_refused() {
    let desk = Desk::league("", &["random", "random"]);
    desk.text("map new --out L/maps/a.map");
    desk.configure("maps: [maps]");
    let (token, server) = (desk.token("owner-0"), desk.serve(""));
    eventually(|| server.matches() > 3);
    let kept = desk.json("league backup L --out B")["matches"].clone();
    let replay = desk.stored(&server.get("matches/1", "")["replay"]).replacen('L', "B", 1);
    desk.refuses("league restore B L", &["never written over"]);
    drop(server);
    std::fs::remove_dir_all(desk.path("L")).unwrap();
    desk.text("league restore B L");
    assert_eq!(desk.passes_audit()["matches"], kept);
    let server = desk.serve("");
    assert_eq!(server.get("me", &token)["name"], "owner-0");
    eventually(|| Some(server.matches()) > kept.as_u64());

    desk.write(&replay, "damaged");
    let run = desk.agon("league restore B again");
    assert!(run.code != 0 && run.stderr.contains("damaged") && !desk.path("again").exists());
}

#[test]
fn mistakes_in_league_yaml() {
    let desk = Desk::league("", &["random"]);
    desk.refuses("league init L --game ants", &["already"]);
    desk.refuses("league standings M", &["no league here", "league init"]);
    desk.write("L/bad.map", "rows 16\ncols 16\nplayers 2\nm ..?.............\n");
    for (settings, message) in [
        ("pseudonym: true", "did you mean `pseudonyms`?"),
        ("classes: [opne]", "did you mean `open`?"),
        ("classes: [middle]", "class `open`, which league.yaml does not list"),
        ("time_zone: Mars/Base", "no time zone"),
        ("closes: 1 May", "2030-05-01"),
        ("opens: 2030-05-02\ncloses: 2030-05-01", "closes before it opens"),
        ("seats: [1]", "from 2 to 10"),
        ("turns: 0", "cannot last 0 turns"),
        ("maps: [../a.map]", "leaves the league's folder"),
        ("maps: [gone.map]", "no such file"),
        ("maps: [bad.map]", "line 4"),
        ("final_games: 0", "league.yaml:"),
    ] {
        desk.configure(settings);
        desk.refuses("league run L --matches 1", &[message, "help:"]);
    }
}

#[test]
fn a_match_has_caps_on_fuel_and_cpu() {
    let desk = Desk::new();
    let greedy = r#"($limits.fuel | debug) as $fuel | reduce range($fuel / 3000 | floor) as $_ (.; .) | .mine | map("-")"#;
    check::echo(&desk, &[("orders", greedy)], "");
    let line = "match ants bot builtin:random --seed 1 --turns 40 --fuel 100000000 --out m.replay";
    let free = desk.json(line)["seats"][0]["fuel"].as_u64().unwrap();
    let seat = &desk.json(&format!("{line} --match-fuel {}", free / 2))["seats"][0];
    assert!(seat["fuel"].as_u64() <= Some(free / 2) && seat["generated"] == 40, "{seat}");
    desk.text("verify m.replay bot builtin:random");

    let seat = &desk.json(&format!("{line} --match-cpu-ms 1"))["seats"][0];
    assert!(seat["fallbacks"]["timeout"] == 5 && seat["forfeited"] == true, "{seat}");
    desk.text("verify m.replay bot builtin:random");
}
