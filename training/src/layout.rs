//! A manifest's inputs and named axes, as a batch pads them.

use agon_runtime::manifest::{ANT_MEMORY, MEMORY, Manifest, Shape};
use agon_runtime::{Prompt, Value};
use agon_values::Tensor;

pub struct Layout {
    /// Each input's name, and its shape unless it is JSON.
    pub inputs: Vec<(String, Option<Shape>)>,
    /// Each tensor output's name, and the names of its axes.
    pub outputs: Vec<(String, Vec<Option<String>>)>,
    pub axes: Vec<Axis>,
    /// The outputs' name for the number of ants, in case no input gives it a length.
    pub ants: String,
}

/// A name, and the input's axis that gives it its length.
pub struct Axis {
    pub name: String,
    input: String,
    index: usize,
}

impl Layout {
    pub fn of(manifest: &Manifest) -> Layout {
        let declared =
            manifest.inputs().map(|(name, input)| (name.to_owned(), input.tensor.clone()));
        let mut inputs = Vec::from_iter(declared);
        let mut axes: Vec<Axis> = Vec::new();
        for (input, shape) in &inputs {
            for (index, name) in shape.iter().flat_map(axis_names).enumerate() {
                let new = name.filter(|name| axes.iter().all(|axis| axis.name != *name));
                axes.extend(new.map(|name| Axis { name, input: input.clone(), index }));
            }
        }
        let tensors =
            manifest.outputs().filter_map(|(name, output)| Some((name, output.tensor.as_ref()?)));
        if manifest.input_adapters().next().is_none() {
            let memories = tensors.clone().filter(|(name, _)| is_memory(name));
            inputs.extend(memories.map(|(name, shape)| (name.to_owned(), Some(shape.clone()))));
        }
        let outputs = tensors.map(|(name, shape)| (name.to_owned(), axis_names(shape))).collect();
        let rows = manifest.output(ANT_MEMORY).and_then(|output| output.tensor.as_ref());
        let ants = rows.and_then(|shape| axis_names(shape).into_iter().next()?);
        Layout { inputs, outputs, axes, ants: ants.unwrap_or_else(|| "N".to_owned()) }
    }

    /// Its place among [`Layout::axes`].
    pub fn axis(&self, name: &str) -> Option<usize> {
        self.axes.iter().position(|axis| axis.name == name)
    }
}

impl Axis {
    pub fn length(&self, prompt: &Prompt) -> usize {
        tensor(prompt, &self.input).map_or(0, |tensor| tensor.shape()[self.index])
    }
}

pub fn is_memory(name: &str) -> bool {
    name == MEMORY || name == ANT_MEMORY
}

pub fn input<'a>(prompt: &'a Prompt, name: &str) -> Option<&'a Value> {
    prompt.inputs.iter().find(|input| input.0 == name).map(|input| &input.1)
}

pub fn tensor<'a>(prompt: &'a Prompt, name: &str) -> Option<&'a Tensor> {
    match input(prompt, name)? {
        Value::Tensor(tensor) => Some(tensor),
        Value::Json(_) => None,
    }
}

/// `None` for an axis whose length is fixed.
pub fn axis_names(shape: &Shape) -> Vec<Option<String>> {
    let written = shape.to_string();
    let axes = written.split(['[', ',', ']']).skip(1).zip(shape.lengths());
    axes.map(|(name, length)| length.is_none().then(|| name.trim().to_owned())).collect()
}
