//! The viewer in a real browser. `viewer.mjs` takes the times.

use crate::arena::{Arena, agon};
use crate::report::Report;
use agon_games::ants::Ants;
use agon_games::{Game, Seed, Setup};
use agon_runtime::{Match, Pace, play};
use anyhow::{Result, ensure};
use serde_json::Value;
use std::process::Command;

const SEATS: usize = 8;
const SIDE: usize = 128;
const TURNS: [u32; 2] = [1000, 50];
/// One on which the foragers last for the whole match.
const SEED: u64 = 30;

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    let (folder, agents) = (tempfile::tempdir()?, vec![arena.load("builtin:forager")?; SEATS]);
    let (mut script, mut winner) = (Command::new("node"), None);
    script.arg("bench/viewer.mjs").env("AGON", agon()?.get_program());
    for turns in TURNS {
        let mut setup = Setup { turns: Some(turns), ..Setup::new(SEATS, Seed::from(SEED)) };
        setup.map = Ants.board(&setup, Some([SIDE; 2]))?;
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        let referee = Match::new(&Ants, &setup, &arena.terms, entrants)?;
        let replay = play(&arena.sandbox, referee, &agents, Pace::SideBySide, |_| Ok(()))?;
        ensure!(replay.summary.rounds == turns, "the match ended early; choose another seed");
        winner = winner.or(replay.summary.seats.iter().position(|seat| seat.rank == 1));
        let path = folder.path().join(format!("{turns}.replay"));
        std::fs::write(&path, replay.to_bytes())?;
        script.arg(path);
    }
    let run = script.args([TURNS[0].to_string(), winner.unwrap_or(0).to_string()]).output()?;
    ensure!(run.status.success(), "viewer.mjs: {}", String::from_utf8_lossy(&run.stderr));
    let times: Value = serde_json::from_slice(&run.stdout)?;
    let figure = |time: &Value| time.as_f64().unwrap_or(f64::NAN);

    let [long, short, whole, linked] =
        ["first_long", "first_short", "whole", "linked"].map(|name| figure(&times[name]));
    report.at_most("the first frame, 1,000 turns to 50", long / short, "x", 2.0);
    report.note(format_args!("{long:.0} ms and {short:.0} ms from starting `agon view`"));
    report.note(format_args!(
        "all frames after {whole:.0} ms; a link to the last after {linked:.0} ms"
    ));
    for view in ["referee", "seat"] {
        let [seek, step, playback, display] =
            ["seek", "step", "playback", "display"].map(|name| figure(&times[view][name]));
        report.at_most(
            format_args!("{view}'s view, the slowest seek to a step"),
            seek / step,
            "x",
            3.0,
        );
        report.note(format_args!("{seek:.1} ms and {step:.1} ms"));
        report.at_least(
            format_args!("{view}'s view, playback's frame rate to the display's"),
            100.0 * playback / display,
            "%",
            95.0,
        );
        report.note(format_args!("{playback:.1} and {display:.1} a second, at 80 turns a second"));
    }
    Ok(())
}
