//! A league of an organizer's own game.

use super::*;

impl Desk {
    /// Two owners have entered the agent of [`Desk::game`]. The game is `L/game.wasm` alone.
    pub(super) fn own_league(guest: &str, orders: &str) -> Desk {
        let desk = Desk::new();
        desk.game("g", guest, orders);
        desk.text("league init L --game g");
        std::fs::remove_file(desk.path("g/game.wasm")).unwrap();
        desk.text("league add L g/bot --owner one");
        desk.text("league add L g/bot --owner two");
        desk
    }

    pub(super) fn add_settings(&self, settings: &str) {
        self.write("L/league.yaml", [&self.read("L/league.yaml"), settings.as_bytes()].concat());
    }
}

#[test]
fn it_stores_serves_and_pins_the_game() {
    let desk = Desk::own_league("light-cycles", crate::games::CYCLIST);
    desk.add_settings("options: {size: 10}\n");
    assert_eq!(desk.json("league run L --matches 6")["matches"], 6);
    let (wasm, server) = (desk.read("L/game.wasm"), desk.serve("--jobs 0"));
    assert_eq!(server.try_send("GET game", "", b"").unwrap(), (200, wasm.clone()));
    assert!(server.get("game/manual", "")["text"].as_str().unwrap().contains("cycles ride"));
    assert_eq!(desk.submit(&server, &desk.token("three"), "g/bot").1["state"], "active");
    desk.write("m.replay", server.try_send("GET matches/1/replay", "", b"").unwrap().1);
    assert_eq!(desk.json("inspect m.replay --seat 0")[0]["size"][0], 10);
    drop(server);

    // A custom section changes the hash, and nothing else.
    desk.write("L/game.wasm", [&wasm[..], b"\x00\x02\x01x"].concat());
    desk.refuses(
        "league run L --matches 7",
        &["not the game that the season began with", "store/files"],
    );
    desk.text("league backup L --out B");
    desk.text("league restore B R");
    let audit =
        desk.command("league audit R").env("AGON_CACHE", desk.path("new cache")).output().unwrap();
    assert!(audit.status.success(), "{audit:?}");
    desk.write("L/game.wasm", wasm);
    desk.text("league run L --matches 7");
}

#[test]
fn a_void_match_is_reported_and_counts_for_nobody() {
    let desk = Desk::own_league("rogue-game", "3");
    desk.add_settings("options: {fault: odd}\n");
    let standings = desk.json("league run L --matches 30");
    assert_eq!(column(&standings["standings"], "games"), [30, 30]);
    let status = desk.json("league status L");
    assert!(
        status["void"].as_u64() > Some(3)
            && status["benched"][0].is_null()
            && status["parked"][0].is_null(),
        "{status}"
    );
    assert!(
        desk.text("league status L").contains("the game failed in `advance`, on turn 3 of seed")
    );
    desk.passes_audit();
}

#[test]
fn a_game_that_always_fails_stops_the_run_and_blames_no_upload() {
    let desk = Desk::own_league("rogue-game", "3");
    desk.add_settings("options: {fault: trap}\n");
    desk.refuses(
        "league run L --matches 1",
        &["50 matches in a row are void", "the pile fell over"],
    );
    let server = desk.serve("--jobs 0");
    let (_, verdict) = desk.submit(&server, &desk.token("three"), "g/bot");
    assert_eq!(verdict["report"]["problems"][0]["code"], "game_failed");
    assert!(
        desk.text("league status L")
            .contains("upload 3 could not be tried: the game failed in `advance`")
    );
}

#[test]
fn an_entry_whose_final_was_void_is_still_on_its_scale() {
    let desk = Desk::own_league("rogue-game", "3");
    desk.add_settings("options: {fault: ones}\n");
    desk.game("g", "rogue-game", "1");
    // Admission is under the options too, so this one is let in before they apply.
    let settings = desk.read("L/league.yaml");
    desk.write("L/league.yaml", "{agon: 1, name: a, game: game.wasm}");
    desk.text("league add L g/bot --owner three");
    desk.write("L/league.yaml", settings);
    let table = desk.json("league close L")["standings"].take();
    let three = table.as_array().unwrap().iter().find(|row| row["owner"] == "three").unwrap();
    assert!(three["games"] == 0 && three["uncertainty"].as_f64() > Some(100.0), "{table}");
    desk.passes_audit();
}
