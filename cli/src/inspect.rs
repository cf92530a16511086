//! `agon inspect`.

use crate::{Output, Status};
use agon_games::Observation;
use agon_runtime::replay::{Playback, Slot, Step};
use agon_runtime::{Problem, Replay};
use anyhow::{Context, Result};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    replay: PathBuf,
    /// Print the observations that this seat was sent, less its memory. Seats count from 0
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Print only the state after this turn, or the observation for it. Turns count from 1
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let (replay, file) = (Replay::read(&arguments.replay)?, arguments.replay.display());
    let (seats, turns) = (replay.header.entrants.len(), replay.summary.turns);
    if let Some(seat) = arguments.seat.filter(|&seat| seat >= seats) {
        return Err(Problem::new(
            file,
            format!("there is no seat {seat}"),
            format!("its {seats} seats count from 0"),
        )
        .into());
    }
    let game = agon_games::find(&replay.header.game).with_context(|| file.to_string())?;
    let mut playback = Playback::new(&replay, game)?;
    let wanted = |turn: u32| arguments.turn.is_none_or(|only| only == turn);
    let (mut view, mut last, mut printed) = (Observation::default(), Some((0, Step::new())), false);
    while let Some((played, slots)) = last.filter(|_| !printed || arguments.turn.is_none()) {
        match arguments.seat {
            None if wanted(played) => {
                let state = playback.referee.state()?;
                out.line(&format!(
                    "{{\"turn\":{played},\"calls\":{},{}",
                    calls(&slots),
                    &state[1..]
                ))?;
                printed = true;
            }
            Some(seat) if wanted(played + 1) && playback.referee.is_waiting_for(seat) => {
                playback.referee.observe(seat, &mut view)?;
                out.line(&view.json)?;
                printed = true;
            }
            _ => {}
        }
        last = playback.step()?.map(|slots| (played + 1, slots));
    }
    if let Some(turn) = arguments.turn.filter(|_| !printed) {
        let help =
            format!("the match has {turns} turns, and a seat is sent nothing once it is out");
        return Err(
            Problem::new(file, format!("there is nothing to show for turn {turn}"), help).into()
        );
    }
    out.end_lines()?;
    Ok(Status::Done)
}

/// The provenance of each seat's orders.
fn calls(slots: &Step) -> serde_json::Value {
    let call = |&(seat, slot): &(usize, Slot)| match slot {
        Slot::Orders { orders, fuel, .. } => {
            json!({"seat": seat, "orders": orders, "fuel": fuel, "label": null, "stage": null})
        }
        Slot::Fallback { label, stage } => {
            json!({"seat": seat, "orders": null, "fuel": null, "label": label, "stage": stage})
        }
    };
    slots.iter().map(call).collect()
}
