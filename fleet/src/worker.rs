//! A worker: it takes a task for each free core, and keeps nothing but a cache.

use crate::broker::{Access, Broker, PAUSE, WORKERS};
use crate::wire::{Answer, Outcome, Task, Work};
use crate::{failed, runtime};
use agon_league::runner::{Charter, MAX_ATTEMPTS, Shelf, Stable, guarded};
use agon_league::{Refusal, Result};
use agon_runtime::batch::Halt;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;

/// How long one request for a task stands. A drain waits for it.
const PULL: Duration = Duration::from_secs(1);
/// How long a file or an answer waits for a broker that is away.
const PERSISTENCE: Duration = Duration::from_secs(90);
/// For the headers.
const MESSAGE_ROOM: usize = 4096;

pub struct Worker {
    pub name: String,
    /// Once raised, it finishes what it has and takes no more.
    pub drain: Halt,
    broker: Broker,
    runtime: Runtime,
    /// A task on its last attempt has the process to itself, so that it is not blamed for another's crash.
    floor: RwLock<()>,
}

impl Worker {
    pub fn connect(access: &Access, name: Option<String>) -> Result<Worker> {
        let (runtime, number) = (runtime()?, getrandom::u32().map_err(failed)?);
        let name =
            name.map_or_else(|| format!("worker-{number:08x}"), |name| format!("{name:.64}"));
        Ok(Worker {
            name,
            drain: Halt::default(),
            broker: runtime.block_on(Broker::connect(access))?,
            runtime,
            floor: RwLock::default(),
        })
    }

    /// Until it is drained, or finds that it cannot play this season.
    pub fn work(&self, threads: usize) -> Result<()> {
        let Some(queue) = self.find_queue() else { return Ok(()) };
        let terms = queue.cached_info().config.description.as_deref().unwrap_or_default();
        let charter: Charter = serde_json::from_str(terms)
            .or_else(|_| self.refuse("the server is another release of Agon".to_owned()))?;
        charter.check().or_else(|why| self.refuse(why))?;
        let sandbox = charter.sandbox()?;
        let stable = Stable::new(&sandbox, self);
        tracing::info!(worker = self.name, threads, "working");
        std::thread::scope(|scope| {
            let core =
                || self.take_tasks(queue.clone(), &stable).inspect_err(|_| self.drain.raise());
            let cores = Vec::from_iter((0..threads).map(|_| scope.spawn(core)));
            cores.into_iter().try_for_each(|core| core.join().expect("each task is guarded"))
        })
    }

    /// `None` once it is drained.
    fn find_queue(&self) -> Option<PullConsumer> {
        let mut said = false;
        while !self.drain.is_raised() {
            match self.runtime.block_on(
                self.broker.js.get_consumer_from_stream(WORKERS, self.broker.name("jobs")),
            ) {
                Ok(queue) => return Some(queue),
                Err(error) if !std::mem::replace(&mut said, true) => {
                    tracing::warn!(%error, "waiting for `agon serve --nats`")
                }
                Err(_) => std::thread::sleep(PAUSE),
            }
        }
        None
    }

    fn take_tasks(&self, mut queue: PullConsumer, stable: &Stable) -> Result<()> {
        while !self.drain.is_raised() {
            // One at a time, since a task's lease runs from its delivery.
            let pulled = self.runtime.block_on(async {
                queue
                    .batch()
                    .max_messages(1)
                    .expires(PULL)
                    .messages()
                    .await
                    .ok()?
                    .next()
                    .await?
                    .ok()
            });
            match pulled {
                Some(message) => self.take(message, queue.cached_info().config.ack_wait, stable)?,
                // The server may have changed the lease, or the broker have lost the queue.
                None => queue = self.find_queue().unwrap_or(queue),
            }
        }
        Ok(())
    }

