//! A beginner's likeliest mistakes, and the exact words that they get. `BLESS=1` rewrites
//! `mistakes.txt`.

use crate::check::echo;
use crate::*;

const STAY: (&str, &str) = ("orders", r#".mine | map("-")"#);
const CHECK: &str = "check bot";
const PLAY: &str = "match ants bot builtin:random --turns 1";

type Mistake = (&'static str, &'static str, fn(&Desk));

fn prints(desk: &Desk, text: &str) {
    desk.bot("rogue-main", &format!("inputs:\n  say: {{adapter: '{}'}}\n", Value::from(text)));
}

fn wasm(desk: &Desk, text: &str) {
    desk.write("bot/bot.wasm", wat::parse_str(text).unwrap());
}

/// Each starts from a working agent in `bot`.
const MISTAKES: &[Mistake] = &[
    ("not built yet", CHECK, |desk| std::fs::remove_file(desk.path("bot/bot.wasm")).unwrap()),
    ("in the wrong folder", "check .", |_| ()),
    ("naming the source", "check bot/bot.py", |desk| desk.write("bot/bot.py", "")),
    ("naming the component", "check bot/bot.wasm", |_| ()),
    ("a built-in without its prefix", "eval ants bot forager", |_| ()),
    ("no opponent", "match ants bot", |_| ()),
    ("the other game's agent", "eval ants bot builtin:turtle", |_| ()),
    ("a misspelt game", CHECK, |desk| {
        desk.write("bot/agent.yaml", "agon: 1\nname: bot\ngame: ant\ncomponent: bot.wasm\n")
    }),
    ("a misspelt key", PLAY, |desk| desk.bot("random", "ouputs:\n  orders: {}\n")),
    ("a tab", PLAY, |desk| desk.bot("random", "outputs:\n\torders: {}\n")),
    ("memory at the top of the manifest", CHECK, |desk| desk.bot("random", "memory: {}\n")),
    ("jq that starts with a bracket", PLAY, |desk| desk.bot("random", "orders: [.orders[]]\n")),
    ("a jq key without its dot", CHECK, |desk| echo(desk, &[("orders", "mine")], "")),
    ("a key that the game never sends", CHECK, |desk| {
        echo(desk, &[("orders", r#"(.ants // .mine) | map("-")"#)], "")
    }),
    ("a native program", CHECK, |desk| desk.write("bot/bot.wasm", "\x7fELF")),
    ("built without WASI", CHECK, |desk| wasm(desk, r#"(module (func (export "main")))"#)),
    ("built with a network", CHECK, |desk| {
        wasm(desk, r#"(component (import "wasi:http/types@0.2.3" (instance (export "f" (func)))))"#)
    }),
    ("too large for the class", "check bot --class feather", |desk| {
        desk.bot("random", &"#\n".repeat(100_000))
    }),
    ("printing nothing", CHECK, |desk| prints(desk, "")),
    ("printing the bare list", CHECK, |desk| prints(desk, "[\"N\"]\n")),
    ("printing after the answer", CHECK, |desk| prints(desk, "{\"orders\": [\"N\"]}\ndone\n")),
    ("calling the orders something else", CHECK, |desk| prints(desk, "{\"moves\": [\"N\"]}\n")),
    ("no order for an idle ant", CHECK, |desk| {
        echo(desk, &[("orders", ".mine[1:] | map(\"N\")")], "")
    }),
    ("directions spelt out", CHECK, |desk| echo(desk, &[("orders", ".mine | map(\"north\")")], "")),
    ("memory that is not declared", CHECK, |desk| echo(desk, &[STAY, ("memory", "1")], "")),
    ("memory in a class that has none", "check builtin:scent --class feather", |_| ()),
    ("a crash", CHECK, |desk| echo(desk, &[STAY, ("act", "\"panic\"")], "")),
    ("a loop that never ends", "check bot --fuel 5000000", |desk| {
        echo(desk, &[STAY, ("act", "\"spin\"")], "")
    }),
    ("a tensor of the wrong shape", CHECK, |desk| {
        desk.bot("rogue", "inputs:\n  b: {tensor: 'i8[1, 2, H, W]', adapter: zeros(.size)}\n")
    }),
    ("a state in place of an observation", "call bot --obs state.json", |desk| {
        desk.write("state.json", "{\"turn\": 0, \"ants\": []}")
    }),
];

#[test]
fn each_gets_a_message_that_names_the_fix() {
    let transcript = |&(title, line, mistake): &Mistake| {
        let desk = Desk::new();
        desk.bot("random", "");
        mistake(&desk);
        let Run { code, stdout, stderr } = desk.agon(line);
        // What comes before the findings holds times and sizes.
        let start = ["warning[", "error["].iter().filter_map(|mark| stdout.find(mark)).min();
        format!(
            "# {title}\n$ agon {line}\n{}{stderr}[exit {code}]\n\n",
            &stdout[start.unwrap_or(0)..]
        )
    };
    let (said, file) =
        (String::from_iter(MISTAKES.iter().map(transcript)), project("tests/cli/mistakes.txt"));
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&file, &said).unwrap();
    }
    let expected = std::fs::read_to_string(file).unwrap();
    for (said, expected) in said.split_inclusive("]\n\n").zip(expected.split_inclusive("]\n\n")) {
        assert!(said == expected, "it says\n{said}but should say\n{expected}");
    }
    assert_eq!(said.len(), expected.len());
}
