//! A replay as the viewer reads it: a heading, and pages of JSON lines.
//!
//! Line N is the position after N rounds, or what one seat was sent in that position.

use crate::reel::Reel;
use crate::shapes::Shapes;
use crate::{ants, land_wars};
use agon_games::Game;
use agon_runtime::replay::{Playback, Step};
use agon_runtime::{Error, Match, Problem, Replay, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::Write;
use std::time::Duration;

/// Turns a game's positions into what its viewer draws.
pub(crate) trait Projector {
    /// What holds for the whole match.
    fn scenery(&self) -> Value;

    /// How many earlier positions it must have been shown.
    fn lookback(&self) -> u32;

    fn frame(&mut self, referee: &mut Match, slots: &Step) -> Result<String>;
    /// What follows a seat's observation on its line.
    fn seat_frame(&self, _: &mut Match, _seat: usize) -> Result<String> {
        Ok(String::new())
    }
}

/// Which lines a page is to hold. It may hold fewer.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Wanted {
    /// That seat's observations, in place of frames. A line is `null` where it was sent nothing.
    pub seat: Option<usize>,
    #[serde(default)]
    pub from: u32,
    pub count: Option<u32>,
}

pub struct Film<'a> {
    pub replay: &'a Replay,
    pub game: &'a dyn Game,
}

impl Film<'_> {
    pub fn heading(&self) -> Result<Value> {
        let Replay { header, summary, .. } = self.replay;
        // Refuses a replay that these rules cannot play, before anything is shown.
        Playback::new(self.replay, self.game)?;
        let names = header.entrants.iter().map(|entrant| &entrant.name);
        Ok(json!({
            "game": header.game,
            "component": header.component,
            "unit": self.game.rules().round_name(),
            "last": summary.rounds,
            "names": Vec::from_iter(names),
            "result": { "end": summary.end, "seats": summary.seats },
            "scenery": self.projector()?.scenery(),
        }))
    }

    /// Played from the start, so that a server keeps nothing between requests.
    pub fn page(&self, wanted: Wanted, patience: Duration) -> Result<Vec<String>> {
        Reel::new(self, wanted.seat)?.page(wanted, patience)
    }

    pub(crate) fn check(&self, seat: Option<usize>, position: u32) -> Result<(), Problem> {
        let (seats, last) = (self.replay.header.entrants.len(), self.replay.summary.rounds);
        let (what, most) = match seat {
            Some(seat) if seat >= seats => (format!("seat {seat}"), seats.saturating_sub(1)),
            _ if position > last => {
                (format!("{} {position}", self.game.rules().round_name()), last as usize)
            }
            _ => return Ok(()),
        };
        Err(Problem::new(
            "the match",
            format!("it has no {what}"),
            format!("choose from 0 to {most}"),
        ))
    }

    pub(crate) fn projector(&self) -> Result<Box<dyn Projector>> {
        let header = &self.replay.header;
        let chosen = ants::projector(header, self.game)?.or_else(|| land_wars::projector(header));
        Ok(chosen.unwrap_or_else(|| Box::new(Shapes)))
    }
}

/// A page as it travels: its lines, as gzip.
pub fn pack(lines: &[String], thoroughly: bool) -> Result<Vec<u8>> {
    let level = if thoroughly { Compression::default() } else { Compression::fast() };
    let mut packed = GzEncoder::new(Vec::new(), level);
    packed
        .write_all(lines.join("\n").as_bytes())
        .and_then(|()| packed.finish())
        .map_err(Error::host)
}
