//! A network's whole sandboxed turn, beside native onnxruntime and tract.

use crate::arena::{Arena, python};
use crate::report::Report;
use crate::timing::{cpu_us_each, medians};
use agon_games::ants::Ants;
use agon_games::ants::map::Blueprint;
use agon_games::{Game, Observation, Seed};
use agon_runtime::Seat;
use anyhow::{Context, Result, anyhow};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

const MODELS: [&str; 5] = ["trunk-micro", "trunk-nano", "micro", "nano", "small"];
/// Channels, then dilations.
const TRUNKS: [&str; 3] = ["24 1 2 4 8", "32 1 3 5 7", "30 2 4 8 1"];
/// Ants, their clusters, and how far they spread.
const COLONIES: [(usize, usize, f64); 3] = [(10, 2, 4.0), (50, 4, 6.0), (200, 6, 8.0)];
const PLACEMENTS: u64 = 5;

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (manifest, model) = (folder.path().join("agent.yaml"), folder.path().join("net.onnx"));
    std::fs::copy("manifests/networks/seven-planes.yaml", &manifest)?;
    let path = model.to_str().context("the path is not text")?;
    for trunk in TRUNKS {
        python(
            &[&["bench/engines.py", "--trunk", path], &Vec::from_iter(trunk.split(' '))[..]]
                .concat(),
        )?;
        let (ours, theirs) = time(arena, &manifest, path, [128, 128])?;
        headline(report, &format!("a trunk of {trunk}"), ours[1], theirs);
    }
    let Some(data) = std::env::var_os("AGON_BENCH_DATA") else {
        println!("  SKIPPED the shared models, since AGON_BENCH_DATA is not set");
        return Ok(());
    };
    for name in MODELS {
        std::fs::write(
            &model,
            std::fs::read(Path::new(&data).join(format!("models/{name}.onnx")))?,
        )?;
        for [rows, cols] in [[64, 96], [128, 128]] {
            let (ours, [onnxruntime, tract]) = time(arena, &manifest, path, [rows, cols])?;
            let slowest = ours.into_iter().fold(0.0, f64::max);
            report.at_most(
                format_args!("{name} on {rows}x{cols}, the slowest to tract"),
                slowest / tract,
                "x",
                if name == "small" { 1.5 } else { 1.0 },
            );
            report.note(format_args!("ms: {ours:.2?} for 10, 50 and 200 ants; onnxruntime {onnxruntime:.2}, tract {tract:.2}"));
            if (name, rows) == ("trunk-micro", 128) {
                headline(report, name, ours[1], [onnxruntime, tract]);
            }
        }
    }
    Ok(())
}

fn headline(report: &mut Report, name: &str, ours: f64, [onnxruntime, tract]: [f64; 2]) {
    report.at_least(
        format_args!("{name}, 50 ants, onnxruntime to Agon"),
        onnxruntime / ours,
        "x",
        2.0,
    );
    report.at_least(format_args!("{name}, 50 ants, tract to Agon"), tract / ours, "x", 5.0);
    report.note(format_args!("ms: {ours:.2}; onnxruntime {onnxruntime:.2}, tract {tract:.2}"));
}

/// Milliseconds: ours for each colony, as the median over its placements; and the two engines'.
fn time(
    arena: &Arena,
    manifest: &Path,
    model: &str,
    sides: [usize; 2],
) -> Result<([f64; 3], [f64; 2])> {
    let agent = Arc::new(agon_kit::load(&arena.sandbox, manifest, u64::MAX)?);
    let seat = Seat::new(agent, 0, Seed::from(0), arena.terms.limits(sides[0] * sides[1]));
    let mut seed = 0;
    let ours = medians(PLACEMENTS as usize, || {
        seed += 1;
        let mut times = [0.0; 3];
        for (time, colony) in times.iter_mut().zip(COLONIES) {
            let view = place(sides, colony, seed)?;
            let turn = || {
                seat.call(&arena.sandbox, &view, 1)?
                    .answer
                    .map(drop)
                    .map_err(|fault| anyhow!("{fault}"))
            };
            turn()?;
            *time = cpu_us_each(|| (0..3).try_for_each(|_| turn()).map(|()| 3))? / 1e3;
        }
        Ok(times)
    })?;
    let theirs =
        python(&["bench/engines.py", model, &sides[0].to_string(), &sides[1].to_string()])?;
    Ok((ours, theirs.try_into().map_err(|_| anyhow!("bench/engines.py did not print two times"))?))
}

/// Ants in normal clusters, on a generated board that is all in sight.
fn place(
    [rows, cols]: [usize; 2],
    (ants, clusters, spread): (usize, usize, f64),
    seed: u64,
) -> Result<Observation> {
    let mut dice = Seed::from(seed).dice();
    let centres = Vec::from_iter((0..clusters).map(|_| [dice.below(rows), dice.below(cols)]));
    let mut scatter = |count: usize| {
        let mut cells = BTreeSet::new();
        while cells.len() < count {
            let mut near = |centre: usize, side: usize| {
                let normal = (0..12).map(|_| dice.below(1001) as f64 / 1000.0).sum::<f64>() - 6.0;
                (centre as f64 + spread * normal).round().rem_euclid(side as f64) as usize
            };
            let [row, col] = centres[cells.len() % clusters];
            cells.insert([near(row, rows), near(col, cols)]);
        }
        Vec::from_iter(cells)
    };
    let (mine, food, foes) = (scatter(ants), scatter(ants / 4), scatter(ants / 4));
    let blueprint = Blueprint { rows: Some(rows), cols: Some(cols), ..Blueprint::for_players(2) };
    let map: serde_json::Value =
        serde_json::from_str(&blueprint.generate(Seed::from(seed))?.to_source())?;
    let seen = serde_json::json!({
        "size": [rows, cols], "ids": Vec::from_iter(0..ants), "mine": mine, "food": food,
        "foes": Vec::from_iter(foes.iter().map(|&[row, col]| [row, col, 1])), "hills": [[centres[0][0], centres[0][1], 0]],
        "water": {"rle": map["water"]}, "vis": {"rle": [1, rows * cols]},
    });
    Ok(Ants.read_observation(seen.to_string())?)
}
