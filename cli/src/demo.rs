//! `agon demo`.

use crate::summary::Summary;
use crate::{Output, Status, board, play};
use agon_games::ants::{Ants, State, map::Map};
use agon_games::{Seed, Setup};
use agon_runtime::replay::Playback;
use agon_runtime::{Classes, Terms};
use anyhow::Result;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Decides the board and the food
    #[arg(long, value_name = "N", default_value = "1")]
    seed: Seed,
    /// Write the replay here
    #[arg(long, value_name = "REPLAY")]
    out: Option<PathBuf>,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let agents = ["builtin:raider", "builtin:forager"].map(PathBuf::from);
    let setup = Setup { seats: agents.len(), seed: arguments.seed, turns: None, map: None };
    let terms = Terms::of(Classes::default().get("open")?);
    let played = play::play("ants", &agents, &setup, &terms, arguments.out.as_deref(), None)?;
    if out.json {
        out.value(&[Summary::of(&played.replay)])?;
        return Ok(Status::Done);
    }
    let mut playback = Playback::new(&played.replay, &Ants)?;
    while playback.step()?.is_some() {}
    let last: State = serde_json::from_str(&playback.referee.state()?)?;
    let map = Map::parse(played.replay.header.setup.map.as_deref().unwrap_or_default())?;
    writeln!(out, "{}", board::draw(&map, Some(&last)))?;
    played.print(out, false)?;
    let seed = arguments.seed;
    writeln!(out, "\nThe same match, with a replay to keep:")?;
    writeln!(
        out,
        "  agon match ants builtin:raider builtin:forager --seed {seed} --out demo.replay"
    )?;
    Ok(Status::Done)
}
