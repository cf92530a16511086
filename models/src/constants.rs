//! Values that do not depend on the inputs, such as weights behind a cast.

use crate::onnx::{Graph, Model, Node};
use crate::{Flaw, load};
use agon_values::Tensor;
use rten::Value;
use rten_tensor::prelude::*;
use std::collections::BTreeSet;

/// These give the same bits on any machine, so a network packs to the same bytes anywhere.
const EXACT: &str = "Add Cast Concat Constant ConstantOfShape DequantizeLinear Div Equal Expand Gather \
                     Identity Mul Neg Reshape Shape Slice Sqrt Squeeze Sub Transpose Unsqueeze Where";

pub struct Constants<'a> {
    names: BTreeSet<&'a str>,
    engine: rten::Model,
}

pub struct Constant {
    pub shape: Vec<usize>,
    pub is_float: bool,
    /// Wide enough for every `f32` and `i32`.
    pub numbers: Vec<f64>,
}

impl<'a> Constants<'a> {
    pub fn find(model: &Model, graph: &'a Graph) -> Result<Constants<'a>, Flaw> {
        let (mut names, mut nodes) = (
            BTreeSet::from_iter(graph.initializers.iter().map(|tensor| tensor.name.as_str())),
            Vec::new(),
        );
        for node in graph.nodes.iter().filter(|node| EXACT.split(' ').any(|op| op == node.op)) {
            if node.reads().iter().all(|name| names.contains(name)) {
                names.extend(node.outputs.iter().map(String::as_str));
                nodes.push(node.clone());
            }
        }
        let engine = load(model.part(nodes.clone(), &[], &Vec::from_iter(names.iter().copied())))?;
        let constants = Constants { names, engine };
        // In order, so that nothing is worked out before it has been checked.
        match nodes.iter().find_map(|node| Some((node, constants.hazard(node)?))) {
            Some((node, why)) => Err(Flaw {
                cause: format!("{} cannot be worked out: {why}", node.title()),
                help: "correct that layer's constants, and export it again".to_owned(),
            }),
            None => Ok(constants),
        }
    }

    /// What the engine would abort or panic on.
    fn hazard(&self, node: &Node) -> Option<String> {
        let holds = |input, int: i32| {
            let given = node.input(input).and_then(|name| self.get(name));
            given.is_some_and(|given| !given.is_float && given.numbers.contains(&int.into()))
        };
        match node.op.as_str() {
            "ConstantOfShape" | "Expand" => {
                let lengths = self
                    .ints(node.inputs.last()?)?
                    .into_iter()
                    .map(|length| length.max(1) as usize);
                Tensor::count(&Vec::from_iter(lengths)).err()
            }
            "Div" if holds(1, -1) && holds(0, i32::MIN) => {
                Some("the quotient does not fit i32".to_owned())
            }
            "Add" | "Sub" | "Mul" | "Div" | "Equal" | "Where" => {
                // From the last axis, as they are broadcast.
                let mut lengths = Vec::new();
                for input in &node.inputs {
                    let shape = self.get(input)?.shape;
                    lengths.resize(lengths.len().max(shape.len()), 1);
                    for (longest, length) in lengths.iter_mut().zip(shape.into_iter().rev()) {
                        *longest = length.max(*longest);
                    }
                }
                Tensor::count(&lengths).err()
            }
            _ => None,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// `None` too if it cannot be worked out. The general engine then meets the same trouble, and says why.
    pub fn get(&self, name: &str) -> Option<Constant> {
        let id = self.engine.find_node(name).filter(|_| self.has(name))?;
        let value = self.engine.run(Vec::new(), &[id], None).ok()?.pop()?;
        let numbers = match &value {
            Value::FloatTensor(floats) => floats.iter().map(|&float| float.into()).collect(),
            Value::Int32Tensor(ints) => ints.iter().map(|&int| int.into()).collect(),
            Value::Int8Tensor(ints) => ints.iter().map(|&int| int.into()).collect(),
            Value::UInt8Tensor(ints) => ints.iter().map(|&int| int.into()).collect(),
            _ => return None,
        };
        Some(Constant {
            shape: value.shape().to_vec(),
            is_float: matches!(value, Value::FloatTensor(_)),
            numbers,
        })
    }

    pub fn ints(&self, name: &str) -> Option<Vec<i64>> {
        Some(self.get(name)?.numbers.iter().map(|&number| number as i64).collect())
    }
}
