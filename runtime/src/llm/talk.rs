//! One seat's dealings with its model in one match.

use super::ask::{Ask, Reply};
use super::{Place, Spent};
use crate::seat::add_field;
use crate::{Fault, Label, Stage};
use serde::Serialize;

/// For one turn, its repair call included.
const MAX_EXCHANGES: u32 = 4;

#[derive(Default)]
pub(crate) struct Talk {
    pub spent: Spent,
    /// What the calls that led up to this answer burnt. They share one allowance.
    pub fuel: u64,
    exchanges: u32,
    /// The observation's `reply` and `rejected_reply`.
    reply: Option<String>,
    rejected_reply: Option<String>,
    cut_short: bool,
}

#[derive(Serialize)]
struct Shown<'a> {
    content: &'a str,
    finish_reason: Option<&'a str>,
    exchanges_left: u32,
    ask: &'a Ask,
}

impl Talk {
    pub fn next_round(&mut self) {
        *self = Talk { spent: Spent { turn: 0, ..self.spent }, ..Talk::default() };
    }

    /// The answer was rejected, and the seat is asked again.
    pub fn repair(&mut self) {
        (self.rejected_reply, self.fuel, self.cut_short) = (self.reply.take(), 0, false);
    }

    pub fn add_to(&self, observation: &mut String) {
        for (key, reply) in [("rejected_reply", &self.rejected_reply), ("reply", &self.reply)] {
            reply.iter().for_each(|reply| add_field(observation, key, reply));
        }
    }

    pub fn next_place(&self, seat: usize, round: u32) -> Result<Place, Fault> {
        if self.exchanges == MAX_EXCHANGES {
            let cause = format!(
                "it asked again, but a turn allows {MAX_EXCHANGES} exchanges with the model"
            );
            return Err(Fault::new(Label::BadOutput, Stage::Agent, cause));
        }
        Ok(Place { seat, round, index: self.exchanges })
    }

    pub fn hear(
        &mut self,
        ask: &Ask,
        reply @ Reply { exchange, content }: &Reply,
    ) -> Result<(), Fault> {
        let outage = |why| {
            Fault::new(
                Label::Unavailable,
                Stage::Agent,
                format!("the model {}: {why}", exchange.asked),
            )
        };
        let content = content.as_ref().map_err(outage)?;
        let tokens = reply.cost(ask);
        self.spent = Spent {
            turn: self.spent.turn.saturating_add(tokens),
            game: self.spent.game.saturating_add(tokens),
        };
        (self.exchanges, self.cut_short) = (self.exchanges + 1, exchange.was_cut_short());
        let finish_reason = exchange.finish_reason.as_deref();
        let shown =
            Shown { content, finish_reason, exchanges_left: MAX_EXCHANGES - self.exchanges, ask };
        self.reply = Some(serde_json::to_string(&shown).expect("a reply is plain data"));
        Ok(())
    }

    /// Tells a reply that was cut short from one that was malformed.
    pub fn explain(&self, fault: &Fault) -> Fault {
        let first = if self.cut_short {
            "the model's reply was cut short at its token cap, and then: "
        } else {
            ""
        };
        Fault { cause: format!("{first}{}", fault.cause), ..*fault }
    }
}
