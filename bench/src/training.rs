//! A batch of matches through Python, against the same loop in Rust and against Kaggle's halite.

use crate::arena::{Arena, python};
use crate::report::Report;
use crate::timing::medians;
use agon_games::ants::Ants;
use agon_runtime::Agent;
use agon_training::{Actions, Array, Batch, Boards, Given, Plan, Step, View};
use agon_values::Dtype;
use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use std::sync::Arc;
use std::time::Instant;

const MANIFEST: &str = "manifests/networks/seven-planes.yaml";
/// Matches, and the steps that are timed.
const BATCHES: [(usize, i64); 3] = [(1, 8000), (64, 300), (1024, 20)];

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    for answer in ["orders", "outputs"] {
        for (matches, steps) in BATCHES {
            let [wall, cpu, python_wall, python_cpu, halite, made] = medians(3, || {
                let [wall, cpu, made] = in_rust(arena, matches, steps, answer == "outputs")?;
                let [python_wall, python_cpu, same] = figures(&[
                    "bench/training.py",
                    &matches.to_string(),
                    &steps.to_string(),
                    answer,
                ])?;
                ensure!(made == same, "the loops differ: {made} moves in Rust, {same} in Python");
                let [halite] = figures(&["bench/halite.py"])?;
                Ok([wall, cpu, python_wall, python_cpu, halite, made])
            })?;
            let (what, share) =
                (format!("batch of {matches}, {answer}"), 100.0 * wall / python_wall);
            if matches >= 64 {
                report.at_least(format_args!("{what}, Python's pace to Rust's"), share, "%", 80.0);
                report.at_least(
                    format_args!("{what}, for each core, to halite"),
                    halite / python_cpu,
                    "x",
                    10.0,
                );
            } else {
                report.note(format_args!(
                    "{what}: {share:.0}% of Rust's pace, {:.1}x halite's",
                    halite / python_cpu
                ));
            }
            let [wall, cpu, python_wall, python_cpu, halite] =
                [wall, cpu, python_wall, python_cpu, halite].map(|us| 1e6 / us);
            report.note(format_args!(
                "seat-turns a second: Python {python_wall:.0}, Rust {wall:.0}; a CPU second: Python {python_cpu:.0}, Rust {cpu:.0}, halite {halite:.0}; {:.1} ants a seat",
                made / (2 * matches) as f64 / (steps + 2) as f64
            ));
        }
    }
    Ok(())
}

pub fn leaks(_: &Arena, report: &mut Report) -> Result<()> {
    let [early, late, blocks, later] = figures(&["bench/leaks.py", "1000000"])?;
    report.at_most("resident memory, after a million steps to 200,000", late / early, "x", 1.02);
    report.note(format_args!("{early} and {late} KiB; Python holds {blocks} and {later} blocks"));
    Ok(())
}

fn figures<const N: usize>(arguments: &[&str]) -> Result<[f64; N]> {
    python(arguments)?
        .try_into()
        .ok()
        .with_context(|| format!("{arguments:?} did not print {N} numbers"))
}

/// As `bench/training.py`: each ant walks straight, and turns every 16 steps. Two steps warm up.
fn in_rust(arena: &Arena, matches: usize, steps: i64, through_adapter: bool) -> Result<[f64; 3]> {
    let trainee = Agent::without_component(&arena.sandbox, MANIFEST.as_ref(), u64::MAX)?;
    let plan = Plan {
        sandbox: &arena.sandbox,
        game: &Ants,
        trainee: Arc::new(trainee),
        players: vec![None, None],
        boards: Boards::Sides([64, 96]),
        turns: None,
        options: Default::default(),
        terms: arena.terms.clone(),
        strict: true,
        restarts: true,
    };
    let mut batch = Batch::new(plan, matches, 1, None)?;
    let (mut last, mut made) = (batch.reset(None, &mut || false)?, 0);
    let mut start = (Instant::now(), ProcessTime::now());
    for step in -2..steps {
        if step == 0 {
            start = (Instant::now(), ProcessTime::now());
        }
        let ids = fact(&last, "ids")?;
        let each = ids.data.as_chunks().0.iter().map(|&id| i64::from_le_bytes(id));
        let moves = each.map(|id| (id + (step + 2) / 16) & 3);
        made += fact(&last, "mask")?.data.iter().filter(|&&is_ant| is_ant == 1).count();
        let (dtype, shape, data) = if through_adapter {
            let policy =
                |chosen| [0, 1, 2, 3, 4].map(|each| f32::from(each == chosen).to_le_bytes());
            let policies = Vec::from_iter(moves.map(policy)).into_flattened();
            (Dtype::F32, [&ids.shape[..], &[5]].concat(), policies.into_flattened())
        } else {
            (
                Dtype::I64,
                ids.shape.clone(),
                Vec::from_iter(moves.map(i64::to_le_bytes)).into_flattened(),
            )
        };
        let given = Given::Stacked(View { dtype, shape: &shape, data: &data });
        let actions = match through_adapter {
            true => Actions { outputs: vec![("policy", given)], orders: None },
            false => Actions { outputs: Vec::new(), orders: Some(given) },
        };
        last = batch.step(&actions, &mut || false)?;
    }
    let each = 1e6 / steps as f64 / (2 * matches) as f64;
    Ok([
        start.0.elapsed().as_secs_f64() * each,
        start.1.elapsed().as_secs_f64() * each,
        made as f64,
    ])
}

fn fact<'a>(step: &'a Step, name: &str) -> Result<&'a Array> {
    step.seen.facts.iter().find(|fact| fact.0 == name).map(|fact| &fact.1).context("no such fact")
}
