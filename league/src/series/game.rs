//! One game of the series, a round at a time.

use super::lineup::{Candidate, History, Lineup};
use super::{Host, Step, erase};
use crate::runner::{Goal, Ledger, queue};
use crate::season::Season;
use crate::store::{Json, Shelf, Sql, Word};
use crate::{Error, League, Result};
use agon_games::land_wars::SEATS;
use agon_games::{Seed, Setup};
use agon_runtime::llm::{Journal, Models};
use agon_runtime::replay::Playback;
use agon_runtime::{Match, Pace, Replay, Table, files};
use rusqlite::Connection;
use sha2::{Digest, Sha256};
use std::io::Cursor;
use std::path::Path;
use std::time::{Duration, Instant};

pub(crate) struct Game {
    pub number: i64,
    pub opened: i64,
    round_ms: Option<i64>,
    /// By seat.
    versions: Vec<i64>,
    /// Those that are published.
    pub rounds: u32,
    pub played_as: Option<i64>,
    pub history: History,
}

impl Game {
    pub fn read(db: &Connection, number: i64) -> Result<Game> {
        let sql =
            "SELECT opened, round_ms, versions, rounds, match, history FROM games WHERE number = ?";
        let (opened, round_ms, Json(versions), rounds, played_as, Json(history)) =
            db.row(sql, [number])?.ok_or_else(|| Error::no_such("game", number))?;
        Ok(Game { number, opened, round_ms, versions, rounds, played_as, history })
    }

    pub fn latest(db: &Connection) -> Result<Option<Game>> {
        db.value::<Option<i64>>("SELECT max(number) FROM games", [])?
            .map(|number| Game::read(db, number))
            .transpose()
    }

    pub fn under_way(db: &Connection) -> Result<Option<Game>> {
        Ok(Game::latest(db)?.filter(|game| game.played_as.is_none()))
    }

    /// When the next round is called, and when it closes.
    pub fn window(&self) -> Option<[i64; 2]> {
        let length = self.round_ms.filter(|_| self.played_as.is_none())?;
        Some([self.rounds, self.rounds + 1].map(|rounds| self.opened + i64::from(rounds) * length))
    }

    /// The rounds so far. Until the game has ended it is secret, since it holds the seed.
    pub fn replay(&self, db: &Connection, league: &League) -> Result<Replay> {
        let bytes = match self.played_as {
            Some(id) => league
                .files
                .get(&db.value::<String>("SELECT replay FROM matches WHERE id = ?", [id])?)?,
            None => db.value("SELECT unfinished FROM games WHERE number = ?", [self.number])?,
        };
        Ok(Replay::from_bytes(&bytes, Path::new(&format!("game {}", self.number)))?)
    }
}

pub(crate) fn seed_hash(seed: Seed) -> String {
    hex::encode(Sha256::digest(seed.to_string()))
}

