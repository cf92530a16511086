//! Pages of a film's lines, in order.

use crate::film::{Film, Projector, Wanted};
use agon_games::Observation;
use agon_runtime::replay::{Playback, Step};
use agon_runtime::{Problem, Result};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// A page ends with the line that passes this size, before it is compressed.
const PAGE_BYTES: usize = 2 << 20;

/// One way through the frames, or through one seat's observations.
pub(crate) struct Reel<'a> {
    film: &'a Film<'a>,
    seat: Option<usize>,
    projector: Box<dyn Projector>,
    /// `None` after the last line.
    playback: Option<Playback<'a>>,
    /// The position whose line is next, and the slots that led to it.
    next: (u32, Step<'a>),
}

impl<'a> Reel<'a> {
    pub fn new(film: &'a Film<'a>, seat: Option<usize>) -> Result<Reel<'a>> {
        let playback = Some(Playback::new(film.replay, film.game)?);
        Ok(Reel { film, seat, projector: film.projector()?, playback, next: (0, Step::new()) })
    }

    /// At least one line, or an error. The last page also checks the recorded result.
    pub fn page(
        &mut self,
        Wanted { from, count, .. }: Wanted,
        patience: Duration,
    ) -> Result<Vec<String>> {
        self.film.check(self.seat, from)?;
        let (start, mut lines, mut bytes) = (Instant::now(), Vec::new(), 0);
        let most = count.unwrap_or(u32::MAX).max(1) as usize;
        while bytes < PAGE_BYTES
            && lines.len() < most
            && start.elapsed() <= patience
            && let Some(mut playback) = self.playback.take()
        {
            let (referee, (played, slots)) = (&mut playback.referee, &self.next);
            let line = match self.seat {
                None if *played >= from.saturating_sub(self.projector.lookback()) => {
                    self.projector.frame(referee, slots)?
                }
                Some(seat) if *played >= from => {
                    let mut view =
                        Observation { json: "null".to_owned(), ..Observation::default() };
                    if referee.is_waiting_for(seat) {
                        referee.observe(seat, &mut view)?;
                    }
                    view.json + &self.projector.seat_frame(referee, seat)?
                }
                _ => String::new(),
            };
            if *played >= from {
                bytes += line.len();
                lines.push(line);
            }
            if referee.is_over() || *played == self.film.replay.summary.rounds {
                playback.finish()?;
            } else {
                self.next = (played + 1, playback.step()?.unwrap_or_default());
                self.playback = Some(playback);
            }
        }
        if lines.is_empty() {
            let help = "download the replay, and open it with `agon view`";
            return Err(Problem::new("the match", "it is too long to be rebuilt here", help).into());
        }
        Ok(lines)
    }
}

/// Goes on from where each seat's last whole page ended, so that all pages together take one playing.
pub struct Reels<'a> {
    film: &'a Film<'a>,
    kept: BTreeMap<Option<usize>, Reel<'a>>,
}

impl<'a> Reels<'a> {
    pub fn of(film: &'a Film<'a>) -> Reels<'a> {
        Reels { film, kept: BTreeMap::new() }
    }

    pub fn page(&mut self, wanted: Wanted) -> Result<Vec<String>> {
        if wanted.count.is_some() {
            return self.film.page(wanted, Duration::MAX);
        }
        let kept = self
            .kept
            .remove(&wanted.seat)
            .filter(|reel| reel.playback.is_some() && reel.next.0 <= wanted.from);
        let mut reel = kept.map_or_else(|| Reel::new(self.film, wanted.seat), Ok)?;
        let lines = reel.page(wanted, Duration::MAX)?;
        self.kept.insert(wanted.seat, reel);
        Ok(lines)
    }
}
