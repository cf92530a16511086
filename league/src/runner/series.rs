//! Running a league whose format is the series.

use super::{Goal, POLL, Runner, guarded, pause};
use crate::season::Season;
use crate::series::{Host, Step};
use crate::{Refusal, Result};
use std::sync::Arc;

impl Runner {
    pub(super) fn play_series(
        self: &Arc<Self>,
        goal: Goal,
        progress: &mut dyn FnMut(i64),
    ) -> Result<()> {
        let league = &self.league;
        let Goal::Matches(wanted) = goal else {
            // A wait for a model cannot be interrupted, so it is left behind. The journal has the rest.
            let runner = self.clone();
            std::thread::spawn(move || runner.serve_series());
            while !self.halt.is_raised() {
                std::thread::sleep(POLL);
            }
            return Ok(());
        };
        let host = Host::new(league, &self.sandbox, &self.grants, goal);
        while let season = league.db.read(Season::read)?
            && season.matches < wanted
            && !self.halt.is_raised()
        {
            progress(season.matches);
            match host.step()? {
                Step::Stopped(_) if season.phase != crate::Phase::Open => break,
                Step::Stopped(why) => {
                    return Err(Refusal::Conflict.of(
                        league.folder.display(),
                        why,
                        "`agon league status` has more",
                    ));
                }
                Step::Worked | Step::Waiting => {}
            }
        }
        Ok(())
    }

    fn serve_series(&self) {
        let host = Host::new(&self.league, &self.sandbox, &self.grants, Goal::Serve);
        while !self.halt.is_raised() {
            match guarded(|| host.step()) {
                Ok(Step::Worked) => {}
                Ok(Step::Waiting | Step::Stopped(_)) => {
                    std::thread::sleep(if self.league.clock.is_some() {
                        POLL / 10
                    } else {
                        10 * POLL
                    })
                }
                Err(error) => pause(&error),
            }
        }
    }
}
