//! `agon view`.

use crate::options::{self, Hiding};
use crate::venue::GameChoice;
use crate::{Output, Status};
use agon_runtime::llm::{Grants, Models};
use agon_runtime::{Problem, Sandbox, Settings, files, printable};
use agon_viewer::Film;
use agon_viewer::lab::{Lab, Specimen};
use anyhow::{Context, Result};
use serde_json::json;
use std::io::{IsTerminal, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agon view m.replay\n  agon view m.replay --agent bot\n  \
                        agon view m.replay --export match.html")]
pub struct Arguments {
    replay: PathBuf,
    /// Write the viewer as one file that works offline. It holds no log or memory
    #[arg(long, value_name = "FILE.html", conflicts_with_all = ["agent", "seat", "port", "no_open"])]
    export: Option<PathBuf>,
    /// Also show this agent's log, planes, memory and policy, and put its manifest on the workbench
    #[arg(long, value_name = "AGENT")]
    agent: Option<PathBuf>,
    /// Open on this seat's view [default: the seat that the agent played]
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// The match's logs, which hold the replies of the agent's language model
    #[arg(long, value_name = "DIR", requires = "agent")]
    logs: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, but open no browser. One is opened only from a terminal
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    hiding: Hiding,
    #[command(flatten)]
    game: GameChoice,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let replay = Hiding::read(&arguments.replay, arguments.hiding.filter()?.as_ref())?;
    let file = || arguments.replay.display().to_string();
    let film =
        Film { replay: &replay, game: arguments.game.of_replay(&replay, &arguments.replay)? };
    let Some(path) = &arguments.export else { return serve(&film, &arguments, out) };
    let page = agon_viewer::export(&film).with_context(file)?;
    files::write(path, page.as_bytes())?;
    match out.json {
        true => out.value(&json!({ "file": path.to_string_lossy(), "size": page.len() }))?,
        false => writeln!(
            out,
            "wrote {} ({})",
            printable(&path.to_string_lossy()),
            indicatif::HumanBytes(page.len() as u64)
        )?,
    }
    Ok(Status::Done)
}

fn serve(film: &Film, arguments: &Arguments, out: &mut Output) -> Result<Status> {
    let (replay, sandbox) = (film.replay, Sandbox::new(Settings::default())?);
    arguments.seat.map(|seat| options::check_seat(replay, seat, &arguments.replay)).transpose()?;
    let mut heading = film.heading().with_context(|| arguments.replay.display().to_string())?;
    let agents = options::load_agents(&sandbox, arguments.agent.as_slice(), u64::MAX)?;
    agents.iter().try_for_each(|agent| agent.check_game(&replay.header.game))?;
    let (grants, journal) =
        (Grants::default(), options::journal(&agents, arguments.logs.as_deref(), replay)?);
    let specimen = match &arguments.agent {
        Some(name) => Some(Specimen::read(name)?),
        None => Specimen::example(&replay.header.game)?,
    };
    let seats = || replay.header.entrants.iter();
    let given = agents.first().map(|agent| agent.entrant());
    let played = Vec::from_iter(
        seats().map(|seat| given.as_ref().is_some_and(|given| given.hash == seat.hash)),
    );
    let own = given.as_ref().map(|given| {
        let namesake = seats().position(|seat| seat.name == given.name);
        played.iter().position(|&played| played).or(namesake).unwrap_or(0)
    });
    heading["lab"] = json!(specimen.as_ref().map(|specimen| {
        json!({ "name": specimen.name, "manifest": specimen.text, "given": given.is_some(), "played": played })
    }));

    let port = arguments.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Problem::new(format!("port {port}"), error, "choose another, or leave --port out")
    })?;
    let place = arguments.seat.or(own).map_or(String::new(), |seat| format!("#seat={seat}"));
    let key = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
    let url = format!("http://{}/{key}/{place}", listener.local_addr()?);
    match out.json {
        true => out.value(&json!({ "url": url }))?,
        false => writeln!(out, "{url}\npress Ctrl-C to stop")?,
    }
    out.flush()?;
    if !arguments.no_open && std::io::stdout().is_terminal() && open::that_detached(&url).is_err() {
        writeln!(std::io::stderr(), "no browser could be opened; go to that address yourself")?;
    }
    let models = journal.as_ref().map(|journal| Models::new(&grants, journal));
    let lab = specimen.as_ref().map(|specimen| Lab::new(&sandbox, film, specimen, models));
    agon_server::view(film, heading, lab, listener, &key)?;
    Ok(Status::Done)
}
