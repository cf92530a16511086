//! The host lets the league down: it is killed, its disk fills, or its files go missing.

use super::*;
use agon_games::Seed;
use std::collections::BTreeMap;

const ROOMY: &str = "quotas: {requests_per_second: 99999, uploads_per_day: 99999}";

#[test]
fn nothing_that_was_acknowledged_is_lost_in_a_hundred_kills() {
    let desk = Desk::league(ROOMY, &["random", "scent", "random"]);
    desk.text("pack builtin:scent --out a.agon");
    let (token, bundle, mut dice) =
        (desk.token("boss --organizer"), desk.read("a.agon"), Seed::from(1).dice());
    let (mut uploads, mut matches) = (Vec::new(), BTreeMap::new());
    for _ in 0..100 {
        let (server, life) = (desk.serve(""), Duration::from_micros(dice.below(150_000) as u64));
        let kill = format!("sleep {}; kill -9 {}", life.as_secs_f64(), server.child.id());
        let mut killer = Command::new("sh").args(["-c", &kill]).spawn().unwrap();
        let read = |line: &str, body: &[u8]| {
            let (status, answer) = server.try_send(line, &token, body).ok()?;
            Some((status, serde_json::from_slice::<Value>(&answer).ok()?))
        };
        read("POST retry", b"");
        while let Some(((status, version), (_, page))) =
            read("POST versions", &bundle).zip(read("GET matches?limit=3", b""))
        {
            uploads.extend((status == 202).then(|| version["id"].clone()));
            for listed in page["items"].as_array().unwrap() {
                assert_eq!(
                    matches.entry(listed["id"].as_i64().unwrap()).or_insert_with(|| listed.clone()),
                    listed
                );
            }
        }
        killer.wait().unwrap();
    }
    let server = desk.serve("--jobs 0");
    assert!(
        uploads.len() >= 5 && matches.len() >= 20,
        "{} uploads, {} matches",
        uploads.len(),
        matches.len()
    );
    for id in uploads {
        assert!(
            server.try_send(&format!("GET versions/{id}/bundle"), &token, b"").unwrap()
                == (200, bundle.clone())
        );
    }
    matches
        .iter()
        .for_each(|(id, listed)| assert_eq!(&server.get(&format!("matches/{id}"), ""), listed));
    let sql = "SELECT count(DISTINCT digest) FROM matches";
    assert_eq!(
        desk.passes_audit()["matches"],
        desk.database().query_one(sql, [], |row| row.get::<_, i64>(0)).unwrap()
    );
}

