//! Tasks out and answers in. A task is offered again and again until it is answered, and the broker
//! takes it only if it holds none like it. That one rule mends a restart or a loss on any side.

use crate::broker::{Broker, PAUSE, SERVER, WORKERS};
use crate::failed;
use crate::wire::{Answer, Outcome, Task, Work};
use agon_league::runner::{Charter, Shelf};
use agon_league::{League, Refusal, Result};
use async_nats::jetstream::consumer::{self, PullConsumer, pull};
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::{object_store, stream};
use futures_util::StreamExt;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

/// The buckets are caches, and hold private bundles.
const FILE_LIFE: Duration = Duration::from_secs(86_400);
/// How long a worker counts as being there after it has answered.
const PRESENCE: Duration = Duration::from_secs(600);
const MAX_UNDER_WAY: i64 = 100_000;

pub struct Exchange {
    broker: Broker,
    pub league: Arc<League>,
    charter: Charter,
    patience: Duration,
    waiting: Mutex<HashMap<String, oneshot::Sender<Answer>>>,
    /// When each file was last seen in the bucket. Locked over an upload, so that none is sent twice at once.
    shelved: tokio::sync::Mutex<HashMap<String, Instant>>,
    heard: Mutex<HashMap<String, Instant>>,
    cores: AtomicUsize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Exchange {
    pub async fn open(broker: Broker, league: Arc<League>) -> Result<Arc<Exchange>> {
        let (charter, patience) =
            (league.charter()?, Duration::from_secs(league.config.fleet.patience_s.get().into()));
        let (waiting, shelved, heard, cores) = Default::default();
        let exchange = Arc::new(Exchange {
            broker,
            league,
            charter,
            patience,
            waiting,
            shelved,
            heard,
            cores,
        });
        exchange.furnish().await?;
        tokio::spawn(exchange.clone().watch());
        tokio::spawn(exchange.clone().collect());
        Ok(exchange)
    }

    /// Those that are playing, or asking for a task.
    pub fn cores(&self) -> usize {
        self.cores.load(Relaxed)
    }

    pub fn has_other_than(&self, worker: &str) -> bool {
        let mut heard = lock(&self.heard);
        heard.retain(|_, when| when.elapsed() < PRESENCE);
        heard.keys().any(|other| other != worker)
    }

    pub async fn alert(&self, about: &str, text: &str) {
        let (league, about, text) = (self.league.clone(), about.to_owned(), text.to_owned());
        _ = tokio::task::spawn_blocking(move || league.raise_alert(&about, &text)).await;
    }

    /// It fails only if one of the league's own files does.
    pub async fn ask(&self, key: String, work: Work, not_for: Option<String>) -> Result<Answer> {
        let (tell, mut answer) = oneshot::channel();
        lock(&self.waiting).insert(key.clone(), tell);
        let task = Task { key, charter: self.charter.clone(), not_for, work };
        loop {
            let offered = self
                .offer(&task)
                .await
                .inspect_err(|_| _ = lock(&self.waiting).remove(&task.key))?;
            if let Ok(answer) =
                timeout(if offered.is_ok() { self.patience } else { 4 * PAUSE }, &mut answer).await
            {
                return answer.map_err(failed);
            }
        }
    }

    /// The inner error is the broker's, which `watch` reports.
    async fn offer(&self, task: &Task) -> Result<Result<()>> {
        for hash in task.work.files() {
            if let Err(error) = self.shelve(hash).await? {
                return Ok(Err(error));
            }
        }
        let message = PublishMessage::build()
            .payload(serde_json::to_vec(task).expect("it is plain data").into());
        let subject = self.broker.subject(&format!("jobs.{}", task.key));
        let stored = async {
            self.broker
                .js
                .send_publish(subject, message.expected_last_subject_sequence(0))
                .await?
                .await
        };
        Ok(match stored.await {
            Err(error) if error.kind() != PublishErrorKind::WrongLastSequence => {
                tracing::warn!(%error, task.key, "the broker did not take a task");
                Err(failed(error))
            }
            _ => Ok(()),
        })
    }

    async fn shelve(&self, hash: &str) -> Result<Result<()>> {
        let mut shelved = self.shelved.lock().await;
        if shelved.get(hash).is_some_and(|seen| seen.elapsed() < self.patience) {
            return Ok(Ok(()));
        }
        let bucket = match self.broker.js.get_object_store(self.broker.name("files")).await {
            Ok(bucket) => bucket,
            Err(error) => return Ok(Err(failed(error))),
        };
        if bucket.info(hash).await.is_err() {
            let (league, wanted) = (self.league.clone(), hash.to_owned());
            let bytes = tokio::task::spawn_blocking(move || league.get(&wanted))
                .await
                .map_err(failed)??;
            if let Err(error) = self.broker.put("files", hash, &bytes).await {
                tracing::warn!(%error, hash, "the broker did not take a file");
                return Ok(Err(error));
            }
        }
        shelved.retain(|_, seen| seen.elapsed() < self.patience);
        shelved.insert(hash.to_owned(), Instant::now());
        Ok(Ok(()))
    }

    /// Makes whatever is missing. The workers' consumer comes last, and tells them the season's terms.
    async fn furnish(&self) -> Result<()> {
        let (Broker { js, .. }, broker) = (&self.broker, &self.broker);
        let mut streams = Vec::new();
        for (part, subjects) in [("results", "results"), ("jobs", "jobs.*")] {
            let config = stream::Config {
                name: broker.name(part),
                description: Some(self.charter.league.clone()),
                subjects: vec![broker.subject(subjects)],
                retention: stream::RetentionPolicy::WorkQueue,
                // The default would drop the oldest, even unread.
                discard: stream::DiscardPolicy::New,
                ..Default::default()
            };
            let stream = js.get_or_create_stream(config).await.map_err(|why| {
                failed(format_args!("{why}; the broker needs JetStream, as with -js"))
            })?;
            if stream.cached_info().config.description.as_ref() != Some(&self.charter.league) {
                return Err(Refusal::Conflict.of(
                    broker.name(part),
                    "this stream is another league's",
                    "choose a name of your own with --fleet, for the workers too",
                ));
            }
            streams.push(stream);
        }
        for bucket in ["files", "parcels"].map(|part| broker.name(part)) {
            if js.get_object_store(&bucket).await.is_err() {
                js.create_object_store(object_store::Config {
                    bucket,
                    max_age: FILE_LIFE,
                    ..Default::default()
                })
                .await
                .map_err(failed)?;
            }
        }
        for (stream, name) in streams.iter().zip([SERVER, WORKERS]) {
            let config = pull::Config {
                durable_name: Some(name.to_owned()),
                description: Some(serde_json::to_string(&self.charter).expect("it is plain data")),
                ack_wait: self.patience,
                max_ack_pending: MAX_UNDER_WAY,
                max_waiting: MAX_UNDER_WAY,
                ..Default::default()
            };
            stream.create_consumer(config).await.map_err(failed)?;
        }
        self.shelved.lock().await.clear();
        Ok(())
    }

    /// Counts the cores, and furnishes a broker that has lost its data.
    async fn watch(self: Arc<Self>) {
        let mut is_away = false;
        loop {
            let workers = self
                .broker
                .js
                .get_consumer_from_stream::<pull::Config, _, _>(WORKERS, self.broker.name("jobs"))
                .await;
            match workers.as_ref().map(PullConsumer::cached_info) {
                Ok(consumer::Info { num_waiting, num_ack_pending, .. }) => {
                    self.cores.store(num_waiting + num_ack_pending, Relaxed);
                    is_away = false;
                }
                Err(_) => match self.furnish().await {
                    Err(error) if !std::mem::replace(&mut is_away, true) => {
                        self.alert("broker", &format!("the broker was away: {error}")).await
                    }
                    _ => {}
                },
            }
            sleep(PAUSE).await;
        }
    }

    async fn collect(self: Arc<Self>) {
        loop {
            if self.collect_batch().await.is_err() {
                sleep(PAUSE).await;
            }
        }
    }

    async fn collect_batch(self: &Arc<Self>) -> Result<()> {
        let results: PullConsumer = self
            .broker
            .js
            .get_consumer_from_stream(SERVER, self.broker.name("results"))
            .await
            .map_err(failed)?;
        let mut batch = results
            .batch()
            .max_messages(500)
            .expires(Duration::from_secs(1))
            .messages()
            .await
            .map_err(failed)?;
        while let Some(message) = batch.next().await {
            let message = message.map_err(failed)?;
            // If the server dies before it is recorded, the match is still in the league's queue.
            message.ack().await.map_err(failed)?;
            let exchange = self.clone();
            tokio::spawn(async move {
                exchange
                    .deliver(&message.payload)
                    .await
                    .inspect_err(|error| tracing::warn!(%error, "an answer is unreadable"))
            });
        }
        Ok(())
    }

    /// An answer that nobody waits for is a second one, and is dropped.
    async fn deliver(&self, bytes: &[u8]) -> Result<()> {
        let mut answer = Answer::from_bytes(bytes)?;
        if let Outcome::Stored(name) = &answer.outcome {
            let parcel = self.broker.get("parcels", name).await?;
            _ = self
                .broker
                .js
                .get_object_store(self.broker.name("parcels"))
                .await
                .map_err(failed)?
                .delete(name)
                .await;
            answer = Answer::from_bytes(&parcel)?;
        }
        if let Outcome::Unfit(why) = &answer.outcome {
            self.alert(
                &answer.worker,
                &format!("the worker {} refuses to play: {why:.400}", answer.worker),
            )
            .await;
            return Ok(());
        }
        lock(&self.heard).insert(answer.worker.clone(), Instant::now());
        match lock(&self.waiting).remove(&answer.key) {
            Some(waiter) => _ = waiter.send(answer),
            None => tracing::info!(answer.key, answer.worker, "a late answer is dropped"),
        }
        Ok(())
    }
}
