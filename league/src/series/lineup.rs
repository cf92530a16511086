//! Who is on the roster, who is in the pool, and how that changes.

use super::game::Game;
use crate::season::Season;
use crate::store::{Json, Sql};
use crate::{League, Refusal, Result, Viewer};
use agon_games::Seed;
use agon_games::land_wars::{SEATS, succeed};
use agon_runtime::{Replay, printable, suggest};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use utoipa::ToSchema;

const MAX_REASON: usize = 280;

/// An active entry.
pub(crate) struct Candidate {
    pub entry: i64,
    pub name: String,
    pub version: i64,
    pub class: String,
    pub bundle: String,
    pub verified: bool,
    /// Why its last probe failed.
    pub failure: Option<String>,
    /// How many probes it has had, and the game and time of the last.
    pub probed: Option<(u32, i64, i64)>,
}

impl Candidate {
    /// In the order in which they entered.
    pub fn all(db: &Connection) -> Result<Vec<Candidate>> {
        let sql = "SELECT e.id, e.name, v.id, class, bundle, coalesce(verified, 0), failure, count, game, at
                   FROM versions v JOIN entries e ON e.id = v.entry LEFT JOIN probes ON version = v.id WHERE state = 'active' ORDER BY e.id";
        let candidate = |(
            entry,
            name,
            version,
            class,
            bundle,
            verified,
            failure,
            count,
            game,
            at,
        ): (_, _, _, _, _, _, _, Option<_>, Option<_>, Option<_>)| {
            let probed = count.zip(game).zip(at).map(|((count, game), at)| (count, game, at));
            Candidate { entry, name, version, class, bundle, verified, failure, probed }
        };
        Ok(db.rows(sql, [])?.into_iter().map(candidate).collect())
    }

    pub fn is_available(&self) -> bool {
        self.verified && self.failure.is_none()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Lineup {
    /// Empty before the first game.
    pub roster: Vec<String>,
    pub immune: Option<String>,
    /// The game that each was last eliminated in.
    pub eliminated: BTreeMap<String, i64>,
    /// Those that have been made since the last game opened, and those that wait for it to end.
    made: Vec<Substitution>,
    pub pending: Vec<Substitution>,
}

/// The organizer's change of the roster. It is no elimination.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Substitution {
    pub out: String,
    #[serde(rename = "in")]
    pub replacement: String,
    /// It is public.
    pub reason: String,
}

/// One game, and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct History {
    /// By seat.
    pub roster: Vec<String>,
    /// Who held immunity during it.
    pub immune: Option<String>,
    /// Made before it.
    pub substitutions: Vec<Substitution>,
    /// The SHA-256 of the seed's text.
    pub seed_hash: String,
    /// Null until it has ended, as is `qualified`.
    pub seed: Option<String>,
    pub qualified: Option<bool>,
    /// Best first. Null if it failed the gate.
    pub ranking: Option<Vec<String>>,
    pub eliminated: Option<String>,
    pub joined: Option<String>,
    /// It passed the gate, but the pool had fewer than two candidates.
    pub paused: bool,
    /// The candidates that `joined` was drawn from by the seed.
    pub drawn_from: Vec<String>,
}

impl History {
    /// As it stands once the game has ended, with this pool.
    pub(crate) fn concluded(&self, replay: &Replay, pool: &[String]) -> History {
        let (seed, summary): (Seed, _) = (replay.header.setup.seed, &replay.summary);
        let qualified = summary.details.get("qualified").is_some_and(|qualified| qualified == true);
        let mut ranked = Vec::from_iter(
            summary.seats.iter().map(|seat| seat.rank).zip(self.roster.iter().cloned()),
        );
        ranked.sort();
        let ranking: Option<Vec<_>> =
            qualified.then(|| ranked.into_iter().map(|(_, name)| name).collect());
        let next = succeed(&self.roster, ranking.as_deref(), self.immune.as_ref(), pool, seed);
        History {
            seed: Some(seed.to_string()),
            qualified: Some(qualified),
            ranking,
            eliminated: next.eliminated,
            joined: next.joined,
            paused: next.paused,
            drawn_from: next.drawn_from,
            ..self.clone()
        }
    }
}

impl Lineup {
    pub fn read(db: &Connection) -> Result<Lineup> {
        Ok(db
            .value::<Option<Json<_>>>("SELECT lineup FROM season", [])?
            .map(|lineup| lineup.0)
            .unwrap_or_default())
    }

    pub fn write(&self, db: &Connection) -> Result<()> {
        db.run("UPDATE season SET lineup = ?", [Json(self)]).and_then(|_| Season::touch_roster(db))
    }

