//! Admission: whether an agent may play. `agon check` and a league call the same function.

mod advice;
mod keys;
mod report;
mod trial;

pub use report::{Finding, Headroom, Limit, Price, Report};

use crate::error::Topic;
use crate::{Agent, Error, Package, Problem, Result, Sandbox, Terms, games};
use agon_games::{Boards, Game, Options, Trial};
use std::sync::Arc;
use trial::{Candidate, Examiner};

/// What an agent would play under.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    /// `None` takes the manifest's word, which must name a built-in game.
    pub game: Option<&'a dyn Game>,
    pub terms: &'a Terms,
    /// The texts of the only maps that are played. With none, any board is.
    pub maps: &'a [String],
    /// The limit on a match's rounds, if it is not the game's own.
    pub rounds: Option<u32>,
    pub options: &'a Options,
}

/// `read` is [`Package::examine`] or [`Package::from_bundle`], given the class's size. Whatever is
/// wrong with the agent is in the report; an error is the host's or the organizer's.
pub fn admit(
    sandbox: &Sandbox,
    conditions: Conditions,
    read: impl FnOnce(u64, &mut Vec<Problem>) -> Result<Package, Problem>,
) -> Result<Report> {
    let class = &conditions.terms.class;
    let (mut report, mut found) = (Report::new(&class.name), Vec::new());
    let tried = read(class.size.0, &mut found)
        .map_err(Error::from)
        .and_then(|package| examine(sandbox, conditions, package, &mut found, &mut report));
    match tried {
        Err(Error::Input(problem)) => found.push(*problem),
        other => other?,
    }
    report.problems.splice(0..0, found.iter().map(Finding::from));
    report.admitted = report.problems.is_empty();
    Ok(report)
}

fn examine(
    sandbox: &Sandbox,
    Conditions { game, terms, maps, rounds, options }: Conditions,
    package: Package,
    found: &mut Vec<Problem>,
    report: &mut Report,
) -> Result<()> {
    let (manifest, source) = (package.manifest.clone(), package.source.clone());
    (report.name, report.size) = (Some(manifest.name.to_string()), Some(package.size()));
    report.measure(Limit::Size, package.size(), terms.class.size.0, "the component and manifest");
    if found.iter().all(|problem| problem.topic != Topic::Size) {
        found.extend(package.check_size(package.code.len() as u64, terms.class.size.0).err());
    }
    let game = match game {
        Some(game) => manifest.check_game(game.rules().name, &source).map(|()| game),
        None => agon_games::find(&manifest.game).map_err(|_| {
            let (cause, help) = games::unknown(&manifest.game);
            source.problem_at(&manifest.game, cause, help).about(Topic::Game)
        }),
    };
    let game = game.map_err(|problem| found.push(problem));
    let is_network = trial::is_network(package.code());
    let agent = Agent::examine(sandbox, package, u64::MAX, found).map(Arc::new);
    let Ok(game) = game else { return agent.map(drop) };

    let trial = match (maps, manifest.fixed_sides()) {
        ([], Some((input, sides @ [rows, cols])))
            if let Ok(trial) = game.trial(Boards::Sides(sides), options) =>
        {
            let cause =
                format!("this input takes only {rows}x{cols} boards, but boards have many sizes");
            let help = "use named axes such as H and W, and export with dynamic sides; for a league with fixed maps, check with --map";
            let finding = Finding::from(&source.problem_at(input, cause, help));
            report.problems.push(finding.coded("fixed_board"));
            trial
        }
        ([], _) => game.trial(Boards::Any, options)?,
        (maps, _) => game.trial(Boards::Maps(maps), options)?,
    };
    let trial = Trial { rounds: rounds.unwrap_or(trial.rounds), ..trial };
    let mut keys = keys::Known::of(&trial.samples);
    found.iter_mut().for_each(|problem| keys.reword(problem));
    // After any other problem, a trial would show only what follows from that.
    if let Ok(agent) = &agent
        && found.iter().all(|problem| problem.topic == Topic::Size)
    {
        report.hash = agent.entrant().hash;
        let candidate = Candidate { sandbox, game, terms, agent, is_network };
        Examiner::new(candidate, report, &mut keys).try_on(&trial)?;
    }
    report.warnings.extend(keys.unsent(&manifest, &source));
    agent.map(drop)
}
