//! The commands that read a league's record, or copy it.

use super::Folder;
use crate::progress::{self, Count};
use crate::{Output, Status, options, table};
use agon_league::{EXPORTS, League, Parked, Phase, Standing, Viewer};
use agon_runtime::printable;
use anyhow::Result;
use indicatif::HumanBytes;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Standings {
    #[command(flatten)]
    folder: Folder,
    /// Only this class, by its own ratings
    #[arg(long)]
    class: Option<String>,
}

impl Standings {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        show_standings(&self.folder.open()?, self.class.as_deref(), out)
    }
}

pub fn show_standings(league: &League, class: Option<&str>, out: &mut Output) -> Result<Status> {
    let all = league.standings(Viewer::LOCAL, class)?;
    out.either(&all, |out| {
        let row = |Standing {
                       rank,
                       name,
                       owner,
                       class,
                       version,
                       rating,
                       mean,
                       uncertainty,
                       games,
                       ..
                   }: &Standing| {
            vec![
                json!(rank),
                json!(name),
                json!(owner),
                json!(class),
                json!(version),
                json!(rating),
                json!(format!("{mean:.1} ± {uncertainty:.1}")),
                json!(games),
            ]
        };
        let columns = ["rank", "entry", "owner", "class", "version", "rating", "skill", "games"];
        let what = if all.phase == Phase::Closed { "the final's Elo" } else { "the ladder" };
        writeln!(out, "{what}, with {} matches on record\n", all.matches)?;
        write!(out, "{}", table::draw(&columns, &Vec::from_iter(all.standings.iter().map(row))))
    })
}

pub fn status(league: &League, out: &mut Output) -> Result<Status> {
    let status = league.status(Viewer::LOCAL)?;
    out.either(&status, |out| {
        let agon_league::Status { phase, matches, owners, entries, testing, queued, disk, .. } = &status;
        writeln!(out, "phase: {}\nowners: {owners}\nactive entries: {entries}", json!(phase).as_str().unwrap_or_default())?;
        writeln!(out, "uploads waiting: {testing}\nmatches: {matches} on record, {queued} queued, {} parked", status.parked.len())?;
        let [total, database, replays, bundles] = [disk.total, disk.database, disk.replays, disk.bundles].map(HumanBytes);
        writeln!(out, "disk: {total}, of which {database} database and logs, {replays} replays, {bundles} bundles")?;
        if league.is_series() {
            writeln!(out, "tokens used: {}", status.tokens)?;
        }
        status.alerts.iter().try_for_each(|alert| writeln!(out, "ALERT: {}", printable(alert)))?;
        for Parked { job, versions, failure } in &status.parked {
            writeln!(out, "parked: job {job}, of versions {versions:?}: {}", printable(failure))?;
        }
        if status.void > 0 {
            writeln!(out, "void, since the game failed: {} matches, which count for nobody", status.void)?;
        }
        for Parked { job, versions, failure } in &status.voided {
            writeln!(out, "void: job {job}, of versions {versions:?}: {}", printable(failure))?;
        }
        status.benched.iter().try_for_each(|version| writeln!(out, "version {version} is not paired until `agon league retry`"))
    })
}

pub fn audit(league: &League, out: &mut Output) -> Result<Status> {
    let mut progress = Count::up_to(league.about(Viewer::LOCAL)?.matches as u32, "match");
    let audit = league.audit(|done| progress.reach(done as u32))?;
    drop(progress);
    out.either(&audit, |out| {
        audit.faults.iter().try_for_each(|fault| writeln!(out, "{}", printable(fault)))?;
        match audit.fault_count {
            0 => writeln!(
                out,
                "passed: {} matches verify, all ratings follow from them, and {} bundles are whole",
                audit.matches, audit.bundles
            ),
            count => writeln!(out, "NOT passed: {count} faults in {} matches", audit.matches),
        }
    })?;
    Ok(if audit.passed { Status::Done } else { Status::CheckFailed })
}

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    folder: Folder,
    /// `matches` has a row for each seat [default: matches; for a series, its data set]
    #[arg(long, value_parser = EXPORTS)]
    table: Option<String>,
    /// A new folder for a series' data set [default: DIR-data]
    #[arg(long, value_name = "FOLDER", conflicts_with = "table")]
    out: Option<PathBuf>,
    /// Name the owners even where the league uses pseudonyms
    #[arg(long)]
    real_names: bool,
}

impl Export {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let league = self.folder.open()?;
        if self.table.is_some() || self.out.is_none() && !league.is_series() {
            league.export(self.table.as_deref().unwrap_or("matches"), self.real_names, out)??;
            return Ok(Status::Done);
        }
        let beside = self.folder.path.canonicalize()?.into_os_string();
        let to = self
            .out
            .unwrap_or_else(|| std::ffi::OsString::from_iter([beside, "-data".into()]).into());
        let spinner = progress::spinner("verifying and writing".to_owned());
        let games = league.export_series(&to)?;
        drop(spinner);
        out.either(&json!({"games": games, "folder": to}), |out| {
            writeln!(
                out,
                "{} holds {games} games; start with its codebook.md",
                options::quoted(&to)
            )
        })
    }
}

#[derive(clap::Args)]
pub struct Backup {
    #[command(flatten)]
    folder: Folder,
    /// A new folder
    #[arg(long, value_name = "BACKUP")]
    out: PathBuf,
}

impl Backup {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        copy(&self.out, out, || Ok(self.folder.open()?.backup(&self.out)?))
    }
}

#[derive(clap::Args)]
pub struct Restore {
    backup: PathBuf,
    /// A new folder
    #[arg(value_name = "DIR")]
    to: PathBuf,
}

impl Restore {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        copy(&self.to, out, || Ok(agon_league::restore(&self.backup, &self.to)?))
    }
}

fn copy(to: &PathBuf, out: &mut Output, work: impl FnOnce() -> Result<i64>) -> Result<Status> {
    let spinner = progress::spinner("copying and checking".to_owned());
    let matches = work()?;
    drop(spinner);
    out.either(&json!({"matches": matches}), |out| {
        writeln!(out, "{} holds the league, with {matches} matches", options::quoted(to))
    })
}
