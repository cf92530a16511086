//! What admission found.

use crate::Problem;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub admitted: bool,
    /// Null if the manifest could not be read.
    pub name: Option<String>,
    /// How replays name the agent. Null if it could not be loaded.
    pub hash: Option<String>,
    pub class: String,
    pub size: Option<u64>,
    /// Any of these refuses it.
    pub problems: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// For each limit, where it came closest.
    pub headroom: Vec<Headroom>,
    /// The price of its memory on the smallest and on the largest board.
    pub memory: Vec<Price>,
    /// The most that a turn took, on boards whose limits are not scaled up.
    pub worst_case_fuel: Option<u64>,
    /// How many trial turns stood.
    pub turns_stood: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub code: String,
    /// A place in a file, or a trial position.
    pub place: String,
    pub cause: String,
    pub fix: String,
    /// The end of what the agent printed on that turn.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// That turn's round, and its observation with the memory, as `agon call` reads it.
    #[serde(skip)]
    pub position: Option<(u32, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// In bytes, as are `ram` and `memory`.
    Size,
    Fuel,
    /// In microseconds of CPU time.
    Deadline,
    Ram,
    Memory,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Headroom {
    pub limit: Limit,
    pub used: u64,
    pub allowed: u64,
    pub place: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Price {
    pub cells: usize,
    pub bytes: u64,
    pub cap: u64,
    pub place: String,
}

impl Headroom {
    /// The part of the limit that was used.
    pub fn share(&self) -> f64 {
        share(self.used, self.allowed)
    }
}

fn share(used: u64, allowed: u64) -> f64 {
    used as f64 / allowed.max(1) as f64
}

impl From<&Problem> for Finding {
    fn from(problem: &Problem) -> Finding {
        let code = serde_json::json!(problem.topic);
        Finding::new(
            code.as_str().unwrap_or_default(),
            problem.place(),
            &problem.cause,
            &problem.help,
        )
    }
}

impl Finding {
    pub fn new(code: &str, place: String, cause: &str, fix: &str) -> Finding {
        let [code, cause, fix] = [code, cause, fix].map(str::to_owned);
        Finding { code, place, cause, fix, ..Finding::default() }
    }

    /// Whether a larger class might do.
    pub fn is_about_the_class(&self) -> bool {
        let limits = [
            "size",
            "out_of_fuel",
            "timeout",
            "deadline_margin",
            "out_of_memory",
            "memory_too_large",
        ];
        limits.contains(&self.code.as_str())
    }

    pub(super) fn coded(self, code: &str) -> Finding {
        Finding { code: code.to_owned(), ..self }
    }
}

impl Report {
    pub fn new(class: &str) -> Report {
        Report { class: class.to_owned(), ..Report::default() }
    }

    pub(super) fn measure(&mut self, limit: Limit, used: u64, allowed: u64, place: &str) {
        let new = Headroom { limit, used, allowed, place: place.to_owned() };
        match self.headroom.binary_search_by_key(&limit, |known| known.limit) {
            Ok(at) if new.share() > self.headroom[at].share() => self.headroom[at] = new,
            Ok(_) => {}
            Err(at) => self.headroom.insert(at, new),
        }
    }

    /// Keeps the tightest fit on the smallest board so far, and on the largest.
    pub(super) fn price(&mut self, new: Price) {
        self.measure(Limit::Memory, new.bytes, new.cap, &new.place);
        let prices = &mut self.memory;
        prices.push(new);
        prices.sort_by(|a, b| {
            a.cells.cmp(&b.cells).then(share(b.bytes, b.cap).total_cmp(&share(a.bytes, a.cap)))
        });
        prices.dedup_by_key(|price| price.cells);
        if prices.len() == 3 {
            prices.remove(1);
        }
    }
}
