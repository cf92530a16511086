//! `agon check`, and admission's report for a terminal.

use crate::options::{self, Limits};
use crate::venue::Venue;
use crate::{Output, Status, table};
use agon_runtime::admission::{Finding, Headroom, Limit, Price, Report};
use agon_runtime::{files, printable};
use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  agon check bot\n  agon check bot --class middle --positions failed"
)]
pub struct Arguments {
    agent: PathBuf,
    #[command(flatten)]
    venue: Venue,
    /// Write each position that it fails on to DIR, as a file for `agon call`
    #[arg(long, value_name = "DIR")]
    positions: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let Arguments { agent, venue, .. } = &arguments;
    let report = venue.try_with(agent, &arguments.limits.terms()?, |sandbox, conditions| {
        agon_kit::check(sandbox, agent, conditions)
    })?;
    let status = show(&report, out)?;
    let positions =
        report.problems.iter().filter_map(|problem| Some((problem, problem.position.as_ref()?)));
    for (number, (problem, (round, saved))) in (1..).zip(positions) {
        let Some(folder) = &arguments.positions else {
            if !out.json {
                writeln!(out, "`--positions DIR` writes the turns that failed, for `agon call`.")?;
            }
            break;
        };
        let file = folder.join(format!("{number}-{}.json", problem.code));
        files::write(&file, saved.as_bytes())?;
        if !out.json {
            let line = call_line(&arguments.agent, &file);
            writeln!(out, "{line} --round {round} --class {}", options::quoted(&report.class))?;
        }
    }
    Ok(status)
}

/// The start of the command that runs a saved turn.
pub fn call_line(agent: &Path, observation: &Path) -> String {
    format!("agon call {} --obs {}", options::quoted(agent), options::quoted(observation))
}

pub fn show(report: &Report, out: &mut Output) -> Result<Status> {
    if out.json {
        out.value(report)?;
    } else {
        print(report, out)?;
    }
    Ok(if report.admitted { Status::Done } else { Status::CheckFailed })
}

fn print(report: &Report, out: &mut Output) -> Result<()> {
    if report.headroom.len() > 1 {
        let rows = Vec::from_iter(report.headroom.iter().map(headroom));
        writeln!(
            out,
            "{}",
            table::draw(&["limit", "used", "allowed", "headroom", "where"], &rows)
        )?;
    }
    for Price { bytes, cap, place, .. } in &report.memory {
        writeln!(
            out,
            "its memory takes {} of {} in {place}",
            HumanBytes(*bytes),
            HumanBytes(*cap)
        )?;
    }
    if !report.memory.is_empty() {
        writeln!(out)?;
    }
    findings(report, out)?;
    let name = report.name.as_deref().unwrap_or("the agent");
    let verdict = match report.problems.len() {
        0 => format!("{name} is admitted to the class {}", report.class),
        1 => format!("{name} is NOT admitted to the class {}: 1 problem", report.class),
        count => format!("{name} is NOT admitted to the class {}: {count} problems", report.class),
    };
    Ok(writeln!(out, "{}", printable(&verdict))?)
}

pub fn findings(report: &Report, out: &mut Output) -> Result<()> {
    for (kind, findings) in [("warning", &report.warnings), ("error", &report.problems)] {
        for Finding { code, place, cause, fix, log, .. } in findings {
            writeln!(out, "{}", printable(&format!("{kind}[{code}] {place}: {cause}")))?;
            log.lines().try_for_each(|line| writeln!(out, "  | {}", printable(line)))?;
            writeln!(out, "  fix: {}\n", printable(fix))?;
        }
    }
    Ok(())
}

fn headroom(room @ Headroom { limit, used, allowed, place }: &Headroom) -> Vec<serde_json::Value> {
    let amount = |amount: u64| match limit {
        Limit::Fuel => HumanCount(amount).to_string(),
        Limit::Deadline => format!("{:.1} ms", amount as f64 / 1000.0),
        Limit::Size | Limit::Ram | Limit::Memory => HumanBytes(amount).to_string(),
    };
    let times = match 1.0 / room.share() {
        times if used > allowed || times <= 1.0 => "none".to_owned(),
        times if times < 100.0 => format!("{times:.1}x"),
        _ => "over 100x".to_owned(),
    };
    vec![json!(limit), json!(amount(*used)), json!(amount(*allowed)), json!(times), json!(place)]
}
