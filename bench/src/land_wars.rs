//! Land Wars: scripted agents against native ones, and rounds against their slowest model.

use crate::arena::Arena;
use crate::native::{Step, natively};
use crate::report::Report;
use crate::timing::{cpu_us_each, medians};
use agon_games::land_wars::{LandWars, ROUNDS, SEATS};
use agon_games::{Seed, Setup};
use agon_runtime::llm::{Grants, Journal, Models};
use agon_runtime::{Agent, Match, Pace, Table, play};
use agon_test_endpoint::{Endpoint, Response};
use anyhow::{Result, ensure};
use std::sync::Arc;
use std::time::{Duration, Instant};

const GAMES: u32 = 10;

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    scripted(arena, report)?;
    [250, 1000].into_iter().try_for_each(|ms| slow_models(arena, report, ms))
}

fn referee(arena: &Arena, agents: &[Arc<Agent>], seed: u32) -> Result<Match> {
    let (setup, entrants) = (
        Setup::new(SEATS, Seed::from(u64::from(seed))),
        agents.iter().map(|agent| agent.entrant()),
    );
    Ok(Match::new(&LandWars, &setup, &arena.terms, entrants.collect())?)
}

fn scripted(arena: &Arena, report: &mut Report) -> Result<()> {
    let kinds: [(_, Step); 3] =
        [("turtle", turtle::step), ("expander", expander::step), ("diplomat", diplomat::step)];
    let (names, steps): (Vec<_>, Vec<_>) = kinds.repeat(2).into_iter().unzip();
    let agents: Vec<_> =
        names.iter().map(|name| arena.load(&format!("builtin:{name}"))).collect::<Result<_>>()?;
    let sandboxed = |seed| {
        Ok(play(&arena.sandbox, referee(arena, &agents, seed)?, &agents, Pace::InTurn, |_| Ok(()))?)
    };
    let native = |seed| natively(referee(arena, &agents, seed)?, &steps, |_| ());
    ensure!(
        sandboxed(1)?.summary.digest == native(1)?.summary.digest,
        "the two sides played different games"
    );
    let time = |game: &dyn Fn(u32) -> Result<_>| {
        cpu_us_each(|| (0..GAMES).try_for_each(|seed| game(seed).map(drop)).map(|()| GAMES))
    };
    let [sandboxed, native] = medians(15, || Ok([time(&sandboxed)?, time(&native)?]))?;
    report.at_most("a scripted game, sandboxed to native", sandboxed / native, "x", 2.0);
    report.note(format_args!(
        "ms a game: {:.2} sandboxed, {:.2} native",
        sandboxed / 1e3,
        native / 1e3
    ));
    Ok(())
}

/// The six models take from half of `slowest_ms` to all of it.
fn slow_models(arena: &Arena, report: &mut Report, slowest_ms: u64) -> Result<()> {
    let endpoint = Endpoint::start(move |request| {
        let tenths: u64 = request.model().parse().unwrap_or(10);
        std::thread::sleep(Duration::from_millis(slowest_ms * tenths / 10));
        Response::says(&request.sheet().to_string())
    })?;
    let (folder, models) = (tempfile::tempdir()?, 5..=10);
    let file = folder.path().join("llms.yaml");
    std::fs::write(
        &file,
        String::from_iter(
            models.clone().map(|n| format!("m{n}: {{url: '{}', model: '{n}'}}\n", endpoint.url)),
        ),
    )?;
    let agents: Vec<_> =
        models.map(|n| arena.load(&format!("builtin:llm=m{n}"))).collect::<Result<_>>()?;
    let (grants, journal) = (
        &Grants::read(&file, &agents)?,
        &Journal::begin(folder.path(), &().into(), Seed::from(1))?,
    );
    let (referee, start) = (referee(arena, &agents, 1)?, Instant::now());
    let table = Table::new(&arena.sandbox, &referee, &agents, Pace::InTurn)?
        .with_models(Some(Models::new(grants, journal)));
    let seats = table.play(referee, |_| Ok(()))?.summary.seats;
    let round_ms = start.elapsed().as_secs_f64() * 1e3 / ROUNDS as f64;
    ensure!(seats.iter().all(|seat| seat.fallbacks.is_empty()), "a seat fell back: {seats:?}");
    report.at_most(
        format_args!("a round to its slowest reply of {slowest_ms} ms"),
        round_ms / slowest_ms as f64,
        "x",
        1.1,
    );
    report.note(format_args!("{round_ms:.1} ms of wall time a round, the journal included"));
    Ok(())
}
