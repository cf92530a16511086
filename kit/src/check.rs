//! Admission on the author's machine, where a manifest may still name a model.

use crate::Draft;
use agon_runtime::admission::{Conditions, Report, admit};
use agon_runtime::{Class, Package, Problem, Result, Sandbox, Terms, files};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

/// Far above any class's size. The league has the limit that counts.
const MAX_UPLOAD: u64 = 1 << 30;

/// What a league with these conditions would say.
pub fn check(sandbox: &Sandbox, name: &Path, conditions: Conditions) -> Result<Report> {
    // A path that leads nowhere is a slip in the command, not a finding.
    if !is_builtin(name) {
        Package::locate(name)?;
    }
    admit(sandbox, conditions, |max_size, found| {
        Ok(Draft::of(Package::examine(name, max_size, found)?)?.package)
    })
}

/// An agent that is ready to be written as a bundle.
pub struct Packed {
    pub draft: Draft,
    pub bundle: Vec<u8>,
    /// One for each class that was tried. Only the last can admit it.
    pub reports: Vec<Report>,
}

#[derive(Serialize)]
pub struct Summary<'a> {
    pub name: &'a str,
    pub size: u64,
    /// The first class that admits it.
    pub class: Option<&'a str>,
    pub worst_case_fuel: Option<u64>,
    /// Why the others do not.
    pub misfits: Vec<Misfit<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine_ops: Option<&'a BTreeSet<String>>,
}

#[derive(Serialize)]
pub struct Misfit<'a> {
    pub class: &'a str,
    pub cause: &'a str,
}

impl Packed {
    pub fn summary(&self) -> Summary<'_> {
        let fitting = self.reports.last().filter(|report| report.admitted);
        let misfits = self.reports.iter().filter_map(|report| {
            Some(Misfit { class: &report.class, cause: &report.problems.first()?.cause })
        });
        Summary {
            name: &self.draft.package.manifest.name,
            size: self.draft.package.size(),
            class: fitting.map(|report| report.class.as_str()),
            worst_case_fuel: fitting.and_then(|report| report.worst_case_fuel),
            misfits: misfits.collect(),
            engine_ops: self.draft.engine_ops.as_ref(),
        }
    }
}

/// Tries the classes in order, in place of the conditions' own, until one admits it. An agent that no league would admit is still
/// packed, since it can be played locally, but one that cannot play a single turn is not.
pub fn pack(
    sandbox: &Sandbox,
    name: &Path,
    classes: Vec<Class>,
    conditions: Conditions,
) -> Result<Packed> {
    let largest = classes.iter().map(|class| class.size.0).max().unwrap_or(0);
    let (draft, mut reports) = (Draft::read(name, largest)?, Vec::<Report>::new());
    for class in classes {
        let conditions = Conditions { terms: &Terms::of(class), ..conditions };
        let report = admit(sandbox, conditions, |max_size, _| {
            draft.package.check_size(draft.package.code().len() as u64, max_size)?;
            Ok(draft.package.clone())
        })?;
        let is_settled =
            report.admitted || !report.problems.iter().any(|problem| problem.is_about_the_class());
        reports.push(report);
        if is_settled {
            break;
        }
    }
    let useless = reports.last().filter(|report| report.turns_stood == 0);
    match useless.and_then(|report| report.problems.last()) {
        Some(problem) => Err(Problem::new(&problem.place, &problem.cause, &problem.fix).into()),
        None => {
            // A manifest grows when it is written as JSON, and may then be past its limit.
            let bundle = draft.package.to_bundle();
            Package::from_bundle(&bundle, Path::new("its bundle"), largest, &mut Vec::new())?;
            Ok(Packed { draft, bundle, reports })
        }
    }
}

/// What to upload: a zip as it is, or else the agent packed. If its files cannot be read, the report
/// that `check` would give under that class takes its place.
pub fn bundle(name: &Path, class: &str) -> Result<Result<Vec<u8>, Box<Report>>> {
    if !is_builtin(name) && Package::is_bundle(&Package::locate(name)?) {
        return Ok(Ok(files::read(name, MAX_UPLOAD)?));
    }
    let mut found = Vec::new();
    match Package::examine(name, MAX_UPLOAD, &mut found).and_then(Draft::of) {
        Ok(draft) if found.is_empty() => Ok(Ok(draft.package.to_bundle())),
        read => {
            let problems = found.iter().chain(read.as_ref().err()).map(Into::into).collect();
            Ok(Err(Box::new(Report { problems, ..Report::new(class) })))
        }
    }
}

fn is_builtin(name: &Path) -> bool {
    name.to_string_lossy().starts_with("builtin:")
}