/// The server gets a small file system of its own, which we reach through /proc.
#[test]
fn a_full_disk_loses_nothing_and_play_resumes_once_there_is_room() {
    let desk = Desk::league(ROOMY, &["random", "scent"]);
    desk.text("pack builtin:forager --out a.agon");
    let token = desk.token("red");
    std::fs::create_dir(desk.path("small")).unwrap();
    let on_a_small_disk = |script: &str| {
        let (mut shell, agon) = (Command::new("unshare"), desk.command("serve"));
        shell
            .args([
                "-rm",
                "sh",
                "-c",
                &format!("mount -t tmpfs -o size=64m none small && {script}"),
            ])
            .arg(agon.get_program());
        shell
            .current_dir(desk.0.path())
            .envs(agon.get_envs().filter_map(|(key, value)| Some((key, value?))));
        shell
    };
    if !on_a_small_disk("true").output().is_ok_and(|output| output.status.success()) {
        return println!("SKIPPED: the full disk test, since `unshare` cannot mount a tmpfs here");
    }
    let server = Server::start(
        &desk,
        on_a_small_disk(r#"cp -a L small && exec "$0" serve small/L --listen 127.0.0.1:0 --json"#),
    );
    let small = PathBuf::from(format!("/proc/{}/cwd/small", server.child.id()));
    for _ in 0..3 {
        let played = server.matches();
        eventually(|| server.matches() > played + 2);
        let failures =
            || String::from_utf8_lossy(&desk.read("server.log")).matches("trying again").count();
        let (earlier, mut filler) =
            (failures(), std::fs::File::create(small.join("filler")).unwrap());
        eventually(|| {
            std::io::copy(&mut std::io::repeat(0), &mut filler).is_err() && failures() > earlier
        });
        assert_eq!(server.send("POST versions", &token, desk.read("a.agon")).0, 503);
        filler.set_len(0).unwrap();
    }
    assert_eq!(desk.submit(&server, &token, "a.agon").1["id"], 3);
    let mut check = Command::new("nsenter");
    check.args([
        "-t",
        &server.child.id().to_string(),
        "-U",
        "-m",
        "-w",
        "--preserve-credentials",
        "sh",
        "-c",
    ]);
    check.args([
        r#""$0" league audit small/L && "$0" league status small/L"#,
        env!("CARGO_BIN_EXE_agon"),
    ]);
    let said = String::from_utf8(check.output().unwrap().stdout).unwrap();
    assert!(said.starts_with("passed") && said.contains(" 0 parked"), "{said}");
    assert!(!server.get("matches?limit=200", "").to_string().contains(r#""fallbacks":{""#));
}

#[test]
fn a_match_that_fails_three_times_is_parked_and_costs_no_seat_anything() {
    let desk = Desk::league("", &["random"]);
    let bundle = desk.stored(&desk.json("league add L builtin:scent --owner unlucky")["bundle"]);
    let whole = desk.read(&bundle);
    desk.write(&bundle, "damaged");
    desk.refuses("league run L --matches 9", &["parked", "league retry"]);
    let status = desk.json("league status L");
    assert!(
        status["matches"] == 0
            && status["parked"][0]["failure"].as_str().unwrap().contains("damaged"),
        "{status}"
    );
    let attempts: i64 = desk
        .database()
        .query_one("SELECT sum(attempts != 3) FROM queue", [], |row| row.get(0))
        .unwrap();
    assert_eq!(attempts, 0);

    desk.write(&bundle, whole);
    assert_eq!(desk.json("league retry L")["queued"], status["parked"].as_array().unwrap().len());
    desk.text("league run L --matches 20");
    assert!(desk.passes_audit()["matches"] == 20 && desk.json("league status L")["queued"] == 0);
}

#[test]
fn a_match_that_is_under_way_at_three_kills_is_parked() {
    let desk = Desk::league("turns: 100000\nseats: [2]", &[]);
    // It slows down once it is past admission's short match.
    let orders =
        r#"reduce range(if .memory > 50 then 2000000 else 0 end) as $_ (.; .) | .mine | map("-")"#;
    check::echo(&desk, &[("orders", orders), ("memory", ".memory + 1")], "  memory: {}\n");
    ["red", "blue"]
        .iter()
        .for_each(|owner| _ = desk.text(&format!("league add L bot --owner {owner}")));
    let first = |column: &str| {
        desk.database()
            .query_one(&format!("SELECT {column} FROM queue WHERE id = 1"), [], |row| {
                row.get::<_, i64>(0)
            })
            .ok()
    };
    for attempt in 1..=3 {
        let _server = desk.serve("--jobs 1");
        eventually(|| first("attempts") == Some(attempt));
    }
    let server = desk.serve("--jobs 1");
    eventually(|| first("parked") == Some(1));
    assert!(server.get("/metrics", "").as_str().unwrap().contains("agon_matches_parked 1"));
}

#[test]
fn a_second_runner_is_refused_and_other_commands_cooperate() {
    let desk = Desk::league("final_games: 2", &["random"]);
    let server = desk.serve("");
    for line in ["serve L --listen 127.0.0.1:0", "league run L --matches 1"] {
        desk.refuses(line, &["another process is playing this league"]);
    }
    desk.text("league add L builtin:scent --owner late");
    eventually(|| server.matches() > 0);
    desk.passes_audit();
    assert!(desk.text("league close L").contains("is playing it"));
    eventually(|| server.get("league", "")["phase"] == "closed");
    desk.passes_audit();
}
