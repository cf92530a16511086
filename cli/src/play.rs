//! `agon match`.

use crate::options::{self, Limits, MAX_MAP};
use crate::progress::Turns;
use crate::summary::Summary;
use crate::{Output, Status, map};
use agon_games::{Seed, Setup};
use agon_runtime::files::{self, Draft};
use agon_runtime::{
    Called, Error, Fault, Label, Match, Pace, Replay, Sandbox, Settings, Stage, Terms, printable,
};
use anyhow::Result;
use serde::Serialize;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// ants
    game: String,
    /// One for each seat, in order
    #[arg(required = true, value_name = "AGENT")]
    agents: Vec<PathBuf>,
    /// A text or JSON map [default: one made from the seed]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// A whole number, or 64 hexadecimal digits [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// The turn limit [default: 1000]
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
    /// The fallback that forfeits a seat [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    strikes: Option<u32>,
    /// Write the replay here
    #[arg(long, value_name = "REPLAY")]
    out: Option<PathBuf>,
    /// Write each seat's private log to DIR/seat-N.jsonl
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let setup = Setup {
        seats: arguments.agents.len(),
        seed: options::seed_or_fresh(arguments.seed)?,
        turns: arguments.turns,
        map: arguments.map.as_deref().map(|path| files::read_text(path, MAX_MAP)).transpose()?,
    };
    let terms = Terms { strikes: arguments.strikes, ..arguments.limits.terms()? };
    let (replay, logs) = (arguments.out.as_deref(), arguments.logs.as_deref());
    let played = play(&arguments.game, &arguments.agents, &setup, &terms, replay, logs).map_err(
        |error| match (error.downcast_ref(), &arguments.map) {
            (Some(Error::Game(refusal @ agon_games::GameError::Map { .. })), Some(path)) => {
                map::locate(refusal, path, setup.map.as_deref().unwrap_or_default()).into()
            }
            _ => error,
        },
    )?;
    if out.json {
        out.value(&Summary::of(&played.replay))?;
    } else {
        played.print(out, arguments.logs.is_some())?;
    }
    Ok(Status::Done)
}

pub struct Played {
    pub replay: Replay,
    /// Each seat's first fault under each label, with its turn.
    faults: Vec<(usize, u32, Fault)>,
}

#[derive(Serialize)]
struct LogLine<'a> {
    turn: u32,
    fuel: Option<u64>,
    label: Option<Label>,
    stage: Option<Stage>,
    cause: Option<&'a str>,
    log: &'a str,
}

pub fn play(
    game: &str,
    agents: &[PathBuf],
    setup: &Setup,
    terms: &Terms,
    replay_file: Option<&Path>,
    logs: Option<&Path>,
) -> Result<Played> {
    let game = agon_games::find(game)?;
    let sandbox = Sandbox::new(Settings::default())?;
    let agents = options::load_agents(&sandbox, agents, terms.class.size.0)?;
    agents.iter().try_for_each(|agent| agent.check_game(game.rules().name))?;
    let referee =
        Match::new(game, setup, terms, agents.iter().map(|agent| agent.entrant()).collect())?;
    let replay_file = replay_file.map(Draft::new).transpose()?;
    let log_files = logs.into_iter().flat_map(|folder| {
        (0..agents.len()).map(move |seat| folder.join(format!("seat-{seat}.jsonl")))
    });
    let mut logs: Vec<_> = log_files.map(|path| Draft::new(&path)).collect::<Result<_, _>>()?;

    let mut progress = Turns::up_to(referee.header().setup.turns.unwrap_or_default());
    let mut faults: Vec<(usize, u32, Fault)> = Vec::new();
    let replay = agon_runtime::play(
        &sandbox,
        referee,
        &agents,
        Pace::SideBySide,
        |Called { turn, seat, call, verdict }| {
            progress.reach(turn);
            let fault = verdict.fault();
            let is_new = |fault: &&Fault| {
                !faults.iter().any(|seen| seen.0 == seat && seen.2.label == fault.label)
            };
            let new = fault.filter(is_new).map(|fault| (seat, turn, fault.clone()));
            faults.extend(new);
            let Some(log) = logs.get_mut(seat) else { return Ok(()) };
            let line = LogLine {
                turn,
                fuel: call
                    .answer
                    .as_ref()
                    .ok()
                    .filter(|_| fault.is_none())
                    .map(|answer| answer.fuel),
                label: fault.map(|fault| fault.label),
                stage: fault.map(|fault| fault.stage),
                cause: fault.map(|fault| fault.cause.as_str()),
                log: &call.log,
            };
            Ok(log.append(
                (serde_json::to_string(&line).expect("a line is plain data") + "\n").as_bytes(),
            )?)
        },
    )?;
    if let Some(mut file) = replay_file {
        file.append(&replay.to_bytes())?;
        file.finish()?;
    }
    logs.into_iter().try_for_each(Draft::finish)?;
    Ok(Played { replay, faults })
}

impl Played {
    pub fn print(&self, out: &mut Output, logged: bool) -> Result<()> {
        Summary::of(&self.replay).print(out)?;
        for (seat, turn, fault) in &self.faults {
            writeln!(out, "seat {seat}, turn {turn}: {}", printable(&fault.to_string()))?;
        }
        if !self.faults.is_empty() && !logged {
            writeln!(out, "`--logs DIR` keeps every cause, and what each agent printed.")?;
        }
        Ok(())
    }
}
