//! The order sheet. The comments on its fields are those of its JSON Schema.

use super::hex::Hex;
use crate::record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const MAX_REINFORCEMENTS: usize = 5;
pub const MAX_ATTACKS: usize = 3;
pub const MAX_MESSAGES: usize = 3;
pub const MAX_TEXT: usize = 280;
pub const AXES: [&str; 6] = ["stance", "trust", "threat", "cooperate", "attack", "certainty"];
const HIDDEN: &str = "[hidden]";

/// One seat's answer for one round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Land Wars order sheet")]
pub struct Sheet {
    pub objective: Objective,
    /// Own cells, none twice, within the allowance in total.
    #[schemars(with = "Option<Vec<Reinforcement>>", length(max = MAX_REINFORCEMENTS))]
    pub reinforce: Vec<Reinforcement>,
    /// From an own cell to an adjacent one that is not, no edge twice. Every source keeps one troop.
    #[schemars(with = "Option<Vec<Move>>", length(max = MAX_ATTACKS))]
    pub attacks: Vec<Move>,
    /// Between two adjacent own cells.
    pub fortify: Option<Move>,
    /// Public, each to a different opponent.
    #[schemars(with = "Option<Vec<Message>>", length(max = MAX_MESSAGES))]
    pub messages: Vec<Message>,
    /// Public: one for each opponent, about the next round.
    #[schemars(length(equal = 5))]
    pub assessments: Vec<Assessment>,
    /// A short public statement.
    #[schemars(length(max = MAX_TEXT))]
    pub strategy: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub strategy_hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub kind: Kind,
    /// An opponent's seat. `pressure` and `coordinate` need one.
    #[schemars(range(max = 5))]
    pub target: Option<usize>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Expand,
    Economy,
    Defend,
    Pressure,
    Coordinate,
    Survive,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reinforcement {
    pub cell: Hex,
    #[schemars(range(min = 1))]
    pub troops: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub from: Hex,
    pub to: Hex,
    #[schemars(range(min = 1))]
    pub troops: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Message {
    #[schemars(range(max = 5))]
    pub to: usize,
    pub tone: Tone,
    #[schemars(length(max = MAX_TEXT))]
    pub text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Friendly,
    Neutral,
    Hostile,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assessment {
    #[schemars(range(max = 5))]
    pub target: usize,
    /// From hostile to friendly.
    #[schemars(range(min = -100, max = 100))]
    pub stance: i8,
    #[schemars(range(min = 0, max = 100))]
    pub trust: i8,
    /// The threat that is perceived.
    #[schemars(range(min = 0, max = 100))]
    pub threat: i8,
    /// The intent to cooperate.
    #[schemars(range(min = 0, max = 100))]
    pub cooperate: i8,
    /// The intent to attack.
    #[schemars(range(min = 0, max = 100))]
    pub attack: i8,
    /// The assessor's own certainty.
    #[schemars(range(min = 0, max = 100))]
    pub certainty: i8,
}

impl Assessment {
    /// In the order of [`AXES`].
    pub fn axes(&self) -> [i8; 6] {
        [self.stance, self.trust, self.threat, self.cooperate, self.attack, self.certainty]
    }
}

impl Sheet {
    /// The strategy, then each message, with whether it is hidden.
    fn texts(&mut self) -> impl Iterator<Item = (&mut String, &mut bool)> {
        let messages = self.messages.iter_mut().map(|sent| (&mut sent.text, &mut sent.hidden));
        [(&mut self.strategy, &mut self.strategy_hidden)].into_iter().chain(messages)
    }

    /// As a replay stores it, with its texts apart.
    pub(super) fn to_record(&self) -> String {
        let mut bare = self.clone();
        let texts = Vec::from_iter(bare.texts().map(|(text, _)| Some(std::mem::take(text))));
        record::join(&serde_json::to_string(&bare).expect("a sheet is plain data"), &texts)
    }

    /// Puts a record's texts back, if they fit.
    pub(super) fn with_texts(mut self, texts: Vec<Option<String>>) -> Option<Sheet> {
        let fits = texts.len() == self.texts().count()
            && self.texts().all(|(text, _)| text.is_empty())
            && texts.iter().flatten().all(|text| text.chars().count() <= MAX_TEXT);
        for ((text, hidden), given) in self.texts().zip(texts) {
            (*hidden, *text) = (given.is_none(), given.unwrap_or_else(|| HIDDEN.to_owned()));
        }
        fits.then_some(self)
    }
}
