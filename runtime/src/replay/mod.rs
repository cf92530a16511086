//! The record of a match. It holds no wall-clock time, log or memory.

mod file;
mod filter;
mod playback;

pub use filter::Filter;
pub use playback::{Playback, Step};

use crate::llm::Exchange;
use crate::{Label, Limits, Stage};
use agon_games::{Provenance, Setup, record};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub header: Header,
    pub summary: Summary,
    /// Round by round, the slot of each seat that was to move. They stay encoded, at about a byte an order.
    pub(crate) record: Vec<u8>,
}

/// What was settled before play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub game: String,
    /// The hash of an organizer's own game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    /// The version of the game's rules.
    pub rules: u32,
    pub metering: String,
    pub class: String,
    pub limits: Limits,
    /// By seat, for those that play in another class.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub other_classes: BTreeMap<usize, (String, Limits)>,
    pub strikes: Option<u32>,
    pub setup: Setup,
    pub entrants: Vec<Entrant>,
}

impl Header {
    /// See [`Rules::id`](agon_games::Rules::id).
    pub fn game_id(&self) -> &str {
        self.component.as_deref().unwrap_or(&self.game)
    }

    /// The class that a seat plays in, and its limits.
    pub fn terms_of(&self, seat: usize) -> (&str, Limits) {
        self.other_classes
            .get(&seat)
            .map_or((&self.class, self.limits), |(class, limits)| (class, *limits))
    }
}

/// Who held a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// `None` for a seat that was not played by a sandboxed agent.
    pub hash: Option<String>,
}

/// How it ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub rounds: u32,
    pub end: String,
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub details: serde_json::Map<String, serde_json::Value>,
    pub digest: String,
    pub seats: Vec<Standing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = SeatResult)]
pub struct Standing {
    pub rank: usize,
    pub score: i64,
    /// Over the turns that stood.
    pub fuel: u64,
    /// The number of turns that stood.
    pub generated: u32,
    #[schema(value_type = BTreeMap<String, u32>)]
    pub fallbacks: BTreeMap<Label, u32>,
    pub forfeited: bool,
}

impl Standing {
    pub(crate) fn count(&mut self, slot: Slot) {
        match slot {
            Slot::Orders { fuel, .. } => {
                (self.generated, self.fuel) = (self.generated + 1, self.fuel.saturating_add(fuel))
            }
            Slot::Fallback { label, .. } => *self.fallbacks.entry(label).or_default() += 1,
        }
    }
}

/// One seat's part in one round. `exchanges` is a JSON array of its requests to a model, or empty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slot<'a> {
    /// As the game's record. `repairs` counts the answers that were rejected first.
    Orders { orders: &'a str, fuel: u64, repairs: u32, exchanges: &'a str },
    /// No fuel is kept for a failed call: where wasm stops, its count is not exact.
    Fallback { label: Label, stage: Stage, exchanges: &'a str },
}

impl<'a> Slot<'a> {
    pub fn exchanges(&self) -> Vec<Exchange> {
        let (Slot::Orders { exchanges, .. } | Slot::Fallback { exchanges, .. }) = self;
        serde_json::from_str(exchanges).unwrap_or_default()
    }

    pub(crate) fn provenance(&self, seat: usize) -> Provenance {
        let (source, orders, fuel, repairs, label, stage) = match *self {
            Slot::Orders { orders, fuel, repairs, .. } => {
                ("model", Some(record::play(orders)), Some(fuel), repairs, None, None)
            }
            Slot::Fallback { label, stage, .. } => {
                ("fallback", None, None, 0, Some(label), Some(stage))
            }
        };
        let fields = serde_json::json!({
            "seat": seat, "source": source, "orders": orders, "fuel": fuel, "repaired": repairs > 0,
            "label": label, "stage": stage, "exchanges": self.exchanges(),
        });
        serde_json::from_value(fields).expect("it is an object")
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        postcard::to_io(self, bytes).expect("a vector takes any slot");
    }

    pub(crate) fn split(bytes: &'a [u8]) -> Option<(Slot<'a>, &'a [u8])> {
        postcard::take_from_bytes(bytes).ok()
    }

    /// The same for bytes from a file. Real slots are far smaller, and JSON can grow 16-fold as it is read.
    pub(crate) fn read(bytes: &'a [u8]) -> Option<(Slot<'a>, &'a [u8])> {
        const MAX_BYTES: usize = 256 << 10;
        Slot::split(bytes).filter(|(_, rest)| bytes.len() - rest.len() <= MAX_BYTES)
    }
}

/// Hashes the play alone: not fuel, labels, limits, names or free text.
pub(crate) struct Digester(Sha256);

impl Digester {
    pub fn new(header: &Header) -> Digester {
        let opening = serde_json::to_vec(&(&header.game, header.rules, &header.setup))
            .expect("a setup is plain data");
        Digester(Sha256::new_with_prefix(opening))
    }

    pub fn add(&mut self, slot: Slot) {
        match slot {
            Slot::Orders { orders, .. } => {
                let orders = record::play(orders);
                self.0.update((orders.len() as u32).to_le_bytes());
                self.0.update(orders);
            }
            Slot::Fallback { .. } => self.0.update(u32::MAX.to_le_bytes()),
        }
    }

    pub fn finish(self, end: &str, seats: &[Standing]) -> String {
        let result = serde_json::json!([
            end,
            Vec::from_iter(seats.iter().map(|seat| (seat.rank, seat.score)))
        ]);
        hex::encode(self.0.chain_update(result.to_string()).finalize())
    }
}
