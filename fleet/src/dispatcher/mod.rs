//! The server's side: what it asks of workers, and what it takes to believe them.

mod exchange;

use crate::broker::{Access, Broker};
use crate::wire::{Outcome, Work};
use crate::{failed, runtime};
use agon_league::runner::{Crew, Exam, Job, Played, Results};
use agon_league::{Error, League, Refusal, Result};
use agon_runtime::Label;
use agon_runtime::admission::Report;
use exchange::Exchange;
use std::sync::Arc;

/// How often the first worker may hand a check back, before it is taken to be the only one left.
const MAX_DECLINED: usize = 30;

pub struct Dispatcher {
    exchange: Arc<Exchange>,
    runtime: tokio::runtime::Handle,
}

impl Dispatcher {
    /// Its threads last as long as the process.
    pub fn connect(access: &Access, league: Arc<League>) -> Result<Dispatcher> {
        let runtime = Box::leak(Box::new(runtime()?));
        let exchange = runtime
            .block_on(async { Exchange::open(Broker::connect(access).await?, league).await })?;
        Ok(Dispatcher { exchange, runtime: runtime.handle().clone() })
    }
}

impl Crew for Dispatcher {
    fn capacity(&self) -> usize {
        // As at home, each core has its next job at hand.
        2 * self.exchange.cores() + 2
    }

    fn play(&self, id: i64, job: Job, results: Results) {
        let exchange = self.exchange.clone();
        self.runtime
            .spawn(async move { _ = results.send((id, play_and_check(&exchange, id, job).await)) });
    }

    fn examine(&self, id: i64, exam: Exam) -> Result<Report> {
        let key = format!("upload-{id}-{:.12}", exam.bundle);
        let answer = self.runtime.block_on(self.exchange.ask(key, Work::Admission(exam), None))?;
        match answer.outcome {
            Outcome::Examined(report) => Ok(*report),
            other => Err(setback(&answer.worker, other)),
        }
    }
}

async fn play_and_check(exchange: &Exchange, id: i64, job: Job) -> Result<Played> {
    // A league that is restored uses its numbers again, but never a seed.
    let key = format!("match-{id}-{:.12}", job.setup.seed.derive("key", &[]).to_string());
    let (worker, first) = play(exchange, key.clone(), &job, None)
        .await?
        .ok_or_else(|| failed("a worker declined its task"))?;
    // Drawn only now, and not from the seed, so that no worker can know which will be checked.
    let draw = f64::from(getrandom::u32().map_err(failed)?) / 2_f64.powi(32);
    for attempt in (0..MAX_DECLINED).take_while(|_| {
        draw < exchange.league.config.fleet.recheck && exchange.has_other_than(&worker)
    }) {
        let Some((checker, second)) =
            play(exchange, format!("{key}-check-{attempt}"), &job, Some(&worker)).await?
        else {
            continue;
        };
        let [own, theirs] = [&first, &second].map(|played| &played.replay.summary);
        let timed_out = own
            .seats
            .iter()
            .chain(&theirs.seats)
            .any(|seat| seat.fallbacks.contains_key(&Label::Timeout));
        tracing::info!(
            job = id,
            worker,
            checker,
            agree = own.digest == theirs.digest,
            timed_out,
            "checked"
        );
        if own.digest != theirs.digest && !timed_out {
            let cause =
                format!("the workers {worker} and {checker} disagree, and no timeout explains it");
            exchange
                .alert(&format!("{worker} {checker}"), &format!("{cause}; job {id} is not rated"))
                .await;
            return Err(Refusal::Conflict.of(
                format!("job {id}"),
                cause,
                "find out which is at fault before `agon league retry`",
            ));
        }
        break;
    }
    Ok(first)
}

/// The worker and its result, which is verified. `None` if it declined.
async fn play(
    exchange: &Exchange,
    key: String,
    job: &Job,
    not_for: Option<&String>,
) -> Result<Option<(String, Played)>> {
    let answer = exchange.ask(key, Work::Match(job.clone()), not_for.cloned()).await?;
    let (worker, league, job) = (answer.worker, exchange.league.clone(), job.clone());
    let ledger = match answer.outcome {
        Outcome::Played(ledger) => ledger,
        Outcome::Declined => return Ok(None),
        other => return Err(setback(&worker, other)),
    };
    match tokio::task::spawn_blocking(move || job.verify(&*league, answer.replay, ledger))
        .await
        .map_err(failed)?
    {
        Ok(played) => Ok(Some((worker, played))),
        Err(why) => {
            let cause = format!(
                "the worker {worker} gave a result that does not verify: {:.400}",
                why.to_string()
            );
            exchange.alert(&worker, &cause).await;
            Err(Error::host(cause))
        }
    }
}

/// A refusal is not tried again.
fn setback(worker: &str, outcome: Outcome) -> Error {
    match outcome {
        Outcome::Deadly => Refusal::Conflict.of(
            "the task",
            "three workers took it, and none answered",
            "see their logs",
        ),
        Outcome::Void(why) => {
            agon_games::GameError::Failed(format!("{why:.2000} (on the worker {worker})")).into()
        }
        Outcome::Failed(why) => Error::host(format_args!("on the worker {worker}: {why:.400}")),
        _ => Error::host(format_args!("the worker {worker} answered another question")),
    }
}
