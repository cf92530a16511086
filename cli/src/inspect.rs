//! `agon inspect`.

use crate::options::{self, Hiding, When};
use crate::venue::GameChoice;
use crate::{Output, Status};
use agon_games::Observation;
use agon_runtime::Problem;
use agon_runtime::replay::{Playback, Step};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agon inspect m.replay --turn 12\n  \
                        agon inspect m.replay --seat 0 --turn 12 > seen.json")]
pub struct Arguments {
    replay: PathBuf,
    /// Print the observations that this seat was sent, less its memory. Seats count from 0
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    #[command(flatten)]
    only: When,
    #[command(flatten)]
    hiding: Hiding,
    #[command(flatten)]
    game: GameChoice,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let replay = Hiding::read(&arguments.replay, arguments.hiding.filter()?.as_ref())?;
    let file = arguments.replay.display();
    arguments.seat.map(|seat| options::check_seat(&replay, seat, &arguments.replay)).transpose()?;
    let game = arguments.game.of_replay(&replay, &arguments.replay)?;
    let (mut playback, only) = (Playback::new(&replay, game)?, arguments.only.round(&game.rules()));
    let wanted = |round: u32| only.is_none_or(|only| only == round);
    let (mut view, mut last, mut printed) = (Observation::default(), Some((0, Step::new())), false);
    while let Some((played, slots)) = last.filter(|_| !printed || only.is_none()) {
        match arguments.seat {
            None if wanted(played) => {
                out.line(&playback.referee.state(&slots)?)?;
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
    if let Some(round) = only.filter(|_| !printed) {
        let (unit, rounds) = (game.rules().round_name(), replay.summary.rounds);
        let help =
            format!("the match has {rounds} {unit}s, and a seat is sent nothing once it is out");
        return Err(Problem::new(
            file,
            format!("there is nothing to show for {unit} {round}"),
            help,
        )
        .into());
    }
    out.end_lines()?;
    Ok(Status::Done)
}
