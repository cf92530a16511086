//! The observation and order sheet of Land Wars.

use serde::{Deserialize, Serialize};

pub const SEATS: usize = 6;

/// `[q, r]`.
pub type Cell = [i8; 2];

/// `M` is the agent's own memory.
#[derive(Debug, Deserialize)]
pub struct Observation<M> {
    pub round: u32,
    pub you: usize,
    pub roster: Vec<String>,
    pub immune: Option<usize>,
    pub allowance: u32,
    pub board: Vec<Land>,
    pub options: Options,
    pub standings: Vec<Standing>,
    pub battles: Vec<Battle>,
    pub messages: Vec<Heard>,
    pub strategies: Vec<Strategy>,
    pub assessments: Vec<Declared>,
    pub memory: Option<M>,
    /// On a repair call, what was wrong with the first answer.
    #[serde(default)]
    pub rejected: Vec<String>,
    pub rejected_reply: Option<crate::llm::Reply>,
    pub reply: Option<crate::llm::Reply>,
}

impl<M> Observation<M> {
    pub fn opponents(&self) -> impl Iterator<Item = usize> + use<M> {
        let you = self.you;
        (0..SEATS).filter(move |&seat| seat != you)
    }

    /// The board is sorted by cell.
    pub fn land(&self, cell: Cell) -> Option<&Land> {
        self.board
            .binary_search_by_key(&cell, |land| land.cell)
            .ok()
            .map(|found| &self.board[found])
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Land {
    pub cell: Cell,
    pub owner: Option<usize>,
    pub troops: u32,
    /// Known only for own cells.
    #[serde(default)]
    pub resource: bool,
}

#[derive(Debug, Deserialize)]
pub struct Options {
    pub reinforce: Vec<Cell>,
    pub attack: Vec<Edge>,
    pub fortify: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Edge {
    pub from: Cell,
    pub to: Cell,
    pub spare: u32,
    /// 0 for a fortify.
    #[serde(default)]
    pub defenders: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Standing {
    pub seat: usize,
    pub rank: usize,
    pub cells: u32,
    pub troops: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Battle {
    pub seat: usize,
    pub from: Cell,
    pub to: Cell,
    pub outcome: String,
    pub defender: Option<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Heard {
    pub round: u32,
    pub from: usize,
    pub to: usize,
    pub tone: Tone,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Strategy {
    pub seat: usize,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Declared {
    pub from: usize,
    pub target: usize,
    pub stance: i32,
    pub trust: i32,
    pub threat: i32,
    pub cooperate: i32,
    pub attack: i32,
    pub certainty: i32,
}

#[derive(Debug, Default, Serialize)]
pub struct Sheet {
    pub objective: Objective,
    pub reinforce: Vec<Reinforcement>,
    pub attacks: Vec<Move>,
    pub fortify: Option<Move>,
    pub messages: Vec<Message>,
    pub assessments: Vec<Assessment>,
    pub strategy: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(tag = "kind", content = "target", rename_all = "snake_case")]
pub enum Objective {
    Expand,
    Economy,
    #[default]
    Defend,
    Pressure(usize),
    Coordinate(usize),
    Survive,
}

#[derive(Debug, Serialize)]
pub struct Reinforcement {
    pub cell: Cell,
    pub troops: u32,
}

#[derive(Debug, Serialize)]
pub struct Move {
    pub from: Cell,
    pub to: Cell,
    pub troops: u32,
}

#[derive(Debug, Serialize)]
pub struct Message {
    pub to: usize,
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Friendly,
    Neutral,
    Hostile,
}

/// `stance` is from -100 to 100, and the rest from 0 to 100.
#[derive(Debug, Serialize)]
pub struct Assessment {
    pub target: usize,
    pub stance: i32,
    pub trust: i32,
    pub threat: i32,
    pub cooperate: i32,
    pub attack: i32,
    pub certainty: i32,
}
