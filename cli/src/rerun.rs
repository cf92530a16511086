//! `agon rerun`.

use crate::options::{self, When};
use crate::progress::Count;
use crate::venue::GameChoice;
use crate::{Output, Status, check};
use agon_kit::rerun::{Rerun, Turn};
use agon_runtime::llm::{Grants, Journal, Models};
use agon_runtime::{Classes, Problem, Replay, Sandbox, Settings, files, printable};
use anyhow::Result;
use indicatif::HumanCount;
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agon rerun m.replay --seat 0 bot\n  \
                        agon rerun m.replay --seat 0 bot --turn 12 --obs-out turn.json")]
pub struct Arguments {
    replay: PathBuf,
    /// The agent that played, or a changed one
    agent: PathBuf,
    /// Seats count from 0
    #[arg(long, value_name = "N")]
    seat: usize,
    #[command(flatten)]
    only: When,
    /// Write that turn's observation, with the seat's memory, as a file for `agon call`
    #[arg(long, value_name = "FILE", requires = "When")]
    obs_out: Option<PathBuf>,
    /// The match's logs, which hold the replies of its language models. Nothing is asked again
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    #[command(flatten)]
    game: GameChoice,
}

#[derive(Serialize)]
struct Report {
    /// Whether its hash is the one in the replay.
    same_agent: bool,
    /// The first turn on which it departs from the record, and how.
    departure: Option<Departure>,
    turns: Vec<Turn>,
}

#[derive(Serialize)]
struct Departure {
    turn: u32,
    round: u32,
    difference: String,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let (replay, seat) = (Replay::read(&arguments.replay)?, arguments.seat);
    let (header, file) = (&replay.header, arguments.replay.display());
    options::check_seat(&replay, seat, &arguments.replay)?;
    let game = arguments.game.of_replay(&replay, &arguments.replay)?;
    let (sandbox, rules) = (Sandbox::new(Settings::default())?, game.rules());
    let agent =
        options::load_agents(&sandbox, std::slice::from_ref(&arguments.agent), u64::MAX)?.remove(0);
    let journal =
        options::journal(std::slice::from_ref(&agent), arguments.logs.as_deref(), &replay)?;
    let grants = &Grants::default();
    let models = journal.as_ref().map(|journal: &Journal| Models::new(grants, journal));
    let same_agent = agent.entrant().hash == header.entrants[seat].hash;
    let mut rerun = Rerun::new(&sandbox, game, &replay, (seat, agent), models)?;

    let (only, unit) = (arguments.only.round(&rules), rules.round_name());
    let mut report = Report { same_agent, departure: None, turns: Vec::new() };
    let (mut shown, mut differing, mut saved, mut allowance) = (0, 0, None, 0);
    // Lines on a terminal are their own progress.
    let mut progress = (out.json || only.is_some())
        .then(|| Count::up_to(only.unwrap_or(replay.summary.rounds), unit));
    while let Some(round) = rerun.round().filter(|&round| only.is_none_or(|only| round <= only)) {
        progress.iter_mut().for_each(|progress| progress.reach(round));
        if arguments.obs_out.is_some() && only == Some(round) {
            saved = rerun.observation()?;
        }
        let Some(turn) = rerun.step()? else { continue };
        if let Some(difference) = turn.difference.clone() {
            differing += 1;
            report.departure.get_or_insert(Departure { turn: turn.turn, round, difference });
        }
        if only.is_none_or(|only| only == round) {
            (shown, allowance) = (shown + 1, turn.allowance);
            if out.json { report.turns.push(turn) } else { print(&turn, unit, out)? }
        }
    }
    drop(progress);
    if let Some(round) =
        only.filter(|_| shown == 0 || arguments.obs_out.is_some() && saved.is_none())
    {
        let help = format!(
            "the match has {} {unit}s, and a seat is sent nothing once it is out",
            replay.summary.rounds
        );
        return Err(Problem::new(
            file,
            format!("seat {seat} was sent nothing in {unit} {round}"),
            help,
        )
        .into());
    }
    let written = arguments.obs_out.as_ref().zip(saved);
    written.as_ref().map(|(file, saved)| files::write(file, saved.as_bytes())).transpose()?;
    if out.json {
        out.value(&report)?;
        return Ok(Status::Done);
    }
    let who = if same_agent {
        "this is the agent that played"
    } else {
        "this is not the agent that played"
    };
    match report.departure {
        None => writeln!(out, "\n{who}, and it follows the record")?,
        Some(Departure { round, difference, .. }) => writeln!(
            out,
            "\n{who}. It departs from the record in {differing} {unit}s, first in {unit} {round}:\n  {}",
            printable(&difference)
        )?,
    }
    if let Some(((file, _), round)) = written.zip(only) {
        let mut line = format!(
            "{} --seed {} --seat {seat} --{unit} {round}",
            check::call_line(&arguments.agent, file),
            header.setup.seed
        );
        let (class, _) = header.terms_of(seat);
        let usual = Classes::default().get(class).ok();
        line.extend(usual.iter().map(|class| format!(" --class {}", class.name)));
        if usual.is_none_or(|class| class.fuel != allowance) {
            line += &format!(" --fuel {allowance}");
        }
        writeln!(out, "the same call, laid open:\n  {line}")?;
    }
    Ok(Status::Done)
}

fn print(turn: &Turn, unit: &str, out: &mut Output) -> Result<()> {
    let what = match (turn.fuel, turn.label, turn.recorded_label) {
        (_, Some(label), _) => format!("{label}: {}", turn.cause.as_deref().unwrap_or_default()),
        (Some(fuel), ..) => {
            format!("{:>14} fuel {:>8} B of memory", HumanCount(fuel).to_string(), turn.memory)
        }
        (.., Some(recorded)) => format!("not called: the record has `{recorded}`"),
        _ => String::new(),
    };
    let mark = if turn.difference.is_some() { "  DIFFERS" } else { "" };
    writeln!(out, "{unit} {:<5} {}{mark}", turn.round, printable(&what))?;
    turn.log.lines().try_for_each(|line| writeln!(out, "  | {}", printable(line)))?;
    Ok(out.flush()?)
}