impl Host<'_> {
    /// `opens` is its time by the schedule.
    pub(super) fn open_game(&self, opens: Option<i64>) -> Result<()> {
        let league = self.league;
        league.db.write(|db| {
            league.check_pin(db).and_then(|()| league.pin(db))?;
            let (mut lineup, candidates, number) = (Lineup::read(db)?, Candidate::all(db)?, Season::read(db)?.matches + 1);
            let Word::<Seed>(secret) = db.value("SELECT secret FROM season", [])?;
            let (mut seated, seed) = (lineup.seated(&candidates), secret.derive("game", &[number as u32]));
            league.venue.game.rules().seat(&mut seated, seed);
            let agents: Vec<_> = seated.iter().map(|seat| self.stable.load(&seat.bundle)).collect::<Result<_>>()?;
            let options = lineup.immune.iter().map(|name| ("immune".to_owned(), name.clone())).collect();
            let (setup, entrants) = (Setup { options, ..Setup::new(SEATS, seed) }, agents.iter().map(|agent| agent.entrant()).collect());
            let mut referee = Match::new(league.venue.game, &setup, &league.venue.classes[0], entrants)?;
            for (number, (seat, agent)) in seated.iter().zip(&agents).enumerate() {
                referee.set_terms(number, league.venue.terms(Some(&seat.class))?);
                if let Some((name, id)) = agent.llm().and_then(|name| Some((name, league.config.models().id(name)?))) {
                    db.run("INSERT INTO models VALUES (?, ?) ON CONFLICT DO NOTHING", (name, id))?;
                }
            }
            let history = lineup.open(seated.iter().map(|seat| seat.name.clone()).collect(), seed_hash(seed));
            let (versions, round_ms) = (Vec::from_iter(seated.iter().map(|seat| seat.version)), opens.map(|_| league.config.series().round_ms()));
            let sql = "INSERT INTO games (number, opened, round_ms, versions, history, unfinished) VALUES (?, ?, ?, ?, ?, ?)";
            db.run(sql, (number, opens.unwrap_or(league.now()), round_ms, Json(versions), Json(&history), referee.so_far().to_bytes()))?;
            db.run("UPDATE season SET next_opens = NULL", [])?;
            tracing::info!(game = number, seed_hash = history.seed_hash, "a game opens");
            lineup.write(db)
        })
    }

    /// Nothing of a round is in the database until all of it is.
    pub(super) fn play_round(&self, game: Game) -> Result<Step> {
        let (league, now) = (self.league, self.league.now());
        let window = game.window().filter(|_| self.goal == Goal::Serve);
        if window.is_some_and(|[opens, _]| now < opens) {
            return Ok(Step::Waiting);
        }
        let bundle = |db: &Connection, version| {
            db.value::<String>("SELECT bundle FROM versions WHERE id = ?", [version])
        };
        let (so_far, bundles): (_, Vec<_>) = league.db.read(|db| {
            Ok((
                game.replay(db, league)?,
                game.versions.iter().map(|version| bundle(db, version)).collect::<Result<_>>()?,
            ))
        })?;
        let agents: Vec<_> =
            bundles.iter().map(|bundle| self.stable.load(bundle)).collect::<Result<_>>()?;
        let mut referee = Playback::new(&so_far, league.venue.game)?.resume()?;

        let (folder, rules) = (league.private("game"), league.venue.game.rules());
        let journal = Journal::begin(
            &folder,
            &serde_json::json!([game.number, game.rounds]),
            so_far.header.setup.seed,
        )?;
        let until = window.map(|[_, closes]| {
            Instant::now() + Duration::from_millis((closes - now).max(0) as u64)
        });
        let models = Models { until, ..Models::new(self.grants, &journal) };
        let mut table = Table::new(self.stable.sandbox, &referee, &agents, Pace::SideBySide)?
            .with_models(Some(models));
        let (saved, mut ledger) = (
            |rounds: u32| folder.join(format!("memory-{}-{rounds}", game.number)),
            Ledger::new(SEATS),
        );
        // After a restore there is none, and the seats go on with blank memories.
        if saved(game.rounds).exists() {
            ledger = table.take_up(&files::read(&saved(game.rounds), u64::MAX)?)?;
        }
        if window.is_none_or(|[_, closes]| now < closes) {
            table.settle_round(&mut referee, &mut |called| {
                ledger.note(&called, &rules);
                Ok(())
            })?;
        }
        referee.advance()?;
        files::write(&saved(game.rounds + 1), &table.put_aside(&ledger)[..])?;
        crate::store::sync_folder(&folder)?;

        league.db.write(|db| {
            db.run(
                "UPDATE games SET rounds = rounds + 1, unfinished = ? WHERE number = ?",
                (referee.so_far().to_bytes(), game.number),
            )?;
            db.run(
                "UPDATE season SET tokens = tokens + ?, roster = roster + 1",
                [journal.tokens()],
            )?;
            referee.into_replay().map_or(Ok(()), |replay| self.conclude(db, &game, replay, ledger))
        })?;
        tracing::info!(game = game.number, round = game.rounds + 1, "a round is published");
        if league.db.read(Game::under_way)?.is_none() {
            erase(folder)?;
        }
        Ok(Step::Worked)
    }

    /// The record, the gate and the succession.
    fn conclude(
        &self,
        db: &Connection,
        game: &Game,
        mut replay: Replay,
        ledger: Ledger,
    ) -> Result<()> {
        let (league, mut lineup) = (self.league, Lineup::read(db)?);
        let history = game
            .history
            .concluded(&replay, &lineup.pool(&Candidate::all(db)?, game.number, league));
        super::hiding::apply(db, game.number, &mut replay)?;
        let stage = if history.qualified == Some(true) { "series" } else { "provisional" };
        let job = queue::push(db, stage, replay.header.setup.seed, &None, &game.versions)?;
        let played = ledger.close(replay, 0.0);
        league.record(db, job, &played, &league.files.put(Cursor::new(&played.bytes))?)?;
        let sql = "UPDATE games SET match = (SELECT matches FROM season), history = ?, unfinished = NULL WHERE number = ?";
        db.run(sql, (Json(&history), game.number))?;
        league.expire_logs(db)?;
        tracing::info!(
            game = game.number,
            stage,
            eliminated = history.eliminated,
            joined = history.joined,
            "a game has ended"
        );
        lineup.follow(game.number, &history);
        lineup.write(db)
    }
}
