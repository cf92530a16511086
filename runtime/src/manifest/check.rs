//! All that can be wrong with a manifest, taken alone.

use super::{ANT_MEMORY, Declared, Input, Located, Manifest, ORDERS, Shape};
use crate::Problem;
use crate::error::{Topic, suggest};
use crate::yaml::Source;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

const MAX_PORTS: usize = 256;
const MAX_NAME: usize = 64;
/// Finding a place takes a pass over the file, so only so many unknown keys are named.
const MAX_UNKNOWN: usize = 20;

const KEYS: &[&str] =
    &["agon", "name", "game", "component", "model", "llm", "inputs", "outputs", "orders"];
const INPUT_KEYS: &[&str] = &["tensor", "adapter"];
const OUTPUT_KEYS: &[&str] = &["tensor", "follow", "at"];

type Keys = IndexMap<Located<String>, IgnoredAny>;

#[derive(Deserialize)]
struct PortKeys {
    inputs: Option<IndexMap<String, Option<Keys>>>,
    outputs: Option<IndexMap<String, Option<Keys>>>,
}

impl Manifest {
    /// Adds to `found` each problem that leaves the rest worth checking.
    pub(crate) fn examine(source: &Source, found: &mut Vec<Problem>) -> Result<Manifest, Problem> {
        let manifest = source.parse::<Manifest>();
        found.extend(unknown_keys(source));
        let manifest = manifest?;
        let mut note = |place: Located<()>, cause: &str, help: &str| {
            found.push(source.problem_at(&place, cause, help))
        };
        manifest.check_heading(&mut note);
        if check_names(&manifest.inputs, &mut note) & check_names(&manifest.outputs, &mut note) {
            manifest.check_inputs(&mut note);
            manifest.check_outputs(&mut note);
        }
        if manifest.component.is_none() && manifest.model.is_none() {
            return Err(source.problem_at(
                &manifest.agon,
                "the key `component` is missing",
                "add `component:`, or `model:` for an ONNX network",
            ));
        }
        Ok(manifest)
    }

    pub(crate) fn check_game(&self, game: &str, source: &Source) -> Result<(), Problem> {
        if self.game.eq_ignore_ascii_case(game) {
            return Ok(());
        }
        let cause = format!("this agent plays `{:.40}`, not `{game}`", *self.game);
        let help = format!("write `game: {game}`, or choose another agent");
        Err(source.problem_at(&self.game, cause, help).about(Topic::Game))
    }

    fn check_heading(&self, note: Note) {
        if *self.agon != 1 {
            let cause = format!("this Agon reads manifest format 1, not {}", *self.agon);
            note(self.agon.beside(()), &cause, "write `agon: 1`, or upgrade Agon");
        }
        if let (Some(_), Some(model)) = (&self.component, &self.model) {
            note(model.beside(()), "there is both a component and a model", "keep one");
        }
        for name in self.llm.iter().chain([&self.name]).filter(|name| !is_name(name)) {
            let help = format!("use 1 to {MAX_NAME} printable characters on one line");
            note(name.beside(()), "this is no usable name", &help);
        }
    }

    fn check_inputs(&self, note: Note) {
        for (name, input) in self.inputs.iter().flat_map(|inputs| inputs.iter()) {
            if let Some(Input { tensor: Some(_), adapter: None }) = input.value {
                let cause = format!("the tensor input `{name}` has no adapter");
                note(input.beside(()), &cause, "add `adapter:` with the jq that makes it");
            }
        }
    }

    fn check_outputs(&self, note: Note) {
        let Some(outputs) = &self.outputs else { return };
        for (name, port) in outputs.iter() {
            let Some(output) = &port.value else { continue };
            if let Some(follow) = output.follow.as_ref().filter(|_| name != ANT_MEMORY) {
                let cause = format!("`follow` is for `ant_memory`, not `{name}`");
                note(follow.beside(()), &cause, "remove it, or name this output `ant_memory`");
            }
            if let Some(at) = output.at.as_ref().filter(|_| self.model.is_none()) {
                let help = "use `at(...)` in the `orders` adapter";
                note(at.beside(()), "`at` is for a manifest with `model:`", help);
            }
            if name == ANT_MEMORY && output.tensor.as_ref().is_some_and(Shape::is_scalar) {
                let help = "write a shape such as `f32[N, 4]`";
                note(port.beside(()), "`ant_memory` needs an axis for its rows", help);
            }
        }
        if self.orders.is_none() && !outputs.contains_key(ORDERS) {
            let misspelt = outputs.keys().find(|name| suggest(name, [ORDERS]).ends_with('?'));
            let help = misspelt.map_or(
                "declare `orders: {}` among the outputs, or add an `orders:` adapter".to_owned(),
                |name| format!("should `{name}` be `orders`?"),
            );
            note(outputs.beside(()), "nothing gives the orders", &help);
        }
    }
}

/// Takes a place, a cause and the help.
type Note<'a> = &'a mut dyn FnMut(Located<()>, &str, &str);

/// Serde would stop at the first.
fn unknown_keys(source: &Source) -> Vec<Problem> {
    let mut tables = Vec::from_iter(source.parse::<Keys>().map(|keys| (keys, KEYS)));
    if let Ok(PortKeys { inputs, outputs }) = source.parse() {
        for (ports, known) in [(inputs, INPUT_KEYS), (outputs, OUTPUT_KEYS)] {
            tables.extend(ports.into_iter().flatten().filter_map(|(_, keys)| Some((keys?, known))));
        }
    }
    let keys = tables.iter().flat_map(|(keys, known)| keys.keys().map(move |key| (key, known)));
    keys.filter(|(key, known)| !known.contains(&key.as_str()))
        .take(MAX_UNKNOWN)
        .map(|(key, known)| {
            let help = match key.as_str() {
                "memory" | ANT_MEMORY => format!("put `{}: {{}}` under `outputs:`", **key),
                _ => suggest(key, known.iter().copied()),
            };
            source.problem_at(key, format!("unknown key `{:.40}`", **key), help)
        })
        .collect()
}

/// Whether it has 1 to 64 printable characters.
pub fn is_name(name: &str) -> bool {
    !name.trim().is_empty() && name.chars().count() <= MAX_NAME && crate::printable(name) == name
}

/// Says whether the ports are few enough to check further.
fn check_names<T>(declared: &Declared<T>, note: Note) -> bool {
    let Some(ports) = declared else { return true };
    if ports.len() > MAX_PORTS {
        let cause = format!("there are more than {MAX_PORTS} ports here");
        note(ports.beside(()), &cause, "combine some");
        return false;
    }
    for (_, port) in ports.iter().filter(|(name, _)| !is_name(name)) {
        let help = format!("use 1 to {MAX_NAME} printable characters");
        note(port.beside(()), "this port's name is not usable", &help);
    }
    true
}

#[test]
fn the_known_keys_are_those_of_the_schema() {
    use schemars::schema_for;
    let schemas = [schema_for!(Manifest), schema_for!(Input), schema_for!(super::Output)];
    for (schema, known) in schemas.iter().zip([KEYS, INPUT_KEYS, OUTPUT_KEYS]) {
        let keys = schema.as_value()["properties"].as_object().unwrap();
        assert!(keys.len() == known.len() && known.iter().all(|&key| keys.contains_key(key)));
    }
}
