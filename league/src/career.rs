//! An entry's past, and searches of the matches. Each reads a bounded number of them.

use crate::store::{Json, Page, Sql};
use crate::{Error, League, Match, Result, Viewer};
use agon_runtime::Label;
use agon_runtime::replay::Standing;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The latest matches that a career adds up, and the most that one search looks through.
const WINDOW: usize = 1000;
const RATING_POINTS: i64 = 200;

#[derive(Debug, Default, Serialize)]
pub struct Career {
    /// Whether the viewer may read its logs and reports.
    pub privy: bool,
    /// Match, mean and uncertainty, spread evenly from its first match to its last.
    pub ratings: Vec<(i64, f64, f64)>,
    /// How many of its latest matches the rest covers.
    pub matches: usize,
    /// Its turns that stood, and those that did not.
    pub generated: u64,
    pub fallbacks: BTreeMap<Label, u64>,
    pub opponents: Vec<Opponent>,
}

#[derive(Debug, Serialize)]
pub struct Opponent {
    pub entry: i64,
    pub name: String,
    pub owner: String,
    /// The matches in which the entry ranked above it, level with it and below it.
    pub results: [u32; 3],
}

/// Each filter that is given must hold.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub entry: Option<i64>,
    pub opponent: Option<i64>,
    /// Whether `entry` ranked first.
    pub won: Option<bool>,
    /// Whether `entry` fell back, or without one whether any seat did.
    pub fallbacks: Option<bool>,
    pub stage: Option<String>,
    pub before: Option<i64>,
}

impl League {
    pub fn career(&self, viewer: Viewer, entry: i64) -> Result<Career> {
        self.require_reader(viewer)?;
        self.db.read(|db| {
            let owner = db.row("SELECT owner FROM entries WHERE id = ?", [entry])?;
            let (owner,) = owner.ok_or_else(|| Error::no_such("entry", entry))?;
            let latest = candidates(db, Some(entry), i64::MAX)?;
            let (privy, matches, mut results) = (viewer.is_privy_to(owner), latest.len(), BTreeMap::new());
            let ratings = latest.first().map(|&(last,)| ratings(db, entry, last)).transpose()?;
            let mut career = Career { privy, matches, ratings: ratings.unwrap_or_default(), ..Career::default() };
            for (id,) in latest {
                let (own, others): (Vec<_>, Vec<_>) = seats(db, id)?.into_iter().partition(|seat| seat.0 == entry);
                for (_, Json(own)) in own {
                    career.generated += u64::from(own.generated);
                    for (label, count) in own.fallbacks {
                        *career.fallbacks.entry(label).or_default() += u64::from(count);
                    }
                    for (other, Json(theirs)) in &others {
                        let column = (own.rank.cmp(&theirs.rank) as isize + 1) as usize;
                        results.entry(*other).or_insert([0; 3])[column] += 1;
                    }
                }
            }
            for (entry, results) in results {
                let sql = "SELECT e.name, o.id, o.name, o.pseudonym FROM entries e JOIN owners o ON o.id = e.owner WHERE e.id = ?";
                let (name, owner, real, pseudonym) = db.row(sql, [entry])?.unwrap_or_default();
                career.opponents.push(Opponent { entry, name, owner: self.call(viewer, owner, real, pseudonym), results });
            }
            Ok(career)
        })
    }

    /// Newest first. A page may be short, or empty, and still have a `next`.
    pub fn search(&self, viewer: Viewer, search: &Search, limit: usize) -> Result<Page<Match>> {
        self.require_reader(viewer)?;
        self.db.read(|db| {
            let ids = candidates(
                db,
                search.entry.or(search.opponent),
                search.before.unwrap_or(i64::MAX),
            )?;
            let (mut items, mut next) = (Vec::new(), ids.get(WINDOW - 1).map(|id| id.0));
            for (id,) in ids {
                if !search.fits(db, id)? {
                    continue;
                } else if items.len() == limit {
                    next = Some(id + 1);
                    break;
                }
                items.push(self.read_match(db, viewer, id)?);
            }
            Ok(Page { items, next })
        })
    }
}

impl Search {
    fn fits(&self, db: &Connection, id: i64) -> Result<bool> {
        let seats = seats(db, id)?;
        let own = || {
            seats
                .iter()
                .filter(|seat| self.entry.is_none_or(|entry| entry == seat.0))
                .map(|seat| &seat.1.0)
        };
        let stage: String = db.value("SELECT stage FROM matches WHERE id = ?", [id])?;
        Ok(self.opponent.is_none_or(|opponent| seats.iter().any(|seat| seat.0 == opponent))
            && self.won.is_none_or(|won| won == own().any(|seat| seat.rank == 1))
            && self
                .fallbacks
                .is_none_or(|fell| fell == own().any(|seat| !seat.fallbacks.is_empty()))
            && self.stage.as_ref().is_none_or(|wanted| *wanted == stage))
    }
}

fn candidates(db: &Connection, entry: Option<i64>, before: i64) -> Result<Vec<(i64,)>> {
    match entry {
        None => db.rows("SELECT id FROM matches WHERE id < ? ORDER BY id DESC LIMIT ?", (before, WINDOW)),
        Some(entry) => db.rows("SELECT DISTINCT match FROM seats WHERE entry = ? AND match < ? ORDER BY match DESC LIMIT ?", (entry, before, WINDOW)),
    }
}

fn seats(db: &Connection, id: i64) -> Result<Vec<(i64, Json<Standing>)>> {
    db.rows("SELECT entry, standing FROM seats WHERE match = ?", [id])
}

/// Each point is one step into an index.
fn ratings(db: &Connection, entry: i64, last: i64) -> Result<Vec<(i64, f64, f64)>> {
    let sql = "SELECT match, mean, uncertainty FROM seats WHERE entry = ? AND match >= ? ORDER BY match LIMIT 1";
    let mut points: Vec<(i64, f64, f64)> = db.rows(sql, (entry, 0))?;
    let first = points.first().map_or(last, |point| point.0);
    for point in 1..=RATING_POINTS {
        points.extend(
            db.row::<(_, _, _)>(sql, (entry, first + (last - first) * point / RATING_POINTS))?,
        );
    }
    points.dedup_by_key(|point| point.0);
    Ok(points)
}
