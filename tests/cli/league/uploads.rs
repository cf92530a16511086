//! From signing up to playing.

use super::*;
use serde_json::json;
use std::io::Read;

#[test]
fn a_contestant_joins_uploads_and_plays_on_until_a_new_version_passes() {
    let desk = Desk::league("", &["random"]);
    let (server, code) = (desk.serve(""), desk.text("league invite L"));
    let join =
        |name: &str| format!("signup {name} --invitation {} --server {}", code.trim(), server.url);
    desk.refuses(&join("OWNER-0"), &["taken"]);
    let token = desk.text(&join("red")).trim().to_owned();
    desk.refuses(&join("blue"), &["unknown, used or expired"]);

    check::echo(&desk, &[("orders", r#".mine | map("-") | debug"#)], "");
    let (code, first) = desk.submit(&server, &token, "bot");
    assert!(code == 0 && first["state"] == "active" && first["number"] == 1);
    let local = desk.json("check bot --match-fuel 4000000000000 --match-cpu-ms 900000");
    assert!(
        ["hash", "worst_case_fuel", "memory", "turns_stood"]
            .iter()
            .all(|key| first["report"][key] == local[key])
    );
    eventually(|| server.matches() > 0);
    let seat = column(&server.get("matches/1", "")["seats"], "owner")
        .iter()
        .position(|owner| *owner == "red")
        .unwrap();
    assert!(
        server
            .get(&format!("matches/1/seats/{seat}/log"), &token)
            .as_str()
            .unwrap()
            .contains("DEBUG")
    );

    check::echo(&desk, &[("orders", "[]")], "");
    let (code, broken) = desk.submit(&server, &token, "bot");
    assert!(code == 1 && broken["report"]["problems"][0]["code"] == "illegal_orders");
    assert_eq!(server.get("versions/2", &token)["state"], "active");
    desk.bot("scent", "oops: 1");
    assert_eq!(desk.submit(&server, &token, "bot").0, 1);
    desk.bot("random", "");
    assert_eq!(desk.submit(&server, &token, "bot").1["number"], 2);
    eventually(|| {
        column(&server.get("matches?limit=1", "")["items"][0]["seats"], "version")
            .contains(&&json!(4))
    });
    assert_eq!(server.send("DELETE versions/4", &token, "").0, 200);
    assert_eq!(
        column(&server.get("versions", &token)["items"], "state"),
        ["withdrawn", "rejected", "superseded"]
    );
    assert_eq!(column(&server.get("standings", "")["standings"], "name"), ["random"]);

    desk.text("league revoke L --owner red");
    assert_eq!(server.send("GET me", &token, "").0, 401);
    assert_eq!(server.stop(), Some(0));
    desk.passes_audit();
    let (log, database) = (desk.read("server.log"), desk.read("L/store/league.db"));
    assert!(
        json_lines(&log)
            .iter()
            .any(|line| line["route"] == "/api/v1/versions" && line["status"] == 202)
    );
    assert!(
        [log, database].iter().all(|kept| !String::from_utf8_lossy(kept).contains(&token[5..]))
    );
    let attempts: i64 = desk
        .database()
        .query_one("SELECT coalesce(sum(attempts), 0) FROM queue", [], |row| row.get(0))
        .unwrap();
    assert_eq!(attempts, 0);
}

#[test]
fn quotas_and_what_a_league_does_not_take() {
    let desk = Desk::league(
        "signup: open\nquotas: {entries: 1, uploads_per_day: 5, owners: 2, storage: 900 KiB}",
        &[],
    );
    let server = desk.serve("");
    let sign_up = |name: &str| server.send("POST owners", "", json!({"name": name}).to_string());
    assert_eq!(sign_up("a\nb").0, 400);
    let [red, blue] =
        ["red", "blue"].map(|name| sign_up(name).1["token"].as_str().unwrap().to_owned());
    assert_eq!(sign_up("green").0, 429);
    desk.write("junk.zip", "junk");
    let code = |agent| desk.submit(&server, &red, agent).1["report"]["problems"][0]["code"].clone();
    assert_eq!(
        ["builtin:random", "builtin:scent", "builtin:turtle", "junk.zip"].map(code),
        [json!(null), json!("quota"), json!("game"), json!("bundle")]
    );
    assert!(
        desk.submit(&server, &red, "builtin:random --class heavy")
            .1
            .as_str()
            .unwrap()
            .contains("no such class")
    );
    assert_eq!(desk.submit(&server, &red, "builtin:random").0, 0);
    assert!(
        desk.submit(&server, &red, "builtin:random")
            .1
            .as_str()
            .unwrap()
            .contains("5 `uploads_per_day`")
    );
    assert!(
        server.send("POST versions", &blue, vec![0; 1 << 20]).1["error"]
            .as_str()
            .unwrap()
            .contains("`storage`")
    );
    desk.refuses("submit builtin:random --server http://127.0.0.1:1", &["AGON_TOKEN"]);
    desk.refuses("signup me --server http://league.invalid", &["unencrypted"]);
}

#[test]
fn lists_page_and_events_resume() {
    let desk = Desk::league("", &["random", "random", "random"]);
    desk.text("league run L --matches 12");
    let server = desk.serve("--jobs 0");
    let (mut ids, mut query) = (Vec::new(), String::new());
    while let page = server.get(&format!("matches?limit=5{query}"), "")
        && let () = ids.extend(column(&page["items"], "id").iter().map(|id| id.as_i64().unwrap()))
        && !page["next"].is_null()
    {
        query = format!("&before={}", page["next"]);
    }
    assert!(ids.into_iter().eq((1..=12).rev()));
    let standings = server.get("standings", "");
    assert_eq!(standings, desk.json("league standings L"));
    let own = server.get(&format!("matches?entry={}", standings["standings"][0]["entry"]), "");
    assert_eq!(standings["standings"][0]["games"], own["items"].as_array().unwrap().len());
    assert!(server.get("/metrics", "").as_str().unwrap().contains("agon_matches_total 12\n"));

    let events = server
        .http
        .get(format!("{}/api/v1/events", server.url))
        .header("last-event-id", "10")
        .call();
    let mut lines = BufReader::new(events.unwrap().into_body().into_reader());
    let mut next = || {
        (&mut lines)
            .lines()
            .map(Result::unwrap)
            .find(|line| line.starts_with("id:") || line == "event: league")
            .unwrap()
    };
    assert_eq!([next(), next(), next()], ["event: league", "id: 11", "id: 12"]);
    desk.text("league withdraw L 1");
    assert_eq!(next(), "event: league");
    assert_eq!(server.stop(), Some(0));
    lines.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn logs_are_capped_and_expire() {
    let desk = Desk::league("", &["random"]);
    check::echo(&desk, &[("orders", r#"("x" * 60000 | debug) as $_ | .mine | map("-")"#)], "");
    desk.text("league add L bot --owner loud");
    desk.text("league run L --matches 2");
    let sizes = || {
        desk.database()
            .query_one("SELECT count(*), max(length(lines)) FROM logs", [], |row| {
                <(i64, i64)>::try_from(row)
            })
            .unwrap()
    };
    assert!(matches!(sizes(), (2, 120_000..140_000)));
    desk.database()
        .execute("UPDATE logs SET played = played - 15 * 86400000 WHERE match = 1", [])
        .unwrap();
    desk.text("league run L --matches 2");
    assert_eq!(sizes().0, 1);
    assert!(desk.json("league status L")["disk"]["total"].as_u64() > Some(500_000));
}
