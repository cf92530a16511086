//! What every section needs to play.

use agon_games::ants::Ants;
use agon_games::{Seed, Setup};
use agon_runtime::{Agent, Classes, Match, Pace, Replay, Sandbox, Settings, Terms, play};
use anyhow::{Result, ensure};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

pub struct Arena {
    pub sandbox: Sandbox,
    pub terms: Terms,
}

impl Arena {
    pub fn new() -> Result<Arena> {
        let terms = Terms::of(Classes::default().get("open")?);
        Ok(Arena { sandbox: Sandbox::new(Settings::default())?, terms })
    }

    pub fn load(&self, name: &str) -> Result<Arc<Agent>> {
        Ok(Arc::new(Agent::load(&self.sandbox, name.as_ref(), self.terms.class.size.0)?))
    }

    pub fn referee(
        &self,
        agents: &[Arc<Agent>],
        map: Option<&str>,
        seed: impl Into<Seed>,
    ) -> Result<Match> {
        let (seed, map) = (seed.into(), map.map(str::to_owned));
        let setup =
            Setup { options: Default::default(), seats: agents.len(), seed, turns: None, map };
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        Ok(Match::new(&Ants, &setup, &self.terms, entrants)?)
    }

    /// A whole match, set-up included. A fallback would flatter its time, so it is an error.
    pub fn play(
        &self,
        agents: &[Arc<Agent>],
        map: Option<&str>,
        seed: impl Into<Seed>,
    ) -> Result<Replay> {
        let referee = self.referee(agents, map, seed)?;
        let replay = play(&self.sandbox, referee, agents, Pace::InTurn, |_| Ok(()))?;
        let seats = &replay.summary.seats;
        ensure!(seats.iter().all(|seat| seat.fallbacks.is_empty()), "a seat fell back: {seats:?}");
        Ok(replay)
    }

    /// The bare match loop: the wall time for a thread on each core to play so many jobs.
    pub fn on_all_cores(
        &self,
        jobs: usize,
        play: impl Fn(usize) -> Result<()> + Sync,
    ) -> Result<f64> {
        let (cores, next, start) =
            (std::thread::available_parallelism()?.get(), AtomicUsize::new(0), Instant::now());
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&job| job < jobs)
                .try_for_each(&play)
        };
        std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
            threads.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
        })?;
        Ok(start.elapsed().as_secs_f64())
    }
}

/// The command that was built with this one.
pub fn agon() -> Result<Command> {
    Ok(Command::new(std::env::current_exe()?.with_file_name("agon")))
}

/// A file in the folder that an environment variable names, or `None` without the variable.
pub fn outside_file(variable: &str, name: &str) -> Result<Option<String>> {
    let Some(folder) = std::env::var_os(variable) else {
        println!("  SKIPPED {name}, since {variable} is not set");
        return Ok(None);
    };
    Ok(Some(std::fs::read_to_string(Path::new(&folder).join(name))?))
}

pub fn map_of_2011(name: &str) -> Result<Option<String>> {
    outside_file("AGON_ANTS_DATA", &format!("maps/{name}.map"))
}

/// The numbers that a script prints on lines of their own.
pub fn python(arguments: &[&str]) -> Result<Vec<f64>> {
    let run = Command::new("python3").args(arguments).output()?;
    ensure!(run.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&run.stderr));
    Ok(String::from_utf8(run.stdout)?.lines().filter_map(|line| line.parse().ok()).collect())
}

/// The wall time of a whole `agon` process.
pub fn seconds(folder: &Path, line: &str, cache: Option<&Path>) -> Result<f64> {
    let mut command = agon()?;
    command
        .args(line.split(' '))
        .current_dir(folder)
        .envs(cache.map(|cache| ("AGON_CACHE", cache)));
    let start = Instant::now();
    let output = command.output()?;
    ensure!(output.status.success(), "agon {line}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(start.elapsed().as_secs_f64())
}