    /// The roster. Before the first game, the first six that are verified.
    pub fn seated<'a>(&self, candidates: &'a [Candidate]) -> Vec<&'a Candidate> {
        let is_seated = |candidate: &&Candidate| {
            if self.roster.is_empty() {
                candidate.verified
            } else {
                self.roster.contains(&candidate.name)
            }
        };
        candidates.iter().filter(is_seated).take(SEATS).collect()
    }

    /// Whether an elimination keeps it out of the draw that follows this game.
    pub fn is_out(&self, name: &str, game: i64, league: &League) -> bool {
        let wait = league.config.series().return_after;
        self.eliminated
            .get(name)
            .is_some_and(|left| wait.is_none_or(|wait| game - left < wait.into()))
    }

    pub fn pool(&self, candidates: &[Candidate], game: i64, league: &League) -> Vec<String> {
        let is_promised =
            |name: &String| self.pending.iter().any(|pending| pending.replacement == *name);
        let is_in = |candidate: &&Candidate| {
            candidate.is_available()
                && !self.is_out(&candidate.name, game, league)
                && !is_promised(&candidate.name)
        };
        candidates.iter().filter(is_in).map(|candidate| candidate.name.clone()).collect()
    }

    /// Starts a game's history, with the roster in the order of the seats.
    pub fn open(&mut self, roster: Vec<String>, seed_hash: String) -> History {
        self.roster = roster;
        let substitutions = std::mem::take(&mut self.made);
        History {
            roster: self.roster.clone(),
            immune: self.immune.clone(),
            substitutions,
            seed_hash,
            ..History::default()
        }
    }

    pub fn follow(&mut self, game: i64, history: &History) {
        self.immune = history
            .ranking
            .as_ref()
            .map_or(history.immune.clone(), |ranking| ranking.first().cloned());
        self.roster = history.roster.clone();
        if let Some((eliminated, joined)) = history.eliminated.as_ref().zip(history.joined.as_ref())
        {
            self.replace(eliminated, joined);
            self.eliminated.insert(eliminated.clone(), game);
        }
        std::mem::take(&mut self.pending).into_iter().for_each(|pending| self.substitute(pending));
    }

    /// It lapses if the one to be replaced has been eliminated meanwhile.
    pub fn substitute(&mut self, substitution: Substitution) {
        if self.roster.contains(&substitution.out) {
            self.replace(&substitution.out, &substitution.replacement);
            self.immune.take_if(|immune| *immune == substitution.out);
            self.made.push(substitution);
        }
    }

    fn replace(&mut self, old: &str, new: &str) {
        self.roster.iter_mut().filter(|name| *name == old).for_each(|name| new.clone_into(name));
        self.eliminated.remove(new);
    }
}

impl League {
    /// It takes effect now, or when the game that is under way has ended.
    pub fn substitute(&self, viewer: Viewer, substitution: Substitution) -> Result<()> {
        viewer.require_organizer().and_then(|()| self.require_series())?;
        let Substitution { out, replacement, reason } = &substitution;
        if reason.trim().is_empty()
            || reason.chars().count() > MAX_REASON
            || printable(reason) != *reason
        {
            return Err(Refusal::Invalid.of(
                "the reason",
                format!("it must be one line of 1 to {MAX_REASON} characters"),
                "say why; it is public",
            ));
        }
        self.db.write(|db| {
            let (mut lineup, next) = (Lineup::read(db)?, Season::read(db)?.matches + 1);
            let leaving = lineup
                .roster
                .iter()
                .filter(|name| lineup.pending.iter().all(|pending| pending.out != **name));
            let mut pool = lineup.pool(&Candidate::all(db)?, next, self);
            pool.retain(|name| !lineup.roster.contains(name));
            for (name, choices, cause) in [
                (
                    out,
                    Vec::from_iter(leaving.map(String::as_str)),
                    "it is not on the roster, or is leaving already",
                ),
                (
                    replacement,
                    pool.iter().map(String::as_str).collect(),
                    "it is no verified and available candidate in the pool",
                ),
            ] {
                if !choices.contains(&name.as_str()) {
                    let help = if choices.is_empty() {
                        "there is none to choose yet".to_owned()
                    } else {
                        suggest(name, choices)
                    };
                    return Err(Refusal::Conflict.of(format!("{name:.64}"), cause, help));
                }
            }
            tracing::warn!(out, replacement, "a substitution");
            match Game::under_way(db)? {
                Some(_) => lineup.pending.push(substitution.clone()),
                None => lineup.substitute(substitution.clone()),
            }
            lineup.write(db)
        })
    }

    /// A roster must keep six that can play.
    pub(crate) fn require_off_the_roster(&self, db: &Connection, version: i64) -> Result<()> {
        if !self.is_series() {
            return Ok(());
        }
        let (lineup, candidates) = (Lineup::read(db)?, Candidate::all(db)?);
        let is_needed = |name: &String| {
            lineup.roster.contains(name)
                || lineup.pending.iter().any(|pending| pending.replacement == *name)
        };
        match candidates
            .iter()
            .find(|candidate| candidate.version == version && is_needed(&candidate.name))
        {
            Some(candidate) => Err(Refusal::Conflict.of(
                &candidate.name,
                "it is on the roster",
                "the organizer must substitute another first",
            )),
            None => Ok(()),
        }
    }
}
