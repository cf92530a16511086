//! A league against the bare match loop, and with a long record.

use crate::arena::{Arena, seconds};
use crate::report::Report;
use crate::scaling::resident_mib;
use crate::timing::medians;
use agon_league::runner::{Goal, Runner};
use agon_league::{League, MatchFilter, Viewer};
use agon_runtime::Package;
use anyhow::{Result, ensure};
use rusqlite::Connection;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;

const LIGHT: [&str; 2] = ["builtin:random", "bench/drifter"];

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    rate(arena, report)?;
    long_record(report)?;
    memory(report)
}

pub fn found(settings: &str) -> Result<(tempfile::TempDir, Arc<League>)> {
    // On the project's disk, since a temporary folder may be in RAM and never wait for a write.
    let folder = tempfile::tempdir_in("target")?;
    std::fs::write(
        folder.path().join("league.yaml"),
        format!("agon: 1\nname: bench\ngame: ants\n{settings}"),
    )?;
    let league = agon_league::init(folder.path(), "ants".as_ref(), Default::default())?;
    Ok((folder, Arc::new(league)))
}

pub fn database(folder: &Path) -> Result<Connection> {
    Ok(Connection::open(folder.join("store/league.db"))?)
}

pub fn enter(league: &League, packages: impl Iterator<Item = Package>) -> Result<()> {
    let sandbox = league.sandbox()?;
    for (owner, package) in packages.enumerate() {
        ensure!(
            league.add(&sandbox, &owner.to_string(), None, &package.to_bundle())?.hash.is_some(),
            "it is not admitted"
        );
    }
    Ok(())
}

fn light() -> impl Iterator<Item = Package> {
    LIGHT.iter().flat_map(|name| Package::read(name.as_ref(), u64::MAX))
}

/// In turns a second, since a league's seeds are its own.
fn rate(arena: &Arena, report: &mut Report) -> Result<()> {
    const MATCHES: usize = 200;
    let ((folder, league), agents) =
        (found("seats: [2]")?, [arena.load(LIGHT[0])?, arena.load(LIGHT[1])?]);
    enter(&league, light())?;
    let mut played = 0;
    let [bare, own, each] = medians(5, || {
        let turns = AtomicU32::new(0);
        let play = |game| {
            arena
                .play(&agents, None, (played + game) as u64)
                .map(|replay| _ = turns.fetch_add(replay.summary.rounds, Relaxed))
        };
        let bare = arena.on_all_cores(MATCHES, play)?;
        let own =
            seconds(folder.path(), &format!("league run . --matches {}", played + MATCHES), None)?;
        let own_turns: f64 = database(folder.path())?.query_one(
            "SELECT total(rounds) FROM matches WHERE id > ?",
            [played],
            |row| row.get(0),
        )?;
        played += MATCHES;
        Ok([f64::from(turns.into_inner()) / bare, own_turns / own, MATCHES as f64 / own])
    })?;
    report.at_least(
        "light agents, the league's rate to the bare loop's",
        100.0 * own / bare,
        "%",
        85.0,
    );
    let bytes = league.status(Viewer::LOCAL)?.disk.total / played as u64;
    report.note(format_args!(
        "{own:.0} and {bare:.0} turns a second; {each:.0} matches a second, at {bytes} bytes each"
    ));
    Ok(())
}

