//! What a league needs of workers elsewhere, and what it tells them.

use super::{Exam, Job, Played};
use crate::store::{Sql, Word};
use crate::{League, Result};
use agon_games::Seed;
use agon_runtime::admission::Report;
use agon_runtime::{Compiler, Sandbox, Settings};
use serde::{Deserialize, Serialize};

/// By the job's id.
pub type Results = std::sync::mpsc::Sender<(i64, Result<Played>)>;

/// An error that is a refusal is final. Any other is tried again.
pub trait Crew: Send + Sync {
    /// How many jobs to have out at once, just now.
    fn capacity(&self) -> usize;

    /// Returns at once. The result that it sends has been verified.
    fn play(&self, id: i64, job: Job, results: Results);

    fn examine(&self, id: i64, exam: Exam) -> Result<Report>;
}

/// The season's terms, as far as they are not in each job.
#[derive(Clone, Serialize, Deserialize)]
pub struct Charter {
    /// Tells this league from any other.
    pub league: String,
    /// Its [id](agon_games::Rules::id).
    game: String,
    rules: u32,
    metering: String,
    compile_cpu_s: u64,
    compile_ram: u64,
}

impl Charter {
    /// Or how this Agon differs.
    pub fn check(&self) -> Result<(), String> {
        let Charter { game, rules, metering, .. } = self;
        let own = (
            match agon_runtime::games::is_hash(game) {
                // Every worker plays the same bytes.
                true => *rules,
                false => agon_games::find(game).map_err(|why| why.to_string())?.rules().version,
            },
            Sandbox::metering_id(),
        );
        if own == (*rules, metering.clone()) {
            return Ok(());
        }
        Err(format!(
            "the season has rules {rules} and metering {metering}, but it has rules {} and metering {}",
            own.0, own.1
        ))
    }

    pub fn sandbox(&self) -> Result<Sandbox> {
        let (usual, capped) = (Settings::default(), |compiler| Compiler {
            cpu_seconds: self.compile_cpu_s,
            ram: self.compile_ram,
            ..compiler
        });
        Ok(Sandbox::new(Settings { compiler: usual.compiler.map(capped), ..usual })?)
    }
}

impl League {
    pub fn charter(&self) -> Result<Charter> {
        let (Word::<Seed>(secret), pin, quotas) = (
            self.db.read(|db| db.value("SELECT secret FROM season", []))?,
            self.own_pin(),
            &self.config.quotas,
        );
        Ok(Charter {
            league: secret.derive("league", &[]).to_string(),
            game: self.venue.game.rules().id().to_owned(),
            rules: pin.rules,
            metering: pin.metering,
            compile_cpu_s: quotas.compile_cpu_s.get(),
            compile_ram: quotas.compile_ram.0,
        })
    }
}
