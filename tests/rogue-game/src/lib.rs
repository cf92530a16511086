//! Nim: seats take turns to take 1 to 3 from a pile, and whoever takes the last wins. The option
//! `fault` names a way to break on the third turn.
#![cfg(target_family = "wasm")]

use exports::agon::game::rules::*;
use serde_json::json;
use std::cell::RefCell;
use std::hint::black_box;

wit_bindgen::generate!({ path: "../../wit/game.wit" });
export!(Nim);

#[derive(Clone, Default)]
struct Nim {
    pile: u32,
    turn: u32,
    turns: u32,
    fault: String,
    is_odd: bool,
}

thread_local!(static NIM: RefCell<Nim> = RefCell::default());

fn nim() -> Nim {
    NIM.with_borrow(Nim::clone)
}

fn has(fault: &str) -> bool {
    nim().fault == fault && nim().turn >= 2
}

impl Guest for Nim {
    fn describe() -> Description {
        Description {
            name: "nim-of-rogues".into(),
            version: 1,
            manual: "Take the <b>last</b> one.".into(),
            fewest_seats: 2,
            most_seats: 2,
            repairs: 1,
            strikes: None,
            shuffles_seats: false,
            options: vec!["fault".into()],
            observation_schema: json!({"required": ["pile"]}).to_string(),
            orders_schema: json!({"enum": [1, 2, 3]}).to_string(),
            samples: Vec::new(),
            cells: 0,
            moves: ["1", "2", "3"].map(String::from).into(),
            events: Vec::new(),
        }
    }

    fn start(Setup { seed, turns, mut options, .. }: Setup) -> Result<Opening, String> {
        let (fault, turns) = (options.pop().unwrap_or_default().1, turns.unwrap_or(30));
        let pile = if fault == "bias" { 2 } else { 21 };
        NIM.set(Nim { pile, turn: 0, turns, fault, is_odd: seed[31] % 2 == 1 });
        Ok(Opening { turns, cells: 0 })
    }

    fn standings() -> Vec<Standing> {
        let standing = |seat| Standing {
            to_move: nim().turn % 2 == seat,
            is_out: false,
            score: 0,
            events: Vec::new(),
        };
        (0..if has("standings") { 1 } else { 2 }).map(standing).collect()
    }

    fn observe(_: u32) -> View {
        if has("impure") {
            NIM.with_borrow_mut(|nim| nim.pile = nim.pile.saturating_sub(1).max(1));
        }
        let json = match () {
            _ if has("json") => "{\"pile\": ".to_owned(),
            _ if has("array") => "[]".to_owned(),
            _ if has("memory") => json!({"pile": 1, "memory": 1}).to_string(),
            _ if has("schema") => "{}".to_owned(),
            _ if has("huge") => " ".repeat(20 << 20),
            _ => format!("{{\n  \"pile\": {}\n}}\n", nim().pile),
        };
        View { json, ids: Vec::new() }
    }

    fn validate(_: u32, orders: String) -> Result<String, Vec<String>> {
        match orders.parse() {
            Ok(taken @ 1..=3_u32) => Ok(taken.to_string()),
            _ if has("lax") => Ok("1".to_owned()),
            _ if has("brittle") => panic!("who would take {orders:.9}?"),
            _ if has("mute") => Err(Vec::new()),
            _ => Err(vec!["take 1, 2 or 3".to_owned()]),
        }
    }

    fn validate_alone(_: String, orders: String) -> Vec<String> {
        Self::validate(0, orders).err().unwrap_or_default()
    }

    fn fallback(_: u32) -> String {
        if has("fallback") { "7" } else { "1" }.to_owned()
    }

    fn random_orders(_: u32, dice: u64) -> String {
        (1 + dice % 3 + 3 * u64::from(has("random"))).to_string()
    }

    fn advance(orders: Vec<Option<String>>) {
        assert!(!(has("trap") || has("odd") && nim().is_odd), "the pile fell over");
        while black_box(has("loop")) {
            black_box(&mut vec![0_u8; 1 << 20]).fill(1);
        }
        while has("hog") {
            black_box(vec![1_u8; 32 << 20].leak());
        }
        let taken: u32 = orders[nim().turn as usize % 2].as_ref().unwrap().parse().unwrap();
        assert!(!(has("ones") && taken == 1), "one is too few");
        NIM.with_borrow_mut(|nim| {
            (nim.pile, nim.turn) = (nim.pile.saturating_sub(taken), nim.turn + 1)
        });
    }

    fn outcome() -> Option<Ending> {
        let Nim { pile, turn, turns, .. } = nim();
        let ranks = if has("ranks") { vec![0, 1] } else { vec![2 - turn % 2, 1 + turn % 2] };
        let is_over = (pile == 0 || turn == turns) && !has("endless");
        is_over.then(|| Ending { reason: "taken".into(), scores: vec![0; 2], ranks })
    }

    fn state() -> String {
        if has("state") { "7".to_owned() } else { json!({"pile": nim().pile}).to_string() }
    }

    fn frame(seat: Option<u32>) -> Picture {
        let point = |x, y| Point { x, y };
        let heap = vec![
            point(0.0, 9.0),
            point(nim().pile as f32, 9.0),
            point(0.0, if has("frame") { f32::NAN } else { 3.0 }),
        ];
        let text = format!("<img src=x onerror=alert(1)> {} left", nim().pile);
        let shapes = vec![
            Shape::Polygon(Polygon { points: heap, colour: Colour::Rgb(0xff_00ff) }),
            Shape::Label(Label {
                centre: point(10.0, 1.0),
                height: 1.0,
                text,
                colour: Colour::Ink,
            }),
        ];
        Picture {
            width: 21.0,
            height: 9.0,
            shapes,
            caption: format!("<script>as {seat:?}</script>"),
        }
    }
}