/// One real match, and copies of its rows among a thousand entries.
fn with_record(matches: usize) -> Result<(tempfile::TempDir, Arc<League>)> {
    let (folder, league) = found("seats: [2]\nturns: 1")?;
    enter(&league, light())?;
    Arc::new(Runner::new(league.clone(), 1)?).play(Goal::Matches(1), |_| ())?;
    let series = |from, to| {
        format!(
            "WITH RECURSIVE n (i) AS (SELECT {from} UNION ALL SELECT i + 1 FROM n WHERE i < {to})"
        )
    };
    let (entries, ids) = (series(3, 1000), series(2, matches));
    database(folder.path())?.execute_batch(&format!(
        "BEGIN;
         {entries} INSERT INTO owners SELECT i, i, 'k' || i, i, 0 FROM n;
         {entries} INSERT INTO entries (id, owner, name, record) SELECT i, i, name, record FROM n, entries WHERE id = 1;
         {entries} INSERT INTO versions (id, owner, entry, number, state, class, bundle, bytes, hash, submitted)
                   SELECT i, i, i, 1, state, class, bundle, bytes, hash, 0 FROM n, versions WHERE id = 1;
         {ids} INSERT INTO matches SELECT i, -i, stage, played, board, rounds, ending, digest, replay FROM n, matches WHERE id = 1;
         {ids} INSERT INTO seats SELECT i, seat, 1 + (i + seat * 500) % 1000, 1 + (i + seat * 500) % 1000, standing, mean, uncertainty
               FROM n, seats WHERE match = 1;
         UPDATE season SET matches = {matches}, roster = roster + 1;
         COMMIT; PRAGMA wal_checkpoint(TRUNCATE)"
    ))?;
    Ok((folder, league))
}

fn long_record(report: &mut Report) -> Result<()> {
    let leagues = [with_record(1000)?, with_record(1_000_000)?];
    let runners = [
        Arc::new(Runner::new(leagues[0].1.clone(), 1)?),
        Arc::new(Runner::new(leagues[1].1.clone(), 1)?),
    ];
    let mut compare = |what: &str, times: i64, work: &dyn Fn(usize, i64) -> Result<()>| {
        let time = |side: usize| {
            let (on_record, start) =
                (leagues[side].1.about(Viewer::LOCAL)?.matches, Instant::now());
            work(side, on_record).map(|()| start.elapsed().as_secs_f64() * 1e6 / times as f64)
        };
        let [short, long] = medians(5, || Ok([time(0)?, time(1)?]))?;
        report.at_most(
            format_args!("{what}, a million matches to a thousand"),
            long / short,
            "x",
            2.0,
        );
        report.note(format_args!("{long:.0} µs and {short:.0} µs"));
        anyhow::Ok(())
    };
    let list = |side: usize, entry, before, limit| {
        Ok(leagues[side]
            .1
            .matches(Viewer::LOCAL, MatchFilter { entry, before }, limit)
            .map(drop)?)
    };
    compare("standings of 1,000 entries", 20, &|side, _| {
        (0..20).try_for_each(|_| Ok(leagues[side].1.standings(Viewer::LOCAL, None).map(drop)?))
    })?;
    compare("50 matches from anywhere in the list", 100, &|side, all| {
        (10..110).try_for_each(|part| list(side, None, Some(all * part / 110), 50))
    })?;
    // Among a thousand matches an entry has only two.
    compare("an entry's last 2 matches", 500, &|side, _| {
        (2..502).try_for_each(|entry| list(side, Some(entry), None, 2))
    })?;
    compare("pairing, playing and recording a 1-turn match", 100, &|side, all| {
        Ok(runners[side].play(Goal::Matches(all + 100), |_| ())?)
    })
}

fn memory(report: &mut Report) -> Result<()> {
    const AGENTS: usize = 200;
    let ((_folder, league), small) =
        (found("turns: 1")?, Package::read(LIGHT[0].as_ref(), u64::MAX)?);
    // A custom section of 4 MiB.
    let large = [small.code(), b"\0\x80\x80\x80\x02", &vec![0; 4 << 20]].concat();
    let named = |number: usize| {
        let mut package = small.clone().with_code(large.clone());
        package.manifest.name.value = format!("agent {number}");
        package
    };
    enter(&league, (0..AGENTS).map(named))?;
    let (runner, before, mut most) = (Arc::new(Runner::new(league, 2)?), resident_mib()?, 0.0_f64);
    runner.play(Goal::Matches(500), |played| {
        most =
            if played % 20 == 0 { most.max(resident_mib().unwrap_or(f64::INFINITY)) } else { most }
    })?;
    report.at_most(
        format_args!("resident memory for playing {AGENTS} agents of 4.3 MiB"),
        most - before,
        " MiB",
        400.0,
    );
    Ok(())
}
