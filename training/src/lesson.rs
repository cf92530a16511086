//! One seat of a replay as examples to imitate, under any manifest.

use crate::{Array, Error, Result};
use agon_games::{Game, Observation};
use agon_runtime::replay::{Playback, Slot};
use agon_runtime::{Agent, Replay, Sandbox, Seat, Value};
use std::sync::Arc;

/// The turns on which the seat was called. Each one's inputs are made when it is asked for.
pub struct Lesson<'a> {
    sandbox: &'a Sandbox,
    holder: Seat,
    seat: usize,
    turns: std::vec::IntoIter<(u32, Observation, Option<String>)>,
    ids: Vec<u32>,
}

pub struct Example {
    pub turn: u32,
    /// A replay holds no memory, so the adapters see none.
    pub inputs: Vec<(String, Value)>,
    /// JSON, or `None` for a fallback.
    pub orders: Option<String>,
    pub ids: Array,
    /// Each ant's row in the last example, or -1.
    pub previous: Array,
}

impl<'a> Lesson<'a> {
    /// Plays the replay through, so one that parts from the rules is refused here.
    pub fn new(
        sandbox: &'a Sandbox,
        game: &dyn Game,
        replay: &Replay,
        seat: usize,
        pupil: Arc<Agent>,
    ) -> Result<Lesson<'a>> {
        let (header, seats) = (&replay.header, replay.header.entrants.len());
        if seat >= seats {
            return Err(Error::Usage(format!(
                "there is no seat {seat}; the replay's {seats} count from 0"
            )));
        }
        pupil.check_game(&header.game)?;
        let (mut playback, mut turns) = (Playback::new(replay, game)?, Vec::new());
        while !playback.referee.is_over() {
            let (round, mut view) = (playback.referee.round(), Observation::default());
            let is_called = playback.referee.is_waiting_for(seat);
            if is_called {
                playback.referee.observe(seat, &mut view)?;
            }
            let slots = playback.step()?.unwrap_or_default();
            match slots.iter().find(|slot| is_called && slot.0 == seat) {
                Some((_, Slot::Orders { orders, .. })) => {
                    turns.push((round, view, Some(game.orders_in(orders)?)))
                }
                Some(_) => turns.push((round, view, None)),
                None => {}
            }
        }
        playback.finish()?;
        let holder = Seat::new(pupil, seat, header.setup.seed, header.terms_of(seat).1);
        Ok(Lesson { sandbox, holder, seat, turns: turns.into_iter(), ids: Vec::new() })
    }

    fn example(
        &mut self,
        (turn, view, orders): (u32, Observation, Option<String>),
    ) -> Result<Example> {
        let ants = &[view.ids.len()];
        let previous = Array::ints(ants, crate::row::rows_before(&self.ids, &view.ids));
        let ids = Array::ints(ants, view.ids.iter().map(|&id| id.into()));
        self.ids.clone_from(&view.ids);
        let prompt = self.holder.prompt(self.sandbox, &view, turn)?;
        let prompt = prompt
            .map_err(|fault| Error::Usage(format!("seat {}, turn {turn}: {fault}", self.seat)))?;
        Ok(Example { turn, inputs: prompt.inputs, orders, ids, previous })
    }
}

impl Iterator for Lesson<'_> {
    type Item = Result<Example>;

    fn next(&mut self) -> Option<Result<Example>> {
        self.turns.next().map(|turn| self.example(turn))
    }
}
