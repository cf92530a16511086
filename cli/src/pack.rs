//! `agon pack` and `agon check`.

use crate::options::ClassChoice;
use crate::{Output, Status, progress};
use agon_kit::{Draft, Trial, Verdict};
use agon_runtime::{Problem, Sandbox, Settings, files, printable};
use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Pack {
    agent: PathBuf,
    /// Write the bundle here, usually as NAME.agon
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    class: ClassChoice,
}

#[derive(clap::Args)]
pub struct Check {
    agent: PathBuf,
    #[command(flatten)]
    class: ClassChoice,
}

#[derive(Serialize)]
struct Report {
    name: String,
    size: u64,
    /// The first class that it fits.
    class: Option<String>,
    worst_case_fuel: Option<u64>,
    /// Why it does not fit the others.
    misfits: Vec<Misfit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engine_ops: Option<BTreeSet<String>>,
}

#[derive(Serialize)]
struct Misfit {
    class: String,
    cause: String,
}

pub fn pack(Pack { agent, out: file, class }: Pack, out: &mut Output) -> Result<Status> {
    let (draft, report) = assess(&agent, &class)?;
    if let Some(last) = report.misfits.last().filter(|_| report.class.is_none()) {
        let cause =
            format!("it fails a trial turn under the class `{}`: {}", last.class, last.cause);
        return Err(Problem::new(
            agent.display(),
            cause,
            "correct that; `agon call` shows a turn's inputs and outputs",
        )
        .into());
    }
    files::write(&file, &draft.package.to_bundle()[..])?;
    report.print(out)
}

pub fn check(Check { agent, class }: Check, out: &mut Output) -> Result<Status> {
    assess(&agent, &class)?.1.print(out)
}

fn assess(agent: &Path, choice: &ClassChoice) -> Result<(Draft, Report)> {
    let (classes, _spinner) = (choice.candidates()?, progress::spinner("trying it".to_owned()));
    let draft = Draft::read(agent, choice.largest_size()?)?;
    let sandbox = Sandbox::new(Settings::default())?;
    let trial = Trial::new(&sandbox, &draft)?;
    let (name, engine_ops) = (draft.package.manifest.name.value.clone(), draft.engine_ops.clone());
    let mut report = Report {
        name,
        size: trial.size,
        class: None,
        worst_case_fuel: None,
        misfits: Vec::new(),
        engine_ops,
    };
    for class in classes {
        let cause = match trial.under(&class)? {
            Verdict::Fits { fuel } => {
                (report.class, report.worst_case_fuel) = (Some(class.name), Some(fuel));
                break;
            }
            Verdict::TooLarge => format!("it is larger than {}", HumanBytes(class.size.0)),
            Verdict::Fails(fault) => fault.to_string(),
        };
        report.misfits.push(Misfit { class: class.name, cause });
    }
    Ok((draft, report))
}

impl Report {
    fn print(&self, out: &mut Output) -> Result<Status> {
        let status = if self.class.is_some() { Status::Done } else { Status::CheckFailed };
        if out.json {
            out.value(self)?;
            return Ok(status);
        }
        writeln!(out, "{}: {}", printable(&self.name), HumanBytes(self.size))?;
        if let Some(ops) = self.engine_ops.as_ref().filter(|ops| !ops.is_empty()) {
            writeln!(
                out,
                "the general engine is included, for: {}",
                printable(&Vec::from_iter(ops.iter().cloned()).join(", "))
            )?;
        }
        for Misfit { class, cause } in &self.misfits {
            writeln!(out, "{}", printable(&format!("not {class}: {cause}")))?;
        }
        if let Some((class, fuel)) = self.class.as_ref().zip(self.worst_case_fuel) {
            writeln!(
                out,
                "fits {}, with {} fuel on a crowded board",
                printable(class),
                HumanCount(fuel)
            )?;
        }
        Ok(status)
    }
}
