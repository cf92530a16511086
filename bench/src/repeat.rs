//! The same matches on what might as well be five machines. Whole replays are compared, fuel and all.

use crate::arena::{Arena, seconds};
use crate::report::Report;
use agon_games::{Seed, Setup};
use agon_runtime::{Agent, Allocator, Label, Match, Pace, Replay, Sandbox, Settings, games, play};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

const MATCHES: u64 = 1000;

/// Each game's scripted agents. Ants also has a network, and both have a Python agent.
const SCRIPTED: [(&str, &str); 2] =
    [("ants", "random forager raider scent"), ("land-wars", "turtle expander diplomat")];
const NETWORK: &str = "sample-agents/networks/apprentice";

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (game, _) in SCRIPTED {
        seconds(folder.path(), &format!("new {game} --game {game} --lang python"), None)?;
        seconds(folder.path(), &format!("build {game}"), None)?;
    }
    let on = |settings, threads, spinners| {
        let (sandbox, done) = (Sandbox::new(settings)?, AtomicBool::new(false));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        std::thread::scope(|scope| {
            for _ in 0..spinners {
                scope.spawn(|| std::iter::repeat_with(|| done.load(Relaxed)).find(|&done| done));
            }
            let pace = if threads == 1 { Pace::InTurn } else { Pace::SideBySide };
            let played = play_all(arena, &sandbox, folder.path(), &pool, pace);
            done.store(true, Relaxed);
            played
        })
    };
    let (usual, cores) = (Settings::default, std::thread::available_parallelism()?.get());
    let first = on(usual(), 1, 0)?;
    let digests = BTreeSet::from_iter(first.iter().map(|replay| &replay.summary.digest));
    ensure!(digests.len() == first.len(), "some matches are the same");
    for (what, settings, threads, spinners) in [
        ("on 8 threads", usual(), 8, 0),
        ("with a busy loop on each core", usual(), cores, cores),
        (
            "with on-demand allocation",
            Settings { allocator: Allocator::OnDemand, ..usual() },
            cores,
            0,
        ),
        ("compiled for the oldest CPUs", Settings { is_baseline: true, ..usual() }, cores, 0),
    ] {
        let (start, again) = (Instant::now(), on(settings, threads, spinners)?);
        let differing =
            first.iter().zip(&again).filter(|(a, b)| a.to_bytes() != b.to_bytes()).count();
        report.at_most(
            format_args!("of {MATCHES} replays, those that differ {what}"),
            differing as f64,
            "",
            0.0,
        );
        report.note(format_args!("{:.0} s", start.elapsed().as_secs_f64()));
    }
    let seated = |name: &str| {
        first
            .iter()
            .filter(|replay| replay.header.entrants.iter().any(|one| one.name == name))
            .count()
    };
    report.note(format_args!(
        "the network is in {}, and Python in {}",
        seated("apprentice"),
        seated("ants") + seated("land-wars")
    ));
    Ok(())
}

fn play_all(
    arena: &Arena,
    sandbox: &Sandbox,
    folder: &Path,
    pool: &rayon::ThreadPool,
    pace: Pace,
) -> Result<Vec<Replay>> {
    let field = |(game, scripted): (&str, &str)| -> Result<Vec<Arc<Agent>>> {
        let scripted = scripted.split(' ').map(|name| PathBuf::from(format!("builtin:{name}")));
        let names =
            scripted.chain((game == "ants").then(|| NETWORK.into())).chain([folder.join(game)]);
        names.map(|name| Ok(Arc::new(agon_kit::load(sandbox, &name, u64::MAX)?))).collect()
    };
    let fields = [field(SCRIPTED[0])?, field(SCRIPTED[1])?];
    let play_one = |number: u64| {
        let (seed, which) = (Seed::from(number), usize::from(number.is_multiple_of(4)));
        let (game, field, mut dice) =
            (games::find(SCRIPTED[which].0.as_ref())?, &fields[which], seed.dice());
        let (seats, turns) = if which == 0 {
            (dice.within(2..=4), Some(dice.within(10..=60) as u32))
        } else {
            (6, None)
        };
        let agents = Vec::from_iter((0..seats).map(|_| field[dice.below(field.len())].clone()));
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        let referee =
            Match::new(game, &Setup { turns, ..Setup::new(seats, seed) }, &arena.terms, entrants)?;
        let replay = play(sandbox, referee, &agents, pace, |_| Ok(()))?;
        let fallbacks = Vec::<&Label>::from_iter(
            replay.summary.seats.iter().flat_map(|seat| seat.fallbacks.keys()),
        );
        ensure!(
            fallbacks.is_empty(),
            "match {number} shows less than it might, since seats fell back: {fallbacks:?}"
        );
        Ok(replay)
    };
    pool.install(|| (0..MATCHES).into_par_iter().map(play_one).collect())
}
