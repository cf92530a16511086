//! Zips as people make them.

use crate::*;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

const MANIFEST: &str = "agon: 1\nname: bot\ngame: ants\ncomponent: bot.wasm\n";

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn zip(desk: &Desk, files: Files) {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    desk.write("bot.zip", zip.finish().unwrap().into_inner());
}

#[test]
fn every_usual_layout_packs_to_the_same_bundle() {
    let desk = Desk::new();
    desk.bot("random", "");
    desk.text("pack bot --out clean.agon");
    let (wasm, yaml) = (&desk.read("bot/bot.wasm")[..], MANIFEST.as_bytes());
    let windows = format!(
        "\u{feff}{}",
        MANIFEST.replace("bot.wasm", ".\\out\\bot.wasm").replace('\n', "\r\n")
    );
    let layouts: [Files; 5] = [
        &[("./agent.yaml", yaml), ("./bot.wasm", wasm), ("notes.txt", b"hello")],
        &[
            ("my bot/", b""),
            ("my bot/agent.yaml", yaml),
            ("my bot/bot.wasm", wasm),
            ("my bot/old/agent.yaml", b""),
        ],
        &[
            ("__MACOSX/agent.yaml", b"\0"),
            ("b/._agent.yaml", b"\0"),
            (".DS_Store", b"\0"),
            ("b/agent.yaml", yaml),
            ("b/bot.wasm", wasm),
        ],
        &[("b\\agent.yaml", windows.as_bytes()), ("b\\out\\bot.wasm", wasm)],
        &[("Agent.YAML", yaml), ("Bot.wasm", wasm)],
    ];
    for layout in layouts {
        zip(&desk, layout);
        desk.text("pack bot.zip --out again.agon");
        assert!(desk.read("again.agon") == desk.read("clean.agon"), "{}", layout[0].0);
    }
}

#[test]
fn zips_that_are_refused() {
    let desk = Desk::new();
    let (yaml, zeros) = (("agent.yaml", MANIFEST.as_bytes()), &vec![0; 300 << 10][..]);
    let climbing = MANIFEST.replace("bot.wasm", "../bot.wasm");
    let refusals: [(Files, &str, &str); 9] = [
        (&[yaml, ("../bot.wasm", b"")], "bundle", "`../bot.wasm` leaves the bundle"),
        (&[yaml, ("a\\..\\..\\b", b"")], "bundle", "leaves the bundle"),
        (&[yaml, ("/etc/b", b"")], "bundle", "leaves the bundle"),
        (&[yaml, ("C:\\b", b"")], "bundle", "leaves the bundle"),
        (&[("b/agent.yaml", climbing.as_bytes()), ("bot.wasm", b"")], "bundle", "this path leaves"),
        (&[yaml, ("./agent.yaml", b"")], "bundle", "twice"),
        (&[("a/agent.yaml", b""), ("b/agent.yaml", b"")], "bundle", "more than one agent"),
        (&[yaml], "bundle", "does not hold this file"),
        (&[yaml, ("bot.wasm", zeros), ("more", zeros)], "size", "the class allows 512.0 KiB"),
    ];
    for (files, code, cause) in refusals {
        zip(&desk, files);
        desk.refuses("match ants bot.zip bot.zip --class feather", &[cause, "help:"]);
        assert_eq!(check::codes(&desk, "bot.zip --class feather").0, [code]);
    }
}

#[test]
fn a_zip_with_the_very_same_path_twice_is_refused() {
    let desk = Desk::new();
    zip(&desk, &[("agent.yaml", MANIFEST.as_bytes()), ("bot.wasm", b""), ("bot.twin", b"")]);
    let mut bytes = desk.read("bot.zip");
    while let Some(at) = bytes.windows(4).position(|four| four == b"twin") {
        bytes[at..at + 4].copy_from_slice(b"wasm");
    }
    desk.write("bot.zip", bytes);
    desk.refuses("match ants bot.zip bot.zip", &["bot.zip: it holds the same path twice"]);
}

#[test]
fn a_zip_that_understates_its_size_is_not_believed() {
    let desk = Desk::new();
    let size = 20_u32 << 20;
    zip(&desk, &[("agent.yaml", MANIFEST.as_bytes()), ("bot.wasm", &vec![0; size as usize])]);
    let mut bytes = desk.read("bot.zip");
    while let Some(at) = bytes.windows(4).position(|four| four == size.to_le_bytes()) {
        bytes[at..at + 4].copy_from_slice(&1000_u32.to_le_bytes());
    }
    desk.write("bot.zip", bytes);
    desk.refuses("match ants bot.zip bot.zip --class feather", &["bot.wasm", "help:"]);
}
