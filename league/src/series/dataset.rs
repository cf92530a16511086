//! The series' public data set.

use super::game::Game;
use crate::store::Sql;
use crate::{League, Result, backup, show_time};
use agon_research::{DataSet, Occasion};
use rayon::prelude::*;
use std::path::Path;

const BATCH: usize = 64;

impl League {
    /// Writes the games that have ended to the new folder `to`, and returns how many there are.
    pub fn export_series(&self, to: &Path) -> Result<usize> {
        self.require_series()?;
        backup::new_folder(to, |draft| {
            let mut data = DataSet::create(draft)?;
            let numbers = self.db.read(|db| {
                db.rows::<(i64,)>(
                    "SELECT number FROM games WHERE match IS NOT NULL ORDER BY number",
                    [],
                )
            })?;
            for batch in numbers.chunks(BATCH) {
                let tabulate = |&(number,): &(i64,)| {
                    let (replay, game) = self.db.read(|db| {
                        Game::read(db, number).and_then(|game| Ok((game.replay(db, self)?, game)))
                    })?;
                    let history = game.history;
                    let occasion = Occasion {
                        game: number,
                        opened: show_time(game.opened),
                        seed_hash: history.seed_hash,
                        eliminated: history.eliminated,
                        joined: history.joined,
                        paused: history.paused,
                        substitutions: history
                            .substitutions
                            .into_iter()
                            .map(|made| (made.out, made.replacement, made.reason))
                            .collect(),
                    };
                    Ok(occasion.tabulate(&replay)?)
                };
                batch
                    .par_iter()
                    .map(tabulate)
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .try_for_each(|rows| data.add(rows))?;
            }
            data.finish()?;
            Ok(numbers.len())
        })
    }
}
