//! The commands that play a league's matches without a server.

use super::{Folder, records};
use crate::progress::Count;
use crate::{Output, Status, options};
use agon_league::runner::{Goal, Runner};
use agon_league::{Error, Estimate, Grading, League, Refusal, Viewer};
use agon_runtime::Sheet;
use agon_runtime::files::Draft;
use anyhow::{Result, ensure};
use clap::value_parser;
use indicatif::HumanDuration;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    folder: Folder,
    #[arg(long, value_name = "N")]
    matches: u32,
}

impl Run {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let league = Arc::new(self.folder.open()?);
        let runner = Runner::new(league.clone(), rayon::current_num_threads())?;
        runner.admit_waiting()?;
        play(runner, Goal::Matches(self.matches.into()), self.matches)?;
        records::show_standings(&league, None, out)
    }
}

/// `total` is how many matches will be on record.
fn play(runner: Runner, goal: Goal, total: u32) -> Result<()> {
    let (runner, mut progress) = (Arc::new(runner), Count::up_to(total, "match"));
    let halted = runner.clone();
    agon_server::on_signal(move || halted.halt.raise())?;
    runner.play(goal, |matches| progress.reach(matches as u32))?;
    ensure!(
        !runner.halt.is_raised(),
        "it was interrupted; what was played is on record, and the same command goes on"
    );
    Ok(())
}

#[derive(clap::Args)]
pub struct Close {
    #[command(flatten)]
    folder: Folder,
    /// Only say how long the final would take. Closing cannot be undone
    #[arg(long)]
    estimate: bool,
}

impl Close {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let league = Arc::new(self.folder.open()?);
        if league.is_series() {
            ensure!(!self.estimate, "a series has no final to estimate");
            league.close(Viewer::LOCAL)?;
            return super::series::show(&league, out);
        }
        let runner = match (!self.estimate)
            .then(|| Runner::new(league.clone(), rayon::current_num_threads()))
        {
            None | Some(Err(Error::Refused(Refusal::Busy, _))) => None,
            Some(runner) => Some(runner?),
        };
        runner.iter().try_for_each(Runner::admit_waiting)?;
        if !self.estimate {
            league.close(Viewer::LOCAL)?;
        }
        let estimate = league.estimate_final(Viewer::LOCAL)?;
        let Some(runner) = runner else {
            let who =
                if self.estimate { "" } else { "; the process that runs the league is playing it" };
            return out.either(&estimate, |out| writeln!(out, "{}{who}", describe(&estimate)));
        };
        play(
            runner,
            Goal::Matches(i64::MAX),
            league.about(Viewer::LOCAL)?.matches as u32 + estimate.matches as u32,
        )?;
        records::show_standings(&league, None, out)
    }
}

fn describe(Estimate { entries, matches, cpu_seconds }: &Estimate) -> String {
    let cores = rayon::current_num_threads();
    let time = cpu_seconds.map_or(
        "nothing has played yet, so its time is not known".to_owned(),
        |seconds| {
            format!(
                "about {} on {cores} cores",
                HumanDuration(Duration::from_secs_f64(seconds / cores as f64))
            )
        },
    );
    format!("a final of {matches} matches among {entries} entries: {time}")
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  agon league grade course --as-of '2030-05-01 18:00' --against builtin:forager builtin:raider --out grades.csv"
)]
pub struct Grade {
    #[command(flatten)]
    folder: Folder,
    /// In the league's time zone; a date alone is that day's end [default: when it closes, or now]
    #[arg(long, value_name = "TIME")]
    as_of: Option<String>,
    /// [default: the game's scripted built-in agents]
    #[arg(long, num_args = 1.., value_name = "AGENT")]
    against: Vec<PathBuf>,
    /// For each opponent. Each is played from every seat
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=100_000))]
    seeds: u32,
    /// Write the CSV here [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Grade {
    pub fn run(mut self, out: &mut Output) -> Result<Status> {
        let league: League = self.folder.open()?;
        if self.against.is_empty() {
            self.against = options::scripted_builtins(&league.about(Viewer::LOCAL)?.game);
        }
        let (sandbox, file) = (league.sandbox()?, self.out.as_deref().map(Draft::new).transpose()?);
        let opponents = options::load_agents(&sandbox, &self.against, u64::MAX)?;
        let (grading, mut progress) = (
            Grading { as_of: self.as_of.as_deref(), opponents: &opponents, seeds: self.seeds },
            None,
        );
        let (columns, rows) = league.grade(&sandbox, &grading, |done, all| {
            progress.get_or_insert_with(|| Count::up_to(all as u32, "owner")).reach(done as u32)
        })?;
        drop(progress);
        let mut csv = Vec::new();
        let mut sheet = Sheet::new(&mut csv, columns.clone())?;
        rows.iter().try_for_each(|row| sheet.add(row)).and_then(|()| sheet.finish())?;
        if let Some(mut file) = file {
            file.append(&std::mem::take(&mut csv)).and_then(|()| file.finish())?;
        }
        let objects = rows
            .into_iter()
            .map(|row| serde_json::Map::from_iter(columns.iter().cloned().zip(row)));
        out.either(&Vec::from_iter(objects), |out| out.write_all(&csv))
    }
}
