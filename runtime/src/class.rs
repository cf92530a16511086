//! Classes, and the limits that they come to on one board.

use crate::Problem;
use crate::error::suggest;
use crate::yaml::Source;
use agon_games::Observation;
use bytesize::ByteSize;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The virtual clock's rate.
pub const FUEL_PER_MS: u64 = 14_000_000;
/// On larger boards, fuel, deadline and RAM grow in proportion.
const USUAL_CELLS: u64 = 16_384;
/// What 32-bit wasm can address.
pub const MAX_RAM: u64 = 1 << 32;
/// Packed values have 32-bit lengths, and JSON can grow fivefold when it is packed.
const MAX_MEMORY: u64 = 256 << 20;

/// Classes by name.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(title = "Agon classes")]
pub struct Classes(IndexMap<String, Class>);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// In a file of classes, its key gives it.
    #[serde(default)]
    #[schemars(skip)]
    pub name: String,
    /// The component and the manifest together.
    pub size: Size,
    /// For each turn, shared by the adapters and the agent.
    pub fuel: u64,
    /// For the first turn, if that is different.
    pub first_turn_fuel: Option<u64>,
    /// CPU time for each turn. A backstop for code that is slow for its fuel.
    pub deadline_ms: u64,
    /// All of a component's memories and tables.
    pub ram: Size,
    /// The cap on `memory` and `ant_memory` together. Omitted: none may be kept.
    #[serde(default)]
    pub memory: MemoryCap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MemoryCap {
    pub base: Size,
    /// For each cell of the board.
    pub per_cell: Size,
    /// For each of the seat's own ants.
    pub per_ant: Size,
}

/// A number of bytes, with a unit such as KiB or MiB if you like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Amount")]
pub struct Size(pub u64);

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a size is a number of bytes, such as 4096 or 4 KiB")]
enum Amount {
    Bytes(u64),
    WithUnit(String),
}

impl TryFrom<Amount> for Size {
    type Error = String;

    fn try_from(amount: Amount) -> Result<Self, String> {
        match amount {
            Amount::Bytes(bytes) => Ok(Size(bytes)),
            Amount::WithUnit(text) => match text.parse() {
                Ok(ByteSize(bytes)) => Ok(Size(bytes)),
                Err(_) => {
                    Err(format!("`{text:.40}` is no size; write one such as 4096, 4 KiB or 64 MiB"))
                }
            },
        }
    }
}

impl Default for Classes {
    fn default() -> Self {
        let text = include_str!("../../manifests/classes.yaml").into();
        Source { name: "classes.yaml".to_owned(), text }
            .parse()
            .expect("the built-in classes are tested")
    }
}

impl Classes {
    pub fn read(path: &Path) -> Result<Classes, Problem> {
        Source::read(path)?.parse()
    }

    /// In the order of their file.
    pub fn all(&self) -> impl Iterator<Item = Class> {
        self.0.iter().map(|(name, class)| Class { name: name.clone(), ..class.clone() })
    }

    pub fn get(&self, name: &str) -> Result<Class, Problem> {
        match self.all().find(|class| class.name.eq_ignore_ascii_case(name)) {
            Some(class) => Ok(class),
            None => Err(Problem::new(
                name,
                "there is no such class",
                suggest(name, self.0.keys().map(String::as_str)),
            )),
        }
    }
}

/// A limit for the usual board, as it comes out on one of so many cells.
fn scale(usual: u64, cells: usize) -> u64 {
    let scaled =
        u128::from(usual) * u128::from(USUAL_CELLS.max(cells as u64)) / u128::from(USUAL_CELLS);
    u64::try_from(scaled).unwrap_or(u64::MAX)
}

impl Class {
    pub fn limits(&self, cells: usize) -> Limits {
        let scale = |usual| scale(usual, cells);
        Limits {
            size: self.size.0,
            fuel: scale(self.fuel),
            first_turn_fuel: scale(self.first_turn_fuel.unwrap_or(self.fuel)),
            deadline_ms: scale(self.deadline_ms),
            ram: scale(self.ram.0).min(MAX_RAM),
            memory: self.memory,
            match_fuel: None,
            match_cpu_ms: None,
            rounds_waited: 0,
        }
    }
}

/// The conditions that every seat plays under.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    pub class: Class,
    /// Exactly this much for each turn, in place of the class's.
    pub fuel: Option<u64>,
    pub deadline_ms: Option<u64>,
    /// For all of a seat's turns together. They grow with the board, as the class's limits do.
    pub match_fuel: Option<u64>,
    pub match_cpu_ms: Option<u64>,
    /// The fallback that forfeits a seat, in place of the game's.
    pub strikes: Option<u32>,
}

impl Terms {
    pub fn of(class: Class) -> Terms {
        Terms {
            class,
            fuel: None,
            deadline_ms: None,
            match_fuel: None,
            match_cpu_ms: None,
            strikes: None,
        }
    }

    pub fn limits(&self, cells: usize) -> Limits {
        let class = self.class.limits(cells);
        Limits {
            fuel: self.fuel.unwrap_or(class.fuel),
            first_turn_fuel: self.fuel.unwrap_or(class.first_turn_fuel),
            deadline_ms: self.deadline_ms.unwrap_or(class.deadline_ms),
            match_fuel: self.match_fuel.map(|usual| scale(usual, cells)),
            match_cpu_ms: self.match_cpu_ms.map(|usual| scale(usual, cells)),
            ..class
        }
    }
}

/// What each seat of one match may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub size: u64,
    pub fuel: u64,
    pub first_turn_fuel: u64,
    pub deadline_ms: u64,
    pub ram: u64,
    pub memory: MemoryCap,
    /// For all of a seat's turns together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub match_fuel: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub match_cpu_ms: Option<u64>,
    /// Before the seat's own first turn, in a game where not all move at once.
    #[serde(skip)]
    pub rounds_waited: u32,
}

impl Limits {
    /// A round's fuel, for a seat that has burnt so much in a match of at most `rounds`. Half of an
    /// even share of `match_fuel` is held back for each later round, so no seat ever has none.
    pub fn fuel_after(&self, burnt: u64, round: u32, rounds: u32) -> u64 {
        let Some(cap) = self.match_fuel else { return self.fuel_on(round) };
        let held = cap / (2 * u64::from(rounds.max(1))) * u64::from(rounds.saturating_sub(round));
        self.fuel_on(round).min(cap.saturating_sub(burnt).saturating_sub(held))
    }

    /// Rounds count from 1.
    pub fn fuel_on(&self, round: u32) -> u64 {
        if round == self.rounds_waited + 1 { self.first_turn_fuel } else { self.fuel }
    }

    /// The bytes that a seat with this view may keep.
    pub fn memory_cap(&self, view: &Observation) -> usize {
        let MemoryCap { base, per_cell, per_ant } = self.memory;
        let parts = [(base, 1), (per_cell, view.cells), (per_ant, view.ids.len())];
        let total: u128 =
            parts.iter().map(|&(size, count)| u128::from(size.0) * count as u128).sum();
        total.min(MAX_MEMORY.into()) as usize
    }
}
