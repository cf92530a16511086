//! The table. It is read from the entries alone, so its cost does not grow with the matches.

use crate::record::Record;
use crate::season::Season;
use crate::store::{Json, Sql};
use crate::{League, Phase, Result, Viewer};
use rusqlite::Connection;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
pub struct Standings {
    pub phase: Phase,
    /// All that are on record.
    pub matches: i64,
    /// The active entries, best first.
    pub standings: Vec<Standing>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Standing {
    pub rank: usize,
    pub entry: i64,
    pub name: String,
    pub owner: String,
    pub class: String,
    /// The active version's id.
    pub version: i64,
    /// On the ladder, `mean` less three times `uncertainty`. After the final, its Elo.
    pub rating: f64,
    pub mean: f64,
    /// One standard deviation.
    pub uncertainty: f64,
    pub games: u64,
}

/// An active entry.
pub(crate) struct Active {
    pub entry: i64,
    pub owner: i64,
    pub version: i64,
    pub record: Record,
}

impl Active {
    pub fn all(db: &Connection) -> Result<Vec<Active>> {
        let sql = "SELECT e.id, e.owner, v.id, v.class, e.record FROM versions v JOIN entries e ON e.id = v.entry WHERE v.state = 'active' ORDER BY v.id";
        let active =
            |(entry, owner, version, class, record): (_, _, _, String, Option<Json<Record>>)| {
                let record =
                    record.map(|record| record.0).unwrap_or_default().for_version(version, &class);
                Active { entry, owner, version, record }
            };
        Ok(db.rows(sql, [])?.into_iter().map(active).collect())
    }
}

impl League {
    /// With a class, its own entries by their ratings within it.
    pub fn standings(&self, viewer: Viewer, class: Option<&str>) -> Result<Standings> {
        self.require_reader(viewer)?;
        let class = class
            .map(|class| self.venue.terms(Some(class)))
            .transpose()?
            .map(|terms| &terms.class.name);
        self.db.read(|db| {
            let (season, mut standings) = (Season::read(db)?, Vec::new());
            for Active { entry, owner, version, record } in Active::all(db)? {
                if class.is_some_and(|class| *class != record.class) {
                    continue;
                }
                let sql = "SELECT e.name, o.name, o.pseudonym, final_elo, final_error, final_games FROM entries e JOIN owners o ON o.id = e.owner WHERE e.id = ?";
                let (name, real, pseudonym, elo, error, games): (_, _, _, Option<f64>, Option<f64>, Option<u64>) = db.row(sql, [entry])?.unwrap_or_default();
                let rated = if class.is_some() { record.in_class } else { record.overall };
                standings.push(Standing {
                    rank: 0,
                    entry,
                    name,
                    owner: self.call(viewer, owner, real, pseudonym),
                    class: record.class,
                    version,
                    rating: elo.unwrap_or(rated.skill.rating()),
                    mean: elo.unwrap_or(rated.skill.mean),
                    uncertainty: error.unwrap_or(rated.skill.uncertainty),
                    games: games.unwrap_or(rated.games),
                });
            }
            standings.sort_by(|a, b| b.rating.total_cmp(&a.rating));
            let ratings = Vec::from_iter(standings.iter().map(|standing| standing.rating));
            for standing in &mut standings {
                standing.rank = 1 + ratings.partition_point(|&other| other > standing.rating + 1e-3);
            }
            Ok(Standings { phase: self.phase(&season), matches: season.matches, standings })
        })
    }
}