    fn take(&self, message: Message, lease: Duration, stable: &Stable) -> Result<()> {
        let read = serde_json::from_slice::<Task>(&message.payload)
            .map_err(|_| "the server is another release of Agon".to_owned());
        let task = match read.and_then(|task| task.charter.check().map(|()| task)) {
            Ok(task) => task,
            Err(why) => {
                // The server offers it again, with its attempts unspent.
                _ = self.runtime.block_on(message.double_ack());
                return self.refuse(why);
            }
        };
        let (attempt, message) =
            (message.info().map_or(1, |info| info.delivered), Arc::new(message));
        let held = message.clone();
        let progress = self.runtime.spawn(async move {
            loop {
                tokio::time::sleep(lease / 3).await;
                _ = held.ack_with(AckKind::Progress).await;
            }
        });
        tracing::debug!(task.key, attempt, "taken");
        let (outcome, replay) = match attempt.cmp(&MAX_ATTEMPTS.into()) {
            _ if task.not_for.as_ref() == Some(&self.name) => (Outcome::Declined, Vec::new()),
            std::cmp::Ordering::Greater => (Outcome::Deadly, Vec::new()),
            is_last => {
                let _alone = is_last
                    .is_eq()
                    .then(|| self.floor.write().unwrap_or_else(PoisonError::into_inner));
                let _among = is_last
                    .is_lt()
                    .then(|| self.floor.read().unwrap_or_else(PoisonError::into_inner));
                guarded(|| perform(&task.work, stable)).unwrap_or_else(|why| {
                    let void = why.of_the_game().map(|cause| Outcome::Void(cause.to_owned()));
                    (void.unwrap_or_else(|| Outcome::Failed(why.to_string())), Vec::new())
                })
            }
        };
        let answer = Answer { key: task.key, worker: self.name.clone(), outcome, replay };
        match self.persist(async || self.send(&answer).await) {
            Ok(()) => _ = self.runtime.block_on(message.ack()),
            Err(error) => {
                tracing::error!(%error, answer.key, "an answer could not be sent; its task will be played again")
            }
        }
        progress.abort();
        Ok(())
    }

    async fn send(&self, answer: &Answer) -> Result<()> {
        let mut bytes = answer.to_bytes();
        if bytes.len() + MESSAGE_ROOM > self.broker.js.client().server_info().max_payload {
            let name = format!("{}-{:016x}", answer.key, getrandom::u64().map_err(failed)?);
            self.broker.put("parcels", &name, &bytes).await?;
            bytes = self.note(Outcome::Stored(name)).to_bytes();
        }
        let stored = self.broker.js.publish(self.broker.subject("results"), bytes.into()).await;
        stored.map_err(failed)?.await.map(drop).map_err(failed)
    }

    fn note(&self, outcome: Outcome) -> Answer {
        Answer { key: String::new(), worker: self.name.clone(), outcome, replay: Vec::new() }
    }

    /// Tells the organizer too.
    fn refuse<T>(&self, why: String) -> Result<T> {
        _ = self.runtime.block_on(self.send(&self.note(Outcome::Unfit(why.clone()))));
        Err(Refusal::Conflict.of(
            &self.name,
            format!("it cannot play this season: {why}"),
            "install the server's release of Agon",
        ))
    }

    fn persist<T>(&self, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        loop {
            match self.runtime.block_on(attempt()) {
                Err(_) if start.elapsed() < PERSISTENCE => std::thread::sleep(PAUSE),
                result => return result,
            }
        }
    }
}

impl Shelf for Worker {
    fn fetch(&self, hash: &str) -> Result<Vec<u8>> {
        self.persist(async || self.broker.get("files", hash).await)
    }
}

fn perform(work: &Work, stable: &Stable) -> Result<(Outcome, Vec<u8>)> {
    match work {
        Work::Match(job) => job
            .play(stable, &Halt::default())
            .map(|played| (Outcome::Played(played.ledger), played.bytes)),
        Work::Admission(exam) => exam
            .run(stable.sandbox, stable.shelf)
            .map(|report| (Outcome::Examined(report.into()), Vec::new())),
    }
}
