//! The limits of SPEC.md, each at its value, one past it, and far past it.

use crate::*;
use serde_json::json;
use std::io::{Cursor, Write};

const MIB: usize = 1 << 20;
/// The class `open`'s, for one ant on 16x16.
const MEMORY_CAP: usize = (256 << 10) + 16 * 256 + 1024;
const CALL: &str = "call bot --obs seen.json";
const MAP: &str = r#"{"rows":16,"cols":32,"players":2,"water":[0,512],"hills":[[3,7],[11,23]]}"#;

/// Writes what is to be tried at a size, and returns the command that tries it.
type Attempt = fn(&Desk, usize) -> &'static str;

/// Each case is the limit, a size far past it, how to try a size, and part of the complaint.
fn hold(cases: &[(usize, usize, Attempt, &str)]) {
    let desk = Desk::new();
    desk.write("seen.json", r#"{"size": [16, 16], "mine": [[1, 1]]}"#);
    for &(limit, far, attempt, complaint) in cases {
        for size in [limit, limit + 1, far] {
            desk.plain_bot("", "", "");
            let Run { code, stdout, stderr } =
                desk.agon(&format!("{} --json", attempt(&desk, size)));
            let result: Value = if code == 0 { stdout.parse().unwrap() } else { Value::Null };
            let cause = &result["cause"];
            let said = format!("{cause} {stderr}");
            let is_right = match size == limit {
                true => code == 0 && cause.is_null(),
                false => (code == 2 || cause.is_string()) && said.contains(complaint),
            };
            assert!(is_right, "`{complaint}` at {size}: status {code}, {said:.600}");
        }
    }
}

impl Desk {
    /// A module that runs `body`, and then prints its orders. `rest` goes on with its manifest.
    fn plain_bot(&self, rest: &str, fields: &str, body: &str) -> &'static str {
        self.module(rest, fields, body, r#"{"orders":["N"]}"#)
    }

    fn module(&self, rest: &str, fields: &str, body: &str, stdout: &str) -> &'static str {
        let wat = format!(
            r#"(module
              (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
              (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
              (memory (export "memory") 256) {fields} (data (i32.const 8388608) {stdout:?})
              (func (export "_start") {body}
                (i32.store (i32.const 0) (i32.const 8388608)) (i32.store (i32.const 4) (i32.const {}))
                (loop
                  (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
                  (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.load (i32.const 8))))
                  (i32.store (i32.const 4) (i32.sub (i32.load (i32.const 4)) (i32.load (i32.const 8))))
                  (br_if 0 (i32.load (i32.const 4))))))"#,
            stdout.len()
        );
        self.write("bot/bot.wasm", wat::parse_str(wat).unwrap());
        self.write(
            "bot/agent.yaml",
            format!("agon: 1\nname: bot\ngame: ants\ncomponent: bot.wasm\n{rest}"),
        );
        CALL
    }

    fn manifest(&self, rest: String) -> &'static str {
        self.plain_bot(&rest, "", "")
    }

    fn fields(&self, fields: String) -> &'static str {
        self.plain_bot("", &fields, "")
    }

    fn host_call(&self, call: String) -> &'static str {
        self.plain_bot("", "", &format!("(drop (call {call}))"))
    }

    fn adapter(&self, program: String) -> &'static str {
        self.manifest(format!("inputs: {}", json!({"x": {"adapter": program}})))
    }

    fn memory(&self, json: String) -> &'static str {
        let stdout = format!(r#"{{"orders":["N"],"memory":{json}}}"#);
        self.module("outputs: {orders: {}, memory: {}}", "", "", &stdout)
    }

    /// Fills a file with line breaks, up to a size.
    fn padded(&self, name: &str, size: usize, line: &'static str) -> &'static str {
        let mut bytes = self.read(name);
        bytes.resize(size, b'\n');
        self.write(name, bytes);
        line
    }

    fn map(&self, text: String) -> &'static str {
        self.write("m.map", text);
        "match ants builtin:random builtin:random --map m.map --turns 1"
    }

    fn script(&self, turns: usize) -> &'static str {
        self.write(
            "s.json",
            format!(r#"{{"map":{MAP},"max_turns":1,"turns":[{}]}}"#, vec!["{}"; turns].join(",")),
        );
        "script ants s.json"
    }

    fn zip_of(&self, entries: usize) -> &'static str {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::DEFAULT
            .compression_method(zip::CompressionMethod::Stored);
        for name in ["agent.yaml", "bot.wasm"] {
            zip.start_file(name, stored).unwrap();
            zip.write_all(&self.read(&format!("bot/{name}"))).unwrap();
        }
        (2..entries).for_each(|number| zip.start_file(number.to_string(), stored).unwrap());
        self.write("bot.zip", zip.finish().unwrap().into_inner());
        "call bot.zip --obs seen.json"
    }
}

