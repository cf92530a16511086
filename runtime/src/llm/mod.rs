//! Language models. An agent asks, and the host makes the request, so no guest sees a key or picks
//! an address.

mod ask;
mod client;
mod config;
mod journal;
mod talk;

pub(crate) use ask::Reply;
pub use ask::{Ask, Exchange, Tokens};
pub use config::ModelFile;
pub use journal::Journal;
pub(crate) use journal::Place;
pub(crate) use talk::Talk;

use crate::yaml::Source;
use crate::{Agent, Error, Problem, Result};
use client::Endpoint;
use indexmap::IndexMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// The models that an organizer has granted. By default there are none.
#[derive(Default)]
pub struct Grants(IndexMap<String, Endpoint>);

impl Grants {
    /// Grants these agents the models that they name, from the organizer's file.
    pub fn read(path: &Path, agents: &[Arc<Agent>]) -> Result<Grants, Problem> {
        let source = Source::read(path)?;
        let file: ModelFile = source.parse().map_err(Problem::without_excerpt)?;
        file.grant(&source, agents.iter().filter_map(|agent| agent.llm()))
    }

    /// The most tokens that a model's seat may use in a turn, and in a game.
    pub fn caps(&self, name: &str) -> Option<(u64, u64)> {
        self.0
            .get(name)
            .map(|endpoint| (endpoint.model.tokens_per_turn, endpoint.model.tokens_per_game))
    }

    /// Everything about the models that shapes a reply, and no key.
    pub fn describe(&self) -> serde_json::Value {
        let models = self.0.values().map(|endpoint| &endpoint.model);
        models.map(|model| serde_json::json!([model.url, model.model, model.sampling])).collect()
    }
}

/// Where a match's replies come from: the journal if it has them, or else the granted models.
#[derive(Clone, Copy)]
pub struct Models<'a> {
    pub grants: &'a Grants,
    pub journal: &'a Journal,
    /// When the round closes. A seat whose model has not answered by then is `missing`.
    pub until: Option<Instant>,
}

/// The tokens that a seat has used.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Spent {
    turn: u64,
    game: u64,
}

impl<'a> Models<'a> {
    pub fn new(grants: &'a Grants, journal: &'a Journal) -> Models<'a> {
        Models { grants, journal, until: None }
    }

    pub(crate) fn is_too_late(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() >= until)
    }

    /// Blocks until the model has answered, or is given up.
    pub(crate) fn consult(
        &self,
        name: &str,
        place: Place,
        ask: &Ask,
        spent: Spent,
    ) -> Result<Reply> {
        let _span = tracing::debug_span!("ask", model = name, seat = place.seat).entered();
        if let Some(reply) = self.journal.recall(place, ask) {
            return Ok(reply);
        }
        let Place { seat, round, .. } = place;
        let endpoint = self.grants.0.get(name).ok_or_else(|| {
            Error::Difference(format!(
                "round {round}, seat {seat}: the journal has no reply to what the agent asks"
            ))
        })?;
        let left = [
            (endpoint.model.tokens_per_turn.saturating_sub(spent.turn), "tokens_per_turn"),
            (endpoint.model.tokens_per_game.saturating_sub(spent.game), "tokens_per_game"),
        ];
        let ((left, cap), prompt) = (left[0].min(left[1]), ask.estimate());
        let reply = match left.saturating_sub(prompt) {
            0 => Reply {
                exchange: endpoint.exchange(ask),
                content: Err(format!(
                    "the prompt takes about {prompt} tokens, but `{cap}` leaves {left}"
                )),
            },
            room => endpoint.consult(ask, room, self.until),
        };
        self.journal.keep(place, ask, &reply)?;
        Ok(reply)
    }
}
