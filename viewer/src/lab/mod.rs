//! An author's agent, run in the sandbox on what a seat of the replay was shown. All of it is
//! private, so only the local viewer has one.

mod report;
mod specimen;
mod take;

pub use specimen::Specimen;

use crate::Film;
use agon_runtime::llm::Models;
use agon_runtime::{Agent, Error, Result, Sandbox};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use take::Take;

/// After this long an answer says how far the agent has come, and the page asks again.
const SLICE: Duration = Duration::from_millis(250);

#[derive(Debug, Deserialize)]
pub struct Question {
    pub seat: usize,
    /// The call that was made in the position after so many rounds.
    pub position: u32,
    /// An edited manifest, in place of the saved one.
    pub manifest: Option<String>,
}

pub struct Lab<'a> {
    sandbox: &'a Sandbox,
    film: &'a Film<'a>,
    specimen: &'a Specimen,
    models: Option<Models<'a>>,
    /// For the saved manifest, and for the latest edit.
    stands: [Option<Stand<'a>>; 2],
}

struct Stand<'a> {
    text: String,
    agent: Arc<Agent>,
    take: Option<Take<'a>>,
}

impl<'a> Lab<'a> {
    /// `models` hold the replies that the match's language models gave.
    pub fn new(
        sandbox: &'a Sandbox,
        film: &'a Film<'a>,
        specimen: &'a Specimen,
        models: Option<Models<'a>>,
    ) -> Lab<'a> {
        Lab { sandbox, film, specimen, models, stands: [None, None] }
    }

    /// One of `{"mistake"}` in the manifest, `{"reached"}` so far, and `{"call"}`, which is null
    /// where the seat was not called.
    pub fn answer(&mut self, Question { seat, position, manifest }: Question) -> Result<Value> {
        self.film.check(Some(seat), position)?;
        let text = manifest.as_deref().unwrap_or(&self.specimen.text);
        let stand = &mut self.stands[usize::from(text != self.specimen.text)];
        let stand = match stand.take_if(|stand| stand.text == text) {
            Some(same) => stand.insert(same),
            None => match self.specimen.compile(self.sandbox, text) {
                Ok(agent) => stand.insert(Stand {
                    text: text.to_owned(),
                    agent: Arc::new(agent),
                    take: None,
                }),
                Err(Error::Input(mistake)) => return Ok(json!({ "mistake": mistake.to_string() })),
                Err(error) => return Err(error),
            },
        };
        let round = position + 1;
        let mut take = match stand.take.take().filter(|take| take.can_show(seat, round)) {
            Some(take) => take,
            None => {
                match Take::new(self.sandbox, self.film, seat, stand.agent.clone(), self.models) {
                    Err(Error::Input(mistake)) => {
                        return Ok(json!({ "mistake": mistake.to_string() }));
                    }
                    take => take?,
                }
            }
        };
        let start = Instant::now();
        while take.is_before(round) && start.elapsed() < SLICE {
            match take.step(round) {
                // Such as an edit that asks a language model what the match never did.
                Err(Error::Difference(why)) => return Ok(json!({ "mistake": why })),
                stepped => stepped?,
            }
        }
        let answer = match take.is_before(round) {
            true => json!({ "reached": take.played() }),
            false => json!({ "call": take.call(round).map(report::describe) }),
        };
        stand.take = Some(take);
        Ok(answer)
    }
}
