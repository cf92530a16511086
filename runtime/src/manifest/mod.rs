//! `agent.yaml`. The comments on its fields are what editors show, through the JSON Schema.

mod shape;

pub use crate::yaml::Located;
pub use shape::{Bindings, Shape};

use crate::Problem;
use crate::error::suggest;
use crate::yaml::Source;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const MEMORY: &str = "memory";
pub const ANT_MEMORY: &str = "ant_memory";
pub const ASK: &str = "ask";
pub const ORDERS: &str = "orders";
pub const OBSERVATION: &str = "observation";

const MAX_PORTS: usize = 256;
const MAX_NAME: usize = 64;

/// How Agon calls an agent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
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
#[serde(deny_unknown_fields)]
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
#[serde(deny_unknown_fields)]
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
    pub(crate) fn parse(source: &Source) -> Result<Manifest, Problem> {
        let manifest: Manifest = source.parse()?;
        manifest.check_heading(source)?;
        check_names(source, &manifest.inputs)?;
        check_names(source, &manifest.outputs)?;
        manifest.check_ports(source)?;
        Ok(manifest)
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

    fn check_heading(&self, source: &Source) -> Result<(), Problem> {
        if *self.agon != 1 {
            return Err(source.problem_at(
                &self.agon,
                format!("this Agon reads manifest format 1, not {}", *self.agon),
                "write `agon: 1`, or upgrade Agon",
            ));
        }
        match (&self.component, &self.model) {
            (None, None) => {
                return Err(source.problem_at(
                    &self.agon,
                    "the key `component` is missing",
                    "add `component:`, or `model:` for an ONNX network",
                ));
            }
            (Some(_), Some(model)) => {
                return Err(source.problem_at(
                    model,
                    "there is both a component and a model",
                    "keep one",
                ));
            }
            _ => {}
        }
        if let Some(name) = self.llm.iter().chain([&self.name]).find(|name| !is_name(name)) {
            return Err(source.problem_at(
                name,
                "this is no usable name",
                format!("use 1 to {MAX_NAME} printable characters on one line"),
            ));
        }
        Ok(())
    }

    fn check_ports(&self, source: &Source) -> Result<(), Problem> {
        for (name, input) in self.inputs.iter().flat_map(|inputs| inputs.iter()) {
            if let Some(Input { tensor: Some(_), adapter: None }) = input.value {
                return Err(source.problem_at(
                    input,
                    format!("the tensor input `{name}` has no adapter"),
                    "add `adapter:` with the jq that makes it",
                ));
            }
        }
        let Some(outputs) = &self.outputs else { return Ok(()) };
        for (name, port) in outputs.iter() {
            let Some(output) = &port.value else { continue };
            if let Some(follow) = output.follow.as_ref().filter(|_| name != ANT_MEMORY) {
                return Err(source.problem_at(
                    follow,
                    format!("`follow` is for `ant_memory`, not `{name}`"),
                    "remove it, or name this output `ant_memory`",
                ));
            }
            if let Some(at) = output.at.as_ref().filter(|_| self.model.is_none()) {
                return Err(source.problem_at(
                    at,
                    "`at` is for a manifest with `model:`",
                    "use `at(...)` in the `orders` adapter",
                ));
            }
            if name == ANT_MEMORY && output.tensor.as_ref().is_some_and(Shape::is_scalar) {
                return Err(source.problem_at(
                    port,
                    "`ant_memory` needs an axis for its rows",
                    "write a shape such as `f32[N, 4]`",
                ));
            }
        }
        if self.orders.is_none() && !outputs.contains_key(ORDERS) {
            let misspelt = outputs.keys().find(|name| suggest(name, [ORDERS]).ends_with('?'));
            let help = misspelt.map_or(
                "declare `orders: {}` among the outputs, or add an `orders:` adapter".to_owned(),
                |name| format!("should `{name}` be `orders`?"),
            );
            return Err(source.problem_at(outputs, "nothing gives the orders", help));
        }
        Ok(())
    }
}

pub(crate) fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.trim().chars().count()) && crate::printable(name) == name
}

fn check_names<T>(source: &Source, declared: &Declared<T>) -> Result<(), Problem> {
    let Some(ports) = declared else { return Ok(()) };
    if ports.len() > MAX_PORTS {
        return Err(source.problem_at(
            ports,
            format!("there are more than {MAX_PORTS} ports here"),
            "combine some",
        ));
    }
    match ports.iter().find(|(name, _)| !is_name(name)) {
        Some((_, port)) => Err(source.problem_at(
            port,
            "this port's name is not usable",
            format!("use 1 to {MAX_NAME} printable characters"),
        )),
        None => Ok(()),
    }
}
