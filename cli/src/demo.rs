//! `agon demo`.

use crate::play::{self, Played};
use crate::{Output, Status, board};
use agon_games::Seed;
use agon_games::ants::map::Map;
use agon_runtime::replay::Playback;
use anyhow::Result;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon demo --seed 2")]
pub struct Arguments {
    /// Decides the boards and the dice
    #[arg(long, value_name = "N", default_value = "1")]
    seed: Seed,
}

pub fn run(Arguments { seed }: Arguments, out: &mut Output) -> Result<Status> {
    let play = |game: &str, names: &[&str]| {
        let agents = Vec::from_iter(names.iter().map(|name| format!("builtin:{name}")));
        let command =
            format!("agon match {game} {} --seed {seed} --out {game}.replay", agents.join(" "));
        let agents = agents.into_iter().map(Into::into).collect();
        let arguments =
            play::Arguments { game: game.into(), agents, seed: Some(seed), ..Default::default() };
        arguments.play().map(|played| (played, command))
    };
    let ants = play("ants", &["raider", "forager"])?;
    let land_wars = play("land-wars", &["turtle", "expander", "diplomat"].repeat(2))?;
    if out.json {
        out.value(&[ants.0.summary(), land_wars.0.summary()])?;
        return Ok(Status::Done);
    }
    let map = Map::parse(ants.0.replay.header.setup.map.as_deref().unwrap_or_default())?;
    writeln!(out, "{}", board::draw(&map, Some(&serde_json::from_str(&last_state(&ants.0)?)?)))?;
    ants.0.print(out, false)?;
    writeln!(out, "\n{}", board::draw_hexes(&serde_json::from_str(&last_state(&land_wars.0)?)?))?;
    land_wars.0.print(out, false)?;
    writeln!(out, "\nThe same matches, with replays to keep:\n  {}\n  {}", ants.1, land_wars.1)?;
    writeln!(
        out,
        "What the Land Wars agents declared, said and did:\n  agon report land-wars.replay"
    )?;
    Ok(Status::Done)
}

fn last_state(played: &Played) -> Result<String> {
    let mut playback = Playback::new(&played.replay, played.game)?;
    while playback.step()?.is_some() {}
    Ok(playback.referee.state(&[])?)
}
