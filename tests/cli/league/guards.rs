//! Requests that are too large, slow, malformed or frequent.

use super::*;
use std::io::{Read, Write};
use std::net::TcpStream;

impl Server {
    fn begin(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }
}

#[track_caller]
fn hears(mut stream: TcpStream, status: u16, limit: &str) {
    let mut answer = String::new();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(
        answer.starts_with(&format!("HTTP/1.1 {status} ")) && answer.contains(limit),
        "{answer}"
    );
}

#[test]
fn each_is_refused_by_name_while_others_are_served() {
    let desk = Desk::league("", &[]);
    let (token, server) = (desk.token("red"), desk.serve(""));
    let upload = |rest: &str| {
        server.begin(&format!("POST /api/v1/versions?class=feather HTTP/1.1\r\nauthorization: Bearer {token}\r\n{rest}"))
    };
    let (slow_head, slow_body) =
        (server.begin("GET /health HTTP/1.1\r\nx: "), upload("content-length: 1000\r\n\r\nPK"));

    hears(upload("content-length: 99999999999\r\n\r\n"), 413, "1.5 MiB");
    hears(
        upload(&format!("transfer-encoding: chunked\r\n\r\nfffffff\r\n{}", "x".repeat(1600 << 10))),
        413,
        "1.5 MiB",
    );
    hears(upload("transfer-encoding: chunked\r\n\r\nnonsense\r\n"), 400, "broken");
    hears(
        upload(&format!("connection: close\r\nx: {}\r\n\r\n", "x".repeat(20_000))),
        431,
        "16 KiB",
    );
    hears(server.begin("nonsense\r\n\r\n"), 400, "");
    for (line, body, status, message) in [
        ("POST owners", "{", 400, "not the JSON"),
        ("POST owners", &"[".repeat(10_000), 400, "not the JSON"),
        ("POST owners", &" ".repeat(20_000), 413, "16.0 KiB"),
        ("GET matches?limit=201", "", 400, "200"),
        ("GET matches?limt=2", "", 400, "limt"),
        ("GET matches/one", "", 400, "one"),
        ("GET matches/7", "", 404, "match 7"),
        ("GET matches/1/seats/18446744073709551615/log", "", 404, "seat"),
        ("GET standings?class=opne", "", 400, "no such class"),
        ("GET nothing", "", 404, "Not Found"),
        ("PUT standings", "", 405, "Method"),
    ] {
        let (got, answer) = server.send(line, &token, body);
        assert!(
            got == status
                && answer["error"].as_str().unwrap().contains(message)
                && answer["help"].is_string(),
            "{line}: {answer}"
        );
    }
    hears(slow_head, 408, "5 s");
    hears(slow_body, 408, "16.0 KiB a second");
    assert_eq!(server.get("versions", &token)["items"], serde_json::json!([]));

    let held = Vec::from_iter((0..200).map(|_| server.begin("")));
    hears(server.begin("GET /health HTTP/1.1\r\n\r\n"), 429, "200 connections");
    drop(held);
}

#[test]
fn the_site_rebuilds_only_what_is_short_enough() {
    let desk =
        Desk::league("quotas: {matches_per_day: 1, requests_per_second: 9999}", &["random"; 2]);
    desk.text("league run L --matches 1");
    let (server, database) = (desk.serve(""), desk.database());
    let answers = |route: &str, status: u16, part: &str| {
        let (got, body) = server.send(&format!("GET /site/matches/1/{route}"), "", "");
        assert!(got == status && body.to_string().contains(part), "{route}: {got} {body}");
    };
    answers("lines?from=20&seat=1", 200, "");
    answers("lines?from=21", 400, "no turn 21");
    answers("lines?seat=2", 400, "no seat 2");
    answers("lines?from=-1", 400, "from");
    for (rounds, status, part) in [(10_001, 422, "up to 10000 turns"), (10_000, 200, "scenery")] {
        database.execute("UPDATE matches SET rounds = ?", [rounds]).unwrap();
        answers("heading", status, part);
    }
    let hash = database.query_one("SELECT replay FROM matches WHERE id = 1", [], |row| row.get(0));
    let file = desk.stored(&Value::String(hash.unwrap()));
    desk.write(&file, vec![0; (8 << 20) + 1]);
    answers("lines", 422, "8 MiB");
}

#[test]
fn a_flood_costs_only_its_sender() {
    let desk = Desk::league("quotas: {requests_per_second: 1}", &[]);
    let (token, server) = (desk.token("red"), desk.serve(""));
    let refused = (0..500)
        .map(|_| server.send("GET standings", "", ""))
        .find(|answer| answer.0 != 200)
        .unwrap();
    assert!(
        refused.0 == 429 && refused.1["error"].as_str().unwrap().contains("`requests_per_second`")
    );
    server.get("standings", &token);
    drop(server);

    let server = desk.serve("--behind-proxy");
    let from = |address: &str| {
        let request =
            server.http.get(format!("{}/health", server.url)).header("x-forwarded-for", address);
        request.call().unwrap().status().as_u16()
    };
    assert!((0..500).any(|forged| from(&format!("198.51.100.{}, 192.0.2.1", forged % 250)) == 429));
    assert_eq!(from("192.0.2.2"), 200);
}

#[test]
fn the_ladder_plays_on_while_an_upload_takes_the_compiler_to_its_cap() {
    let desk = Desk::league("", &["random", "random"]);
    desk.configure("quotas: {compile_cpu_s: 1, requests_per_second: 9999}");
    desk.bot("runner-engine", "");
    // A section of its own, so that no other test's compilation is found in the cache.
    desk.write("bot/bot.wasm", [&desk.read("bot/bot.wasm")[..], b"\0\x04\x03cap"].concat());
    desk.write("bot.agon", agon_kit::bundle(&desk.path("bot"), "").unwrap().unwrap());
    let (token, server) = (desk.token("red"), desk.serve("--jobs 1"));
    assert_eq!(server.send("POST versions", &token, desk.read("bot.agon")).0, 202);
    let (before, mut during) = (server.matches(), 0);
    eventually(|| {
        let (matches, is_testing) =
            (server.matches(), server.get("versions/3", &token)["state"] == "testing");
        during = if is_testing { matches } else { during };
        !is_testing
    });
    assert!(during > before + 2, "{before} and {during}");
    assert_eq!(server.get("versions/3", &token)["report"]["problems"][0]["code"], "compile");
}
