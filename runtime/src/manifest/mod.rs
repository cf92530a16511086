//! `agent.yaml`. The comments on its fields are what editors show, through the JSON Schema.

mod check;
mod points;
mod shape;

pub use crate::yaml::Located;
pub use check::is_name;
pub use shape::{Bindings, Shape};

use crate::Problem;
use crate::error::strictly;
use crate::yaml::Source;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const MEMORY: &str = "memory";
pub const ANT_MEMORY: &str = "ant_memory";
pub const ASK: &str = "ask";
pub const ORDERS: &str = "orders";
pub const OBSERVATION: &str = "observation";

/// How Agon calls an agent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[schemars(title = "Agon agent manifest")]
pub struct Manifest {
    /// The manifest format: 1.
    #[schemars(extend("const" = 1))]
    agon: Located<u32>,
    /// Shown in results and replays. At most 64 characters.
    pub name: Located<String>,
    /// The game that the agent plays.
    pub game: Located<String>,
    /// The WASI component or preview 1 module, relative to this file.
    #[serde(skip_serializing)]
    #[schemars(!skip_serializing)]
    pub component: Option<Located<String>>,
    /// In place of a component: an ONNX network, relative to this file. `inputs` and `outputs` then
    /// have the network's own names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Located<String>>,
    /// The organizer's name for a language model. The agent may then answer with an output `ask`
    /// in place of orders, and is called again with the `reply`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llm: Option<Located<String>>,
    /// What the agent is given, by name. Omitted: one JSON input, `observation`, which a command
    /// gets bare on stdin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Located<IndexMap<String, Located<Option<Input>>>>>,
    /// What the agent answers, by name. Omitted: one JSON output, `orders`. Outputs named `memory`
    /// and `ant_memory` come back in the next observation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Located<IndexMap<String, Located<Option<Output>>>>>,
    /// A jq program from the outputs, by name, to the orders. The observation is `$obs`.
    /// Omitted: `.orders`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orders: Option<Located<String>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Input {
    /// A type and shape, such as `i8[1, 3, H, W]`. A name binds once for each call and must then
    /// agree. Omitted: JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tensor: Option<Shape>,
    /// A jq program from the observation to this input. Omitted: the observation itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<Located<String>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Output {
    /// A type and shape, such as `f32[1, 5, H, W]`. Omitted: JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tensor: Option<Shape>,
    /// For `ant_memory` alone: its rows come back in the next turn's order of `mine`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<Located<Follow>>,
    /// With `model`, for an output shaped `[1, C, H, W]`: a jq program from the observation to points,
    /// such as `.mine`. The output is computed only there, and becomes `[N, C]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Located<String>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Follow {
    Ids,
}

static PLAIN_INPUT: Input = Input { tensor: None, adapter: None };
static PLAIN_OUTPUT: Output = Output { tensor: None, follow: None, at: None };

type Declared<T> = Option<Located<IndexMap<String, Located<Option<T>>>>>;

/// The ports that are declared, or else the one default.
fn ports<'a, T>(
    declared: &'a Declared<T>,
    default: &'a str,
    plain: &'a T,
) -> impl Iterator<Item = (&'a str, &'a T)> + Clone {
    let listed = declared.iter().flat_map(|ports| ports.iter());
    let listed = listed.map(move |(name, port)| (name.as_str(), port.as_ref().unwrap_or(plain)));
    listed.chain(declared.is_none().then_some((default, plain)))
}

impl Manifest {
    /// Reads the manifest alone. The file that it names need not exist yet.
    pub fn read(path: &std::path::Path) -> Result<Manifest, Problem> {
        strictly(|found| Manifest::examine(&Source::read(path)?, found))
    }

    /// The component's path, or the model's.
    pub fn file(&self) -> &Located<String> {
        self.component.as_ref().or(self.model.as_ref()).expect("a manifest is checked for one")
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&str, &Input)> + Clone {
        ports(&self.inputs, OBSERVATION, &PLAIN_INPUT)
    }

    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Output)> + Clone {
        let ask = self.llm.as_ref().map(|_| (ASK, &PLAIN_OUTPUT));
        ask.into_iter().chain(ports(&self.outputs, ORDERS, &PLAIN_OUTPUT))
    }

    pub fn output(&self, name: &str) -> Option<&Output> {
        self.outputs().find(|output| output.0 == name).map(|output| output.1)
    }

    pub fn input_adapters(&self) -> impl Iterator<Item = &Located<String>> {
        self.inputs().filter_map(|(_, input)| input.adapter.as_ref())
    }

    /// Every jq program: the inputs' in order, then the orders'.
    pub fn adapters(&self) -> impl Iterator<Item = &Located<String>> {
        self.input_adapters().chain(&self.orders)
    }

    /// The sides of the only board that a tensor input takes, if one fixes them.
    pub fn fixed_sides(&self) -> Option<(&Located<String>, [usize; 2])> {
        self.inputs().find_map(|(_, input)| match input.tensor.as_ref()?.lengths()[..] {
            [Some(1), _, Some(rows @ 16..=256), Some(cols @ 16..=256)] => {
                Some((input.adapter.as_ref()?, [rows, cols]))
            }
            _ => None,
        })
    }
}
