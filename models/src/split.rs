//! Deciding which nodes are the runner's own, and in what form each value is needed.

use crate::constants::Constants;
use crate::onnx::{Graph, Node};
use crate::recognise::{Own, Planes, recognise};
use crate::{Port, Wanted};
use std::collections::{BTreeMap, BTreeSet};

/// A view of more parts than this is no wrapping.
const MOST_PARTS: usize = 256;

pub struct Split<'a> {
    /// By node.
    pub own: Vec<Option<Own<'a>>>,
    pub planes: BTreeMap<&'a str, Planes>,
    /// The nodes that the general engine runs.
    pub engine: BTreeSet<usize>,
    /// The values that are needed cell by cell.
    pub fields: BTreeSet<&'a str>,
    /// The values that are needed whole, each with the last node that does so. For the runner's own
    /// steps and for outputs, that is past the end.
    pub tensors: BTreeMap<&'a str, usize>,
    /// How many nodes and outputs read each value.
    pub readers: BTreeMap<&'a str, usize>,
}

impl<'a> Split<'a> {
    pub fn of(
        graph: &'a Graph,
        inputs: &'a [Port],
        wanted: &'a [Wanted],
        constants: &Constants,
        opset: i64,
    ) -> Split<'a> {
        let (own, planes, engine, fields, tensors, readers) = Default::default();
        let mut split = Split { own, planes, engine, fields, tensors, readers };
        split.recognise(graph, inputs, constants, opset);
        for Wanted { name, at, .. } in wanted {
            *split.readers.entry(name).or_default() += 1;
            if at.is_some() {
                split.need_field(name, constants)
            } else {
                split.need_tensor(name, constants)
            }
        }
        graph
            .nodes
            .iter()
            .enumerate()
            .rev()
            .for_each(|(index, node)| split.pass_back(index, node, constants));
        split
    }

    fn recognise(
        &mut self,
        graph: &'a Graph,
        inputs: &'a [Port],
        constants: &Constants,
        opset: i64,
    ) {
        for input in
            inputs.iter().filter(|input| input.shape.as_ref().is_some_and(|shape| shape.len() == 4))
        {
            self.planes.insert(
                &input.name,
                if input.dtype.is_float() { Planes::Floats } else { Planes::Integers },
            );
        }
        // Each view's source, the last nodes to change its rows and its columns, and its number of parts.
        let mut views: BTreeMap<&str, (&str, [Option<usize>; 2], usize)> = BTreeMap::new();
        for (index, node) in graph.nodes.iter().enumerate() {
            node.reads().into_iter().for_each(|name| *self.readers.entry(name).or_default() += 1);
            let view = |name: &'a String| {
                views.get(name.as_str()).cloned().unwrap_or((name, Default::default(), 1))
            };
            let found = recognise(node, |name| self.planes.get(name).copied(), constants, opset);
            let found = found.filter(|(own, _)| {
                let Own::Join(axis) = own else { return true };
                let (parts, first) =
                    (Vec::from_iter(node.inputs.iter().map(view)), view(&node.inputs[0]));
                parts.iter().all(|part| part.0 == first.0 && part.1[1 - axis] == first.1[1 - axis])
                    && parts.iter().map(|part| part.2).sum::<usize>() <= MOST_PARTS
            });
            if let Some((own, kind)) = &found {
                self.planes.insert(&node.outputs[0], *kind);
                let changed = match own {
                    Own::Same => Some(vec![]),
                    Own::Pad(..) => Some(vec![0, 1]),
                    Own::Slice(axes, _) => Some(axes.iter().map(|&(axis, _)| axis).collect()),
                    Own::Join(axis) => Some(vec![*axis]),
                    _ => None,
                };
                if let Some(changed) = changed {
                    let (source, mut history, _) = view(&node.inputs[0]);
                    changed.into_iter().for_each(|axis| history[axis] = Some(index));
                    let parts = node.inputs.iter().map(|input| view(input).2).sum();
                    views.insert(&node.outputs[0], (source, history, parts));
                }
            }
            self.own.push(found.map(|(own, _)| own));
        }
    }

    fn need_tensor(&mut self, name: &'a str, constants: &Constants) {
        if !constants.has(name) {
            self.tensors.insert(name, usize::MAX);
        }
    }

    /// A field that is not our own is spread from its tensor.
    fn need_field(&mut self, name: &'a str, constants: &Constants) {
        self.fields.insert(name);
        if !self.planes.contains_key(name) {
            self.need_tensor(name, constants);
        }
    }

    fn pass_back(&mut self, index: usize, node: &'a Node, constants: &Constants) {
        let output = node.outputs.first().map_or("", String::as_str);
        let whole = node.outputs.iter().any(|output| self.tensors.contains_key(output.as_str()));
        let gathered = whole && self.is_gathered(index, node);
        if let Some(own) =
            self.own[index].as_ref().filter(|_| gathered || self.fields.contains(output))
        {
            let (count, ends) = match own {
                Own::Plain(_, count) => (*count, None),
                Own::Join(_) => (node.inputs.len(), None),
                Own::Slice(_, ends) => (1, Some(*ends)),
                _ => (1, None),
            };
            self.fields.insert(output);
            node.inputs[..count].iter().for_each(|input| self.need_field(input, constants));
            ends.into_iter().flatten().for_each(|end| self.need_tensor(end, constants));
        }
        if whole && self.is_own_shape(node) {
            self.need_field(&node.inputs[0], constants);
        } else if whole && !gathered {
            self.engine.insert(index);
            node.reads().into_iter().for_each(|name| _ = self.tensors.entry(name).or_insert(index));
        }
    }

    /// Whether a node's tensor comes from its field.
    pub fn is_gathered(&self, index: usize, node: &Node) -> bool {
        self.own[index].is_some()
            && self.planes.get(node.outputs[0].as_str()) == Some(&Planes::Floats)
    }

    pub fn is_own_shape(&self, node: &Node) -> bool {
        node.op == "Shape"
            && node.outputs.len() == 1
            && node.input(0).is_some_and(|input| self.planes.contains_key(input))
    }
}
