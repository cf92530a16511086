//! Asking each model for one sheet before a game, so that a dead endpoint shows in time.

use super::lineup::Candidate;
use super::{Host, erase};
use crate::season::Season;
use crate::store::Sql;
use crate::{Error, Result};
use agon_games::land_wars::SEATS;
use agon_games::{Seed, Setup};
use agon_runtime::llm::{Journal, Models};
use agon_runtime::{Fault, Label, Match, Pace, Stage, Table};
use std::time::{Duration, Instant};

/// How long before a game. It is the organizer's time to substitute, and the most that a probe takes.
const LEAD_MS: i64 = 15 * 60_000;
/// Between probes of a model that is not verified, while the roster is short. It doubles each time,
/// since an illegal sheet costs tokens too.
const RETRY_MS: i64 = 5 * 60_000;
const AT_ONCE: usize = 16;

impl Host<'_> {
    pub(super) fn needs_probe(
        &self,
        candidate: &Candidate,
        game: i64,
        opens: Option<i64>,
        is_short: bool,
    ) -> bool {
        let (Some((count, last_game, at)), now) = (candidate.probed, self.league.now()) else {
            return true;
        };
        match opens.map(|opens| opens - LEAD_MS) {
            _ if is_short => {
                !candidate.verified && (at < self.started || now >= at + (RETRY_MS << count.min(8)))
            }
            Some(due) => at < due && due <= now,
            None => last_game < game,
        }
    }

    pub(super) fn probe(&self, due: &[&Candidate], game: i64) -> Result<()> {
        let (league, due) = (self.league, &due[..due.len().min(AT_ONCE)]);
        let results: Vec<_> = std::thread::scope(|scope| {
            let probes = Vec::from_iter(
                due.iter().map(|candidate| scope.spawn(|| self.ask_for_a_sheet(candidate))),
            );
            probes
                .into_iter()
                .map(|probe| probe.join().unwrap_or_else(|_| Err(Error::host("Agon panicked"))))
                .collect::<Result<_>>()
        })?;
        league.db.write(|db| {
            for (candidate, (failure, tokens)) in due.iter().zip(&results) {
                failure.as_ref().inspect(|failure| tracing::error!(model = candidate.name, failure, "a model failed its probe"));
                let sql = "INSERT INTO probes VALUES (?1, 1, ?2, ?3, ?4 IS NULL, ?4) ON CONFLICT DO UPDATE
                           SET count = count + 1, game = ?2, at = ?3, verified = verified OR ?4 IS NULL, failure = ?4";
                db.run(sql, (candidate.version, game, league.now(), failure))?;
                db.run("UPDATE season SET tokens = tokens + ?", [tokens])?;
            }
            Season::touch_roster(db)
        })?;
        erase(league.private("probes"))
    }

    /// The opening of a game that nobody else answers in. Returns why it failed, and the tokens used.
    fn ask_for_a_sheet(&self, candidate: &Candidate) -> Result<(Option<String>, u64)> {
        let (league, agent) = (self.league, self.stable.load(&candidate.bundle)?);
        match agent.llm() {
            // Admission has shown all that a probe could.
            None => return Ok((None, 0)),
            Some(name) if self.grants.caps(name).is_none() => {
                return Ok((Some(format!("league.yaml has no model `{name}`")), 0));
            }
            Some(_) => {}
        }
        let (setup, agents) = (Setup::new(SEATS, Seed::from(0)), vec![agent; SEATS]);
        let mut entrants = Vec::from_iter(agents.iter().map(|agent| agent.entrant()));
        (1..)
            .zip(&mut entrants[1..])
            .for_each(|(seat, entrant)| entrant.name = format!("seat {seat}"));
        let mut referee = Match::new(
            league.venue.game,
            &setup,
            league.venue.terms(Some(&candidate.class))?,
            entrants,
        )?;
        for seat in 1..SEATS {
            referee.answer(seat, Err(&Fault::new(Label::Missing, Stage::Referee, "")))?;
        }
        let plan = serde_json::json!([candidate.version, candidate.probed.map(|probed| probed.0)]);
        let journal = Journal::begin(&league.private("probes"), &plan, setup.seed)?;
        let models = Models {
            until: Some(Instant::now() + Duration::from_millis(LEAD_MS as u64 / 2)),
            ..Models::new(self.grants, &journal)
        };
        let (mut table, mut failure) = (
            Table::new(self.stable.sandbox, &referee, &agents, Pace::InTurn)?
                .with_models(Some(models)),
            None,
        );
        table.settle_round(&mut referee, &mut |called| {
            failure = called.fault.map(|fault| format!("{}: {:.400}", fault.label, fault.cause));
            Ok(())
        })?;
        Ok((failure, journal.tokens()))
    }
}
