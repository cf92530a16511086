//! Hiding a model's text. The game and its numbers stay as they are.

use super::game::Game;
use crate::season::Season;
use crate::store::Sql;
use crate::{League, Refusal, Result, Viewer};
use agon_games::land_wars::SEATS;
use agon_runtime::Replay;
use rusqlite::Connection;
use serde::Deserialize;
use std::io::Cursor;

#[derive(Clone, Copy, Debug, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Text {
    /// Counting from 1.
    pub round: u16,
    pub seat: u8,
    /// Its place among the sheet's messages, counting from 0. Omitted: the strategy.
    pub message: Option<u8>,
}

/// Returns how many texts it hid.
pub(super) fn apply(db: &Connection, game: i64, replay: &mut Replay) -> Result<usize> {
    let hidden: Vec<(usize, usize)> =
        db.rows("SELECT slot, text FROM hidden WHERE game = ?", [game])?;
    Ok(replay.hide_where(|place, _| hidden.contains(&place)))
}

impl League {
    /// In a game that is under way too. Its other seats still read the text.
    pub fn hide(
        &self,
        viewer: Viewer,
        game: i64,
        Text { round, seat, message }: Text,
    ) -> Result<()> {
        viewer.require_organizer().and_then(|()| self.require_series())?;
        let slot = (usize::from(round).checked_sub(1).filter(|_| usize::from(seat) < SEATS))
            .map(|round| round * SEATS + usize::from(seat));
        let text = message.map_or(0, |message| usize::from(message) + 1);
        self.db.write(|db| {
            let game = Game::read(db, game)?;
            let mut replay = game.replay(db, self)?;
            let is_known = db.value("SELECT count(*) FROM hidden WHERE game = ? AND slot = ? AND text = ?", (game.number, slot, text))?;
            if is_known {
                return Ok(());
            } else if replay.hide_where(|place, _| (Some(place.0), place.1) == (slot, text)) == 0 {
                let help = "name a published round and a seat whose sheet has it; seats and messages count from 0";
                return Err(Refusal::NotFound.of(format!("game {}", game.number), "there is no such text", help));
            }
            db.run("INSERT INTO hidden VALUES (?, ?, ?)", (game.number, slot, text))?;
            if let Some(id) = game.played_as {
                db.run("UPDATE matches SET replay = ? WHERE id = ?", (self.files.put(Cursor::new(replay.to_bytes()))?, id))?;
            }
            Season::touch_roster(db)
        })
    }
}
