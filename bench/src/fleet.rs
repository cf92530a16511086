//! Workers against one process, and how many results one server can take.

use crate::arena::{Arena, agon};
use crate::league::{database, enter, found};
use crate::report::Report;
use crate::timing::medians;
use agon_league::runner::{Crew, Exam, Goal, Job, Ledger, Results, Runner, Stable};
use agon_league::{Error, League};
use agon_runtime::Package;
use agon_runtime::admission::Report as Verdict;
use agon_runtime::batch::Halt;
use anyhow::{Context, Result};
use cpu_time::{ProcessTime, ThreadTime};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const SETTINGS: &str = "seats: [2]\nturns: 200\nquotas: {matches_per_day: 100000000}";

/// Killed when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn start(folder: &Path, line: &str) -> Result<Process> {
    Ok(Process(
        agon()?
            .args(line.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?,
    ))
}

fn league_of(names: [&str; 2]) -> Result<(tempfile::TempDir, Arc<League>)> {
    let (folder, league) = found(SETTINGS)?;
    enter(&league, names.iter().flat_map(|name| Package::read(name.as_ref(), u64::MAX)))?;
    Ok((folder, league))
}

/// Turns on record in a second, with the default share of matches played twice.
fn pace(names: [&str; 2], on_workers: bool) -> Result<f64> {
    let (folder, _) = league_of(names)?;
    let (folder, mut running, mut options) = (folder.path(), Vec::new(), "--jobs 2".to_owned());
    if on_workers {
        let mut nats = Command::new("nats-server");
        let mut broker = nats
            .args("-js -sd nats -a 127.0.0.1 -p -1".split(' '))
            .current_dir(folder)
            .stderr(Stdio::piped())
            .spawn()?;
        let mut log = BufReader::new(broker.stderr.take().context("it is piped")?)
            .lines()
            .map_while(Result::ok);
        running.push(Process(broker));
        let address = log
            .find_map(|line| Some(line.split_once("client connections on ")?.1.to_owned()))
            .context("nats-server did not start")?;
        log.find(|line| line.contains("Server is ready"));
        std::thread::spawn(|| log.count());
        options = format!("--jobs 0 --nats {address}");
        for _ in 0..2 {
            running.push(start(folder, &format!("worker --jobs 1 --nats {address}"))?);
        }
    }
    running.push(start(folder, &format!("serve . --listen 127.0.0.1:0 {options}"))?);
    let turns_after = |seconds| {
        std::thread::sleep(Duration::from_secs(seconds));
        anyhow::Ok(
            database(folder)?
                .query_one("SELECT total(rounds) FROM matches", [], |row| row.get::<_, f64>(0))?,
        )
    };
    let (before, after) = (turns_after(1)?, turns_after(5)?);
    Ok((after - before) / 5.0)
}

pub fn measure(_: &Arena, report: &mut Report) -> Result<()> {
    for names in [["builtin:forager", "builtin:raider"], ["builtin:random", "bench/drifter"]] {
        let [own, fleet] = medians(3, || Ok([pace(names, false)?, pace(names, true)?]))?;
        report.at_least(
            format_args!("{}, two workers to two threads", names.join(" and ")),
            100.0 * fleet / own,
            "%",
            85.0,
        );
        report.note(format_args!("{fleet:.0} and {own:.0} turns a second"));
        intake(names, report)?;
    }
    Ok(())
}

/// Plays each job on the spot, and counts that time apart.
struct Stand {
    league: Arc<League>,
    stable: Stable<'static>,
    /// Playing, in CPU time and in wall time, and verifying.
    spent: Arc<Mutex<[Duration; 3]>>,
}

impl Crew for Stand {
    fn capacity(&self) -> usize {
        32
    }

    fn play(&self, id: i64, job: Job, results: Results) {
        let (wall, cpu) = (Instant::now(), ThreadTime::now());
        let played = job.play(&self.stable, &Halt::default());
        let (playing, cpu) = ([cpu.elapsed(), wall.elapsed()], ThreadTime::now());
        _ = results.send((
            id,
            played.and_then(|played| job.verify(&*self.league, played.bytes, Ledger::new(2))),
        ));
        let mut spent = self.spent.lock().expect("nothing panics");
        *spent = [spent[0] + playing[0], spent[1] + playing[1], spent[2] + cpu.elapsed()];
    }

    fn examine(&self, _: i64, _: Exam) -> agon_league::Result<Verdict> {
        Err(Error::host("nothing is uploaded"))
    }
}

/// The server's own work for each result, without the broker's.
fn intake(names: [&str; 2], report: &mut Report) -> Result<()> {
    const MATCHES: f64 = 192.0;
    let ((_folder, league), spent) = (league_of(names)?, Arc::<Mutex<[Duration; 3]>>::default());
    let (sandbox, shelf) = Box::leak(Box::new((league.sandbox()?, league.clone())));
    let mut runner = Runner::new(league.clone(), 0)?;
    runner.crew = Some(Box::new(Stand {
        league,
        stable: Stable::new(sandbox, &**shelf),
        spent: spent.clone(),
    }));
    let (wall, cpu) = (Instant::now(), ProcessTime::now());
    Arc::new(runner).play(Goal::Matches(MATCHES as i64), |_| ())?;
    let [playing, playing_wall, verifying] =
        spent.lock().expect("nothing panics").map(|time| time.as_secs_f64() * 1e3 / MATCHES);
    let [wall, cpu] =
        [wall.elapsed(), cpu.elapsed()].map(|time| time.as_secs_f64() * 1e3 / MATCHES);
    let (own, recording) = (cpu - playing, wall - playing_wall - verifying);
    report.note(format_args!("a match takes {playing:.1} ms to play; the server spends {own:.2} ms of CPU on it, {verifying:.2} of that verifying"));
    report.note(format_args!(
        "so one core takes {:.0} results a second and feeds {:.0} worker cores; recording takes {recording:.2} ms of wall time, which allows {:.0} a second",
        1e3 / own, playing / own, 1e3 / recording
    ));
    Ok(())
}
