//! One game's evidence, from its replay.

use agon_games::land_wars::{Battle, LandWars, SEATS, Sheet, Shown};
use agon_games::{Game as _, GameError};
use agon_runtime::llm::Exchange;
use agon_runtime::replay::Playback;
use agon_runtime::{Error, Label, Replay, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

pub struct Game {
    pub digest: String,
    /// Whether it passed the coverage gate.
    pub qualified: bool,
    /// By seat.
    pub(crate) roster: Vec<String>,
    pub(crate) ranks: Vec<usize>,
    /// The opening position, then each round.
    pub(crate) rounds: Vec<Round>,
}

/// A line of `agon inspect`.
#[derive(Deserialize)]
pub(crate) struct Round {
    pub slots: Vec<Slot>,
    pub battles: Vec<Battle>,
    pub board: Vec<Shown>,
}

#[derive(Deserialize)]
pub(crate) struct Slot {
    pub label: Option<Label>,
    pub repaired: bool,
    pub exchanges: Vec<Exchange>,
    sheet: Box<RawValue>,
}

impl Slot {
    /// `None` for a fallback, which is never evidence.
    pub fn sheet(&self) -> Option<Sheet> {
        self.label
            .is_none()
            .then(|| serde_json::from_str(self.sheet.get()).expect("the game wrote it"))
    }
}

impl Game {
    /// Verifies the replay as it reads it.
    pub fn read(replay: &Replay) -> Result<Game> {
        let Replay { header, summary, .. } = replay;
        if header.game != LandWars.rules().name {
            let cause = format!(
                "this is a replay of {:.40}, but only Land Wars has a research record",
                header.game
            );
            return Err(Error::Game(GameError::Input(cause)));
        }
        let (mut playback, mut rounds) = (Playback::new(replay, &LandWars)?, Vec::new());
        let mut slots = Some(Vec::with_capacity(SEATS));
        while let Some(played) = slots {
            rounds.push(
                serde_json::from_str(&playback.referee.state(&played)?).expect("the game wrote it"),
            );
            slots = playback.step()?;
        }
        playback.finish()?;
        Ok(Game {
            digest: summary.digest.clone(),
            qualified: summary.details["qualified"] == true,
            roster: header.entrants.iter().map(|entrant| entrant.name.clone()).collect(),
            ranks: summary.seats.iter().map(|seat| seat.rank).collect(),
            rounds,
        })
    }
}
