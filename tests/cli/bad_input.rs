//! Bad input exits 2 before play, with the place, the cause and the next step.

use crate::*;

const PLAY: &str = "match ants bot builtin:random --out m.replay --logs logs";

#[test]
fn mistakes_in_a_manifest() {
    let desk = Desk::new();
    for (rest, place, message) in [
        ("imputs: {}", "5:1", "did you mean `inputs`?"),
        ("inputs:\n  x:\n    adaptor: .mine", "7:5", "did you mean `adapter`?"),
        ("name: again", "5:1", "given twice"),
        ("inputs: 3", "5:9", "`key: value` lines"),
        ("orders: [.x]", "5:9", "quote it"),
        ("inputs:\n  x: {tensor: 'f16[2]', adapter: .}", "6:", "f32"),
        ("inputs:\n  x: {tensor: 'i8[2]'}", "6:", "has no adapter"),
        ("outputs:\n  order: {}", "6:", "should `order` be `orders`?"),
        ("outputs:\n  orders: {}\n  memory: {follow: ids}", "7:", "is for `ant_memory`"),
        ("orders: |\n  .policy\n  | at($obs.mine\n  | argmax", "7:7", "never closed"),
        ("orders: |\n  .policy\n  | | argmax", "7:5", "jq syntax error"),
        ("orders: .policy | argmx", "5:19", "did you mean `argmax`?"),
        ("orders: scatter(1; 2; 3)", "5:9", "takes 1 or 2 arguments"),
        ("orders: $ob", "5:9", "`$obs`"),
        ("orders: now", "5:9", "not available"),
        ("inputs:\n\tx: {}", "6:", "help:"),
    ] {
        desk.bot("random", rest);
        desk.refuses(PLAY, &[&format!("agent.yaml:{place}"), message, "help:"]);
    }
    for (manifest, message) in [
        ("", "empty"),
        ("agon: 2\nname: a\ngame: ants\ncomponent: bot.wasm", "format 1, not 2"),
        ("agon: 1\nname: a\ngame: ants", "add `component:`"),
        ("agon: 1\nname: a\ngame: chess\ncomponent: bot.wasm", "write `game: ants`"),
        ("agon: 1\nname: a\ngame: ants\ncomponent: gone.wasm", "agent.yaml:4:12"),
        ("agon: 1\nname: a\ngame: ants\ncomponent: agent.yaml", "not WebAssembly"),
        (
            &format!("agon: 1\nname: '{:65}'\ngame: ants\ncomponent: bot.wasm", "a"),
            "no usable name",
        ),
        ("agon: 1\nname: \"a\\e[2J\"\ngame: ants\ncomponent: bot.wasm", "no usable name"),
    ] {
        desk.write("bot/agent.yaml", manifest);
        desk.refuses(PLAY, &[message]);
    }
    assert!(!desk.path("m.replay").exists() && !desk.path("logs").exists());
}

#[test]
fn manifests_past_the_limits() {
    let desk = Desk::new();
    let level =
        |n: usize| format!("  a{n}: &a{n} {{adapter: [{}]}}\n", format!("*a{}, ", n - 1).repeat(9));
    let laughs = format!("inputs:\n  a0: &a0 {{}}\n{}", String::from_iter((1..30).map(level)));
    for (rest, message) in [
        (laughs, "agent.yaml:"),
        (format!("inputs: {}", "{a: ".repeat(100_000)), "agent.yaml:"),
        ("#".repeat(2 << 20), "larger than the limit"),
    ] {
        desk.bot("random", &rest);
        desk.refuses(PLAY, &[message]);
    }
    desk.bot("jq", "");
    desk.refuses(&format!("{PLAY} --class feather"), &["the class allows 512.0 KiB"]);
}

#[test]
fn an_import_that_is_lacking() {
    let desk = Desk::new();
    desk.bot("random", "");
    desk.write(
        "bot/bot.wasm",
        wat::parse_str(r#"(component (import "acme:gpu/run" (instance (export "f" (func)))))"#)
            .unwrap(),
    );
    desk.refuses(PLAY, &["agent.yaml:4:12", "imports `acme:gpu/run`", "import only WASI"]);
}

#[test]
fn mistakes_on_the_command_line() {
    let desk = Desk::new();
    desk.bot("random", "");
    desk.write("bad.map", "rows 16\ncols 16\nplayers 2\nm ..?.............\n");
    for (line, message) in [
        ("match ant bot bot", "did you mean `ants`?"),
        ("match ants bot", "from 2 to 10 agents"),
        ("match ants bot nobody", "there is no such agent"),
        ("match ants bot bot/bot.wasm", "not its manifest"),
        ("match ants bot builtin:raidr", "did you mean `raider`?"),
        ("match ants bot bot --class midle", "did you mean `middle`?"),
        ("match ants bot bot --turns 0", "from 1 to 100000"),
        ("match ants bot bot --seed abc", "a seed is"),
        ("match ants bot bot --map gone.map", "gone.map: there is no such file"),
        ("match ants bot bot --map bad.map", "bad.map:4"),
        ("match ants bot bot --out bot", "cannot be written"),
        ("call bot --obs bad.map", "no Ants observation"),
        ("script ants bad.map", "line 1"),
        ("map new --rows 8", "from 16 to 256"),
    ] {
        desk.refuses(line, &[message]);
    }
}

#[test]
fn damaged_replays() {
    let desk = Desk::new();
    desk.text("match ants builtin:random builtin:random --turns 5 --out m.replay");
    desk.refuses("inspect m.replay --seat 2", &["no seat 2"]);
    desk.refuses("inspect m.replay --turn 6", &["has 5 turns"]);
    let whole = desk.read("m.replay");
    let mut changed = whole.clone();
    changed[40] ^= 1;
    for (bytes, message) in [
        (&whole[..whole.len() / 2], "truncated"),
        (&changed, "checksum"),
        (b"{}", "not an Agon replay"),
    ] {
        desk.write("m.replay", bytes);
        desk.refuses("verify m.replay", &[message, "help:"]);
        desk.refuses("inspect m.replay", &[message]);
    }
}