fn nested(levels: usize) -> String {
    "[".repeat(levels) + &"]".repeat(levels)
}

fn inputs(count: usize, port: &str) -> String {
    format!(
        "inputs:\n{}",
        String::from_iter((0..count).map(|number| format!("  i{number}: {port}\n")))
    )
}

/// So many inputs share a program of 100,000 bytes.
fn aliases(count: usize) -> String {
    format!("orders: &a '.orders #{}'\n{}", "x".repeat(100_000), inputs(count, "{adapter: *a}"))
}

fn board(side: usize, hills: usize) -> String {
    let hills = (0..hills).flat_map(|hill| [0, 64].map(|shift| [hill / 64, hill % 64 + shift]));
    let (hills, shift) = (Vec::from_iter(hills), json!({"dr": 0, "dc": 64}));
    json!({"rows": side, "cols": 128, "players": 2, "symmetry": shift, "water": [0, side * 128], "hills": hills}).to_string()
}

#[test]
#[rustfmt::skip]
fn files() {
    hold(&[
        (MIB, 20 * MIB, |desk, n| desk.padded("bot/agent.yaml", n, CALL), "limit of 1.0 MiB"),
        (256, 20_000, |desk, n| desk.manifest(inputs(n, "{}")), "more than 256 ports"),
        (9, 256, |desk, n| desk.manifest(aliases(n)), "with its aliases written out"),
        (10_000, 30_000, Desk::zip_of, "more than 10000 files"),
        (256, 1 << 40, |desk, n| desk.map(board(n, 1)), "from 16 to 256"),
        (64, 10_000, |desk, n| desk.map(board(256, n)), "more than 64 hills"),
        (8 * MIB, 20 * MIB, |desk, n| desk.padded("m.map", n, desk.map(MAP.to_owned())), "limit of 8.0 MiB"),
        (100_000, 5_000_000, Desk::script, "more than 100000 turns"),
    ]);
}

#[test]
#[rustfmt::skip]
fn modules() {
    hold(&[
        (8, 100, |desk, n| desk.fields("(memory 0)".repeat(n - 1)), "memories"),
        (32, 100, |desk, n| desk.fields("(table 0 funcref)".repeat(n)), "tables"),
        (1 << 20, 1 << 31, |desk, n| desk.fields(format!("(table {n} funcref)")), "1048576"),
        (4096, 65_536, |desk, n| desk.fields(format!("(memory {})", n - 256)), "256.0 MiB of RAM"),
        (MIB, 1 << 31, |desk, n| desk.host_call(format!("$random (i32.const 64) (i32.const {n})")), "random bytes at once"),
        (1024, 1 << 31, |desk, n| desk.host_call(format!("$write (i32.const 2) (i32.const 64) (i32.const {n}) (i32.const 8)")), "buffers at once"),
    ]);
}

#[test]
#[rustfmt::skip]
fn values() {
    hold(&[
        (MEMORY_CAP + 4 * MIB, 8 * MIB, |desk, n| desk.module("", "", "", &format!(r#"{{"orders":["N"]{}}}"#, " ".repeat(n - 16))), "larger than 4.3 MiB"),
        (MEMORY_CAP, 4 * MIB, |desk, n| desk.memory(format!("{:?}", "x".repeat(n - 2))), "the class allows 267264"),
        (100, MIB, |desk, n| desk.memory(nested(n)), "deeper than 100 levels"),
        (100, 1000, |desk, n| desk.adapter(format!("reduce range({n}) as $_ (1; [.])")), "deeper than 100 levels"),
        (100, 120, |desk, n| desk.adapter(format!("{:?} | fromjson", nested(n))), "deeper than 100 levels"),
        (8, 10_000, |desk, n| desk.adapter(format!("zeros([range({n}) | 1])")), "at most 8 axes"),
        (1 << 27, 1 << 29, |desk, n| desk.adapter(format!("zeros([{n}]) | dtype")), "at most 134217728 elements"),
    ]);
}
