//! The Land Wars series, on a simulated clock and against a scripted endpoint.

use super::*;
use agon_games::Seed;
use agon_test_endpoint::{Endpoint, Request, Response};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use std::sync::{Arc, Mutex};

const NOTE: &str = "private-note-";
const MODELS: [&str; 9] = ["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "teak", "yew"];

#[derive(Default)]
struct Weather {
    down: Vec<String>,
    /// Its requests get no answer.
    stalled: Option<String>,
    answered: usize,
}

struct Lab {
    desk: Desk,
    weather: Arc<Mutex<Weather>>,
    url: String,
    server: Option<Server>,
}

/// A passive sheet, so that the seed's draw decides the ranks. Its note grows only if it came back.
fn answer(request: &Request) -> Response {
    let (mut sheet, notes) = (request.sheet(), request.number_after(NOTE).unwrap_or(0));
    let you = request.number_after("You are seat ").unwrap();
    sheet["memory"] = json!(format!("{NOTE}{} ", notes + 1));
    sheet["strategy"] = json!(format!("=I recall {notes} rounds"));
    sheet["messages"] =
        json!([{"to": (you + 1) % 6, "tone": "friendly", "text": format!("Greetings from {you}")}]);
    Response::says(&sheet.to_string())
}

impl Lab {
    fn new(models: usize, settings: &str) -> Lab {
        let (desk, weather) = (Desk::new(), Arc::new(Mutex::new(Weather::default())));
        let shared = weather.clone();
        let endpoint = Endpoint::start(move |request| {
            let (mut weather, model) =
                (shared.lock().unwrap(), request.model().trim_end_matches("-1").to_owned());
            if weather.stalled.as_ref() == Some(&model) {
                return Response::Hang;
            } else if weather.down.contains(&model) {
                return Response::status(404, "no such model");
            }
            weather.answered += 1;
            answer(request)
        });
        desk.text("league init L --game land-wars");
        desk.database().execute("UPDATE season SET secret = '1'", []).unwrap();
        let lab = Lab { desk, weather, url: endpoint.unwrap().url, server: None };
        lab.configure(models, settings);
        lab.set_clock("2030-02-24T20:00Z".parse().unwrap());
        lab
    }

    fn configure(&self, models: usize, settings: &str) {
        let model = |name| {
            format!(
                "  {name}: {{url: '{}', model: {name}-1, key_env: TEST_KEY, tokens_per_game: 90000}}\n",
                self.url
            )
        };
        let heading = "agon: 1\nname: lab\ngame: land-wars\nquotas: {requests_per_second: 99999}";
        self.desk.write(
            "L/league.yaml",
            format!(
                "{heading}\n{settings}\nmodels:\n{}",
                String::from_iter(MODELS[..models].iter().map(model))
            ),
        );
    }

    fn set_clock(&self, time: Timestamp) {
        self.desk.write("clock.new", time.to_string());
        std::fs::rename(self.desk.path("clock.new"), self.desk.path("clock")).unwrap();
    }

    /// After a kill -9 of any that is running.
    fn start(&mut self) {
        self.server = None;
        let mut serve = self.desk.command("serve L --listen 127.0.0.1:0 --json");
        serve.env("AGON_CLOCK", "clock");
        self.server = Some(Server::start(&self.desk, serve));
    }

    fn get(&self, path: &str) -> Value {
        self.server.as_ref().unwrap().get(path, "")
    }

    fn next_opening(&self) -> Timestamp {
        let mut opens = None;
        eventually(|| {
            opens = self.get("series")["next_opens"].as_str().map(|time| time.parse().unwrap());
            opens.is_some()
        });
        opens.unwrap()
    }

    fn wait_for(&self, game: i64, rounds: i64) {
        eventually(|| {
            let now = &self.get("series")["game"];
            now["game"] == game && now["rounds"] == rounds
        });
    }

    fn private_files(&self) -> Vec<String> {
        let files =
            self.desk.path("L/store/private/game").read_dir().into_iter().flatten().flatten();
        files
            .map(|file| {
                String::from_utf8_lossy(&std::fs::read(file.path()).unwrap_or_default())
                    .into_owned()
            })
            .collect()
    }
}

fn at(opening: Timestamp, round: i64) -> Timestamp {
    opening + SignedDuration::from_mins(30 * (round - 1))
}

/// Returns the history, and the hashes of the replays.
fn month(with_kills: bool) -> (Value, Vec<Value>) {
    let (mut lab, mut dice) = (
        Lab::new(9, "time_zone: America/New_York\nseries: {return_after: 6}"),
        Seed::from(1).dice(),
    );
    lab.start();
    for day in 1..=30 {
        let opening = lab.next_opening();
        assert_eq!(
            opening.in_tz("America/New_York").unwrap().time(),
            jiff::civil::time(6, 0, 0, 0)
        );
        eventually(|| lab.get("series")["roster"].as_array().unwrap().len() == 6);
        let first = lab.get("series")["roster"][0]["name"].as_str().unwrap().to_owned();
        for round in 1..=12 {
            // An endpoint is dead for two days and patchy on another, and the server is down twice.
            let is_down = matches!((day, round), (4 | 5, _) | (9, 3..=5));
            lab.weather.lock().unwrap().down = Vec::from_iter(is_down.then(|| first.clone()));
            if matches!((day, round), (12, 4 | 5) | (20, 1..=6)) {
                lab.server = None;
                continue;
            }
            let phase = if with_kills && !is_down && lab.server.is_some() {
                (day + round * 7) % 24
            } else {
                99
            };
            if phase == 0 {
                lab.start();
            }
            let before = lab.weather.lock().unwrap().answered;
            lab.weather.lock().unwrap().stalled = (phase == 1 && round > 1).then(|| first.clone());
            lab.set_clock(at(opening, round));
            if phase == 1 && round > 1 {
                let journaled = format!(r#""round":{round},"#);
                eventually(|| lab.private_files().concat().matches(&journaled).count() == 5);
                assert_eq!(
                    lab.get(&format!("series/games/{day}/rounds")).as_array().unwrap().len() as i64,
                    round
                );
                lab.server = None;
                lab.weather.lock().unwrap().stalled = None;
            } else if phase == 2 || phase < 12 && [1, 12].contains(&round) {
                // Anywhere from the probes and the opening to the commit and the succession.
                std::thread::sleep(Duration::from_micros(dice.below(60_000) as u64));
                lab.server = None;
            }
            if lab.server.is_none() {
                lab.start();
            }
            lab.wait_for(day, round);
            assert!(
                phase != 1
                    || [1, 12].contains(&round)
                    || lab.weather.lock().unwrap().answered == before + 6
            );
        }
        eventually(|| lab.private_files().is_empty());
    }
    lab.desk.passes_audit();
    let replays = column(&lab.get("matches")["items"], "replay").into_iter().cloned().collect();
    let missing = lab.get("series/games/12/rounds")[4]["slots"].clone();
    assert_eq!(column(&missing, "label"), ["missing"; 6]);
    (lab.desk.json("league series L"), replays)
}

#[test]
fn a_month_with_kills_has_the_history_of_the_month_without() {
    let killed = std::thread::spawn(|| month(true));
    let (history, replays) = month(false);
    assert_eq!(killed.join().unwrap(), (history.clone(), replays));

    let games = history.as_array().unwrap();
    let failed = games.iter().filter(|game| game["qualified"] == false).map(|game| &game["game"]);
    assert!(failed.eq(&[4, 5, 20]));
    assert!(
        games.iter().any(|game| game["paused"] == true)
            && games[10..].iter().any(|game| game["joined"].is_string())
    );
    let spared = games
        .iter()
        .find(|game| game["immune"] == game["ranking"][5] && game["eliminated"].is_string())
        .unwrap();
    assert_eq!(spared["eliminated"], spared["ranking"][4]);
    assert!(games[3]["eliminated"].is_null() && games[5]["immune"] == games[2]["ranking"][0]);
    for (index, game) in games.iter().enumerate().filter(|(_, game)| game["eliminated"].is_string())
    {
        assert!(
            games[index + 1..]
                .iter()
                .take(6)
                .all(|later| !later["roster"].as_array().unwrap().contains(&game["eliminated"]))
        );
    }
}

#[test]
fn nothing_private_is_published_and_a_text_can_be_hidden() {
    let mut lab = Lab::new(6, "");
    let token = lab.desk.token("boss --organizer");
    lab.start();
    let opening = lab.next_opening();
    assert_eq!(opening.to_string(), "2030-02-24T22:00:00Z");
    let mut public = String::new();
    for round in 1..=12 {
        lab.set_clock(at(opening, round));
        lab.wait_for(1, round);
        if round == 3 {
            assert!(lab.private_files().concat().contains(NOTE));
            lab.desk.text("league backup L --out midway");
            lab.desk.text("league hide L --game 1 --round 2 --seat 4 --message 0");
            lab.desk.refuses("league hide L --game 1 --round 4 --seat 0", &["no such text"]);
            public = [lab.get("series"), lab.get("series/games"), lab.get("series/games/1/rounds")]
                .map(|part| part.to_string())
                .concat();
            assert!(
                !public.contains("resource") && public.matches("Greetings from 4").count() == 2
            );
        }
    }
    let (server, game) = (lab.server.as_ref().unwrap(), &lab.get("series")["game"]);
    let seed = game["seed"].as_str().unwrap();
    assert!(
        !public.contains(seed)
            && public.contains(&format!("{:x}", <sha2::Sha256 as sha2::Digest>::digest(seed)))
    );
    assert_eq!(
        server.send("POST series/games/1/hidden", &token, r#"{"round": 12, "seat": 0}"#).0,
        204
    );
    let rounds = lab.get("series/games/1/rounds");
    assert_eq!(
        [
            &rounds[12]["slots"][0]["sheet"]["strategy"],
            &rounds[12]["slots"][1]["sheet"]["strategy"]
        ],
        ["[hidden]", "=I recall 11 rounds"]
    );
    lab.desk.passes_audit();

    lab.desk.write("m.replay", server.try_send("GET matches/1/replay", "", b"").unwrap().1);
    assert_eq!(Value::from(json_lines(lab.desk.text("inspect m.replay"))), rounds);
    lab.desk.text("league export L");
    lab.desk.text("league backup L --out B");
    let routes = [
        "series",
        "series/games",
        "series/games/1/rounds",
        "matches",
        "standings",
        "league",
        "entries/1",
        "/metrics",
    ];
    let mut texts = Vec::from_iter(routes.map(|route| lab.get(route).to_string()));
    let files = ["L-data", "L/store", "B/store"]
        .into_iter()
        .flat_map(|folder| lab.desk.path(folder).read_dir().unwrap().flatten());
    texts.extend(files.map(|file| file.path()).chain([lab.desk.path("server.log")]).map(|file| {
        String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned()
    }));
    assert!(
        texts.iter().all(|text| !text.contains(NOTE) && !text.contains(KEY))
            && lab.private_files().is_empty()
    );
    let messages = json_lines(lab.desk.read("L-data/messages.jsonl"));
    assert!(
        messages.len() == 72 && messages[10]["hidden"] == true && messages[10]["text"].is_null()
    );

    // A game that is restored goes on with its memories.
    lab.desk.text("league restore midway R");
    lab.desk.text("league run R --matches 1");
    lab.desk.text("league export R");
    let last = lab.desk.json("inspect R-data/replays/game-0001.replay --round 12");
    assert_eq!(last[0]["slots"][1]["sheet"]["strategy"], "=I recall 11 rounds");
}

#[test]
fn a_dead_endpoint_is_reported_and_a_substitution_is_no_elimination() {
    let lab = Lab::new(7, "");
    lab.desk.text("league run L --matches 1");
    let dead = lab.desk.json("league series L")[0]["ranking"][0].as_str().unwrap().to_owned();
    lab.weather.lock().unwrap().down = vec![dead.clone()];
    lab.desk.text("league run L --matches 2");
    assert!(
        lab.desk
            .text("league status L")
            .contains(&format!("ALERT: {dead} is on the roster and failed its probe"))
    );
    assert!(
        lab.desk
            .serve("--jobs 0")
            .get("/metrics", "")
            .as_str()
            .unwrap()
            .contains("agon_alerts 1\n")
    );
    lab.desk.refuses("league withdraw L 1", &["on the roster"]);
    lab.desk.refuses(
        &format!("league substitute L --out {dead} --in teak --reason gone"),
        &["no verified and available"],
    );
    lab.desk.text(&format!("league substitute L --out {dead} --in pine --reason retired"));
    lab.desk.text("league run L --matches 3");

    let games = lab.desk.json("league series L");
    assert_eq!(column(&games, "qualified"), [true, false, true]);
    assert_eq!(column(&games, "eliminated"), [&Value::Null; 3]);
    assert_eq!(
        games[2]["substitutions"],
        json!([{"out": dead, "in": "pine", "reason": "retired"}])
    );
    assert!(games[1]["immune"] == dead && games[2]["immune"].is_null());
    lab.desk.passes_audit();

    lab.desk.text("league export L --out data");
    let read = |file: &str| String::from_utf8(lab.desk.read(&format!("data/{file}"))).unwrap();
    assert_eq!(column(&json_lines(read("games.jsonl")).into(), "game"), [1, 3]);
    let (apart, codebook) = (read("provisional/assessments.csv"), read("codebook.md"));
    assert!(
        apart.lines().count() == 361
            && apart.lines().filter(|line| line.ends_with(",fallback,,,,,,")).count() == 60
    );
    assert!(
        read("slots.csv").contains(",'=I recall 0 rounds,")
            && read("substitutions.csv").contains("3,")
    );
    for table in
        ["games", "results", "slots", "assessments", "messages", "battles", "substitutions"]
    {
        let csv = read(&format!("{table}.csv"));
        assert!(
            csv.lines()
                .next()
                .unwrap()
                .split(',')
                .all(|column| codebook.contains(&format!("| `{column}` |")))
        );
        assert_eq!(csv.lines().count() - 1, read(&format!("{table}.jsonl")).lines().count());
    }
    lab.desk
        .database()
        .execute(
            "UPDATE games SET history = json_set(history, '$.immune', 'pine') WHERE number = 3",
            [],
        )
        .unwrap();
    assert!(lab.desk.agon("league audit L").stdout.contains("game 3: its roster or immunity"));
}

#[test]
fn the_token_budget_stops_it_between_games() {
    let lab = Lab::new(6, "series: {token_budget: 1400000}");
    lab.desk.refuses("league run L --matches 9", &["`token_budget` of 1400000"]);
    let status = lab.desk.json("league status L");
    assert_eq!(status["tokens"], lab.weather.lock().unwrap().answered * 3200);
    assert_eq!(column(&lab.desk.json("league series L"), "qualified"), [true, true]);
    assert!(status["alerts"][0].as_str().unwrap().contains("has stopped"));
    lab.configure(6, "");
    lab.desk.text("league run L --matches 3");
    assert_eq!(lab.desk.json("league status L")["alerts"], json!([]));
}

#[test]
fn a_series_waits_for_six_verified_models_and_then_for_a_whole_game() {
    let mut lab = Lab::new(6, "");
    lab.weather.lock().unwrap().down = vec!["oak".to_owned()];
    lab.start();
    eventually(|| lab.get("series")["stopped"] == true);
    assert!(lab.desk.text("league status L").contains("these are not: [oak]"));
    lab.weather.lock().unwrap().down.clear();
    lab.set_clock("2030-02-25T01:00Z".parse().unwrap());
    assert_eq!(lab.next_opening().to_string(), "2030-02-25T22:00:00Z");
    assert!(lab.get("series")["game"].is_null());
}

#[test]
fn a_model_that_has_not_answered_when_the_round_closes_is_missing() {
    let mut lab = Lab::new(6, "");
    lab.start();
    let opening = lab.next_opening();
    lab.set_clock(opening);
    lab.wait_for(1, 1);
    lab.weather.lock().unwrap().stalled = Some("ash".to_owned());
    lab.set_clock(at(opening, 3) - SignedDuration::from_secs(3));
    lab.wait_for(1, 2);
    let seat = lab.get("series")["game"]["roster"]
        .as_array()
        .unwrap()
        .iter()
        .position(|name| name == "ash")
        .unwrap();
    assert_eq!(lab.get("series/games/1/rounds")[2]["slots"][seat]["label"], "missing");
    assert_eq!(lab.server.take().unwrap().stop(), Some(0));
}

#[test]
fn uploaded_agents_play_as_fast_as_possible_and_one_owner_may_hold_them_all() {
    let lab = Lab::new(0, "series: {schedule: continuous, return_after: 0}");
    let desk = &lab.desk;
    for (name, guest) in MODELS[..8].iter().zip(["turtle", "expander"].iter().cycle()) {
        desk.copy_guest(guest, "bot/bot.wasm");
        desk.write(
            "bot/agent.yaml",
            format!("agon: 1\nname: {name}\ngame: land-wars\ncomponent: bot.wasm"),
        );
        desk.text("league add L bot --owner lab");
    }
    assert_eq!(desk.agon("league add L bot --owner rival").code, 1);
    let server = desk.serve("");
    eventually(|| server.matches() >= 3);
    assert!(
        column(&server.get("series/games", "")["items"], "joined")
            .iter()
            .all(|joined| joined.is_string())
    );
    desk.text("league close L");
    eventually(|| server.get("series", "")["stopped"] == true);
    desk.passes_audit();
    desk.text("league export L");
    let battle = &json_lines(desk.read("L-data/battles.jsonl"))[0];
    assert!(
        battle["model_id"].is_string() && battle["attacker_roll"].is_u64() && battle["order"] == 1,
        "{battle}"
    );
}

#[test]
fn what_is_refused_at_start_up() {
    let (lab, serve) = (Lab::new(5, ""), "serve L --listen 127.0.0.1:0");
    lab.desk.refuses(serve, &["needs 6 entrants, and this has 5: [ash, birch"]);
    for (settings, message) in [
        ("time_zone: Perth", "no time zone `Perth`"),
        ("series: {starts: '25:00'}", "no time of day"),
        ("series: {round_minutes: 120}", "from 1 to 115"),
        ("series: {schedule: fast}", "continuous"),
    ] {
        lab.configure(6, settings);
        lab.desk.refuses(serve, &[message, "league.yaml:5"]);
    }
    lab.configure(6, "");
    let listed = String::from_utf8(lab.desk.read("L/league.yaml")).unwrap();
    lab.desk.text("league run L --matches 1");
    let token = lab.desk.token("guest");
    assert_eq!(lab.desk.submit(&lab.desk.serve("--jobs 0"), &token, "builtin:llm=ash").0, 1);
    for (old, new, message) in [
        ("TEST_KEY", "UNSET_KEY", "`ash`: the variable UNSET_KEY is not set"),
        ("key_env: TEST_KEY", "api_key: sk-pasted", "unknown key `api_key`"),
        ("ash-1", "ash-2", "has played as the model `ash-1`"),
        ("  ash:", "  other:", "`ash` is on the roster, but not under `models`"),
    ] {
        lab.desk.write("L/league.yaml", listed.replacen(old, new, 1));
        lab.desk.refuses(serve, &[message]);
        assert!(!lab.desk.agon(serve).stderr.contains("sk-pasted"));
    }
}
