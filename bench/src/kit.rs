//! An author's loop: `agon eval`, and `agon call` after an edit.

use crate::arena::{Arena, seconds};
use crate::report::Report;
use crate::timing::medians;
use agon_games::Seed;
use anyhow::{Result, ensure};
use std::path::Path;

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (names, games) in
        [(["builtin:random", "bench/drifter"], 100), (["builtin:forager", "builtin:raider"], 24)]
    {
        let agents = [arena.load(names[0])?, arena.load(names[1])?];
        let the_same_games = |game: usize| {
            let seated = [game % 2, 1 - game % 2].map(|side| agents[side].clone());
            arena.play(&seated, None, Seed::from(1).derive("eval", &[game as u32 / 2])).map(drop)
        };
        let line =
            format!("eval ants {} --seed 1 --no-stop --keep 0 --games {games}", names.join(" "));
        let [bare, eval] = medians(5, || {
            Ok([arena.on_all_cores(games, the_same_games)?, seconds(Path::new("."), &line, None)?])
        })?;
        report.at_least(
            format_args!("{}, eval's rate to the bare loop's", names.join(" and ")),
            100.0 * bare / eval,
            "%",
            90.0,
        );
        report.note(format_args!("{games} games: {eval:.2} s and {bare:.2} s of wall time"));
    }
    call_after_an_edit(folder.path(), report)
}

fn call_after_an_edit(folder: &Path, report: &mut Report) -> Result<()> {
    for line in [
        "new bot --game ants --lang python",
        "build bot",
        "match ants builtin:random builtin:random --turns 1 --out m.replay",
    ] {
        seconds(folder, line, None)?;
    }
    seconds(folder, "rerun m.replay --seat 0 builtin:random --turn 1 --obs-out seen.json", None)?;
    let (manifest, mut edits) = (folder.join("bot/agent.yaml"), 0);
    let original = std::fs::read_to_string(&manifest)?;
    let [cold, warm] = medians(3, || {
        let cache = tempfile::tempdir()?;
        let call = || seconds(folder, "call bot --obs seen.json", Some(cache.path()));
        let cold = call()?;
        let compiled = std::fs::read_dir(cache.path())?.count();
        edits += 1;
        std::fs::write(&manifest, format!("{original}\norders: .orders[:{edits}00]\n"))?;
        let warm = seconds(folder, "build bot", None).and_then(|_| call())?;
        ensure!(
            std::fs::read_dir(cache.path())?.count() == compiled,
            "something was compiled again"
        );
        Ok([cold, warm])
    })?;
    report.at_most(
        "`call` on a Python agent, after an edit to its manifest to cold",
        100.0 * warm / cold,
        "%",
        2.0,
    );
    report.note(format_args!("{:.0} ms and {cold:.1} s of wall time", 1e3 * warm));
    Ok(())
}
