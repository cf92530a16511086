//! From a graph to the runner's steps.

use crate::constants::Constants;
use crate::onnx::{Graph, Model, Node};
use crate::recognise::Own;
use crate::split::Split;
use crate::weights::Filter;
use crate::{Flaw, Port, Wanted, load};
use agon_plan::*;
use std::collections::{BTreeMap, BTreeSet};

/// A field, as seen through slices and padding that have not been copied out.
#[derive(Clone)]
struct View {
    source: Id,
    axes: [Axis; 2],
    /// The tensors that its slices read.
    ends: Vec<Id>,
}

impl From<Id> for View {
    fn from(source: Id) -> View {
        View { source, axes: [Axis::Whole, Axis::Whole], ends: Vec::new() }
    }
}

impl View {
    fn padded(mut self, pads: [[i64; 2]; 2], mode: Padding) -> View {
        for (axis, [before, after]) in
            self.axes.iter_mut().zip(pads).filter(|(_, pads)| *pads != [0; 2])
        {
            *axis = Axis::Pad { of: axis.clone().into(), before, after, mode };
        }
        self
    }

    fn inputs(&self) -> Vec<Id> {
        [&[self.source], &self.ends[..]].concat()
    }
}

pub struct Lowered {
    pub plan: Plan,
    pub blob: Vec<u8>,
    /// The operators that the general engine runs.
    pub engine_ops: BTreeSet<String>,
}

struct Lowering<'a> {
    model: &'a Model,
    constants: Constants<'a>,
    split: Split<'a>,
    out: Lowered,
    tensors: BTreeMap<&'a str, Id>,
    views: BTreeMap<&'a str, View>,
    /// Nodes for the general engine that nothing has needed yet.
    pending: Vec<(usize, &'a Node)>,
    /// The node that is being lowered, for messages.
    title: String,
}

pub fn lower<'a>(
    model: &'a Model,
    graph: &'a Graph,
    inputs: &'a [Port],
    wanted: &'a [Wanted],
) -> Result<Lowered, Flaw> {
    let constants = Constants::find(model, graph)?;
    let opset = model
        .opsets
        .iter()
        .find(|opset| matches!(opset.domain(), "" | "ai.onnx"))
        .map_or(0, |opset| opset.version);
    let split = Split::of(graph, inputs, wanted, &constants, opset);
    let out = Lowered { plan: Plan::default(), blob: Vec::new(), engine_ops: BTreeSet::new() };
    let (tensors, views, pending, title) = Default::default();
    let mut lowering = Lowering { model, constants, split, out, tensors, views, pending, title };
    for input in inputs {
        let id = lowering.input(&input.name);
        lowering.tensors.insert(&input.name, id);
    }
    graph.nodes.iter().enumerate().try_for_each(|(index, node)| lowering.node(index, node))?;
    wanted.iter().try_for_each(|wanted| lowering.output(wanted))?;

    let mut whole = BTreeSet::new();
    for step in lowering.out.plan.steps.iter_mut().rev() {
        step.dense = whole.contains(&step.outputs[0]) && matches!(step.op, Op::Field(_));
        if step.dense
            || matches!(step.op, Op::Tensor(TensorOp::Gather) | Op::Field(FieldOp::Pool { .. }))
        {
            whole.extend(step.inputs.iter().copied());
        }
    }
    Ok(lowering.out)
}

impl<'a> Lowering<'a> {
    fn push(&mut self, op: Op, inputs: Vec<Id>) -> Id {
        let (plan, node) = (&mut self.out.plan, self.title.clone());
        plan.steps.push(Step { node, op, inputs, outputs: vec![plan.values], dense: false });
        plan.values += 1;
        plan.values - 1
    }

    fn store(&mut self, bytes: impl IntoIterator<Item = u8>) -> Span {
        let blob = &mut self.out.blob;
        blob.resize(blob.len().next_multiple_of(16), 0);
        let start = blob.len();
        blob.extend(bytes);
        Span { start, len: blob.len() - start }
    }

    fn store_floats(&mut self, floats: &[f32]) -> Span {
        self.store(floats.iter().flat_map(|float| float.to_le_bytes()))
    }

    fn input(&mut self, name: &str) -> Id {
        self.title = format!("input `{name}`");
        self.push(Op::Tensor(TensorOp::Input(name.to_owned())), Vec::new())
    }

    fn output(&mut self, Wanted { name, dtype, at }: &'a Wanted) -> Result<(), Flaw> {
        self.title = format!("output `{name}`");
        let value = if at.is_some() { self.field(name)? } else { self.tensor(name)? };
        let at = at.as_ref().map(|points| self.input(points));
        self.out.plan.outputs.push(Output {
            name: name.clone(),
            value,
            at,
            dtype: dtype.to_string(),
        });
        Ok(())
    }

    fn tensor(&mut self, name: &'a str) -> Result<Id, Flaw> {
        if !self.tensors.contains_key(name) {
            if let Some(constant) = self.constants.get(name) {
                let word = |&number: &f64| {
                    if constant.is_float {
                        (number as f32).to_le_bytes()
                    } else {
                        (number as i32).to_le_bytes()
                    }
                };
                let data = self.store(constant.numbers.iter().flat_map(word));
                let id = self.push(
                    Op::Tensor(TensorOp::Constant {
                        shape: constant.shape,
                        is_float: constant.is_float,
                        data,
                    }),
                    Vec::new(),
                );
                self.tensors.insert(name, id);
            } else {
                self.flush()?;
            }
        }
        self.tensors.get(name).copied().ok_or_else(|| {
            Flaw::damaged(format!("{} reads `{name:.80}`, which cannot be worked out", self.title))
        })
    }

    fn view(&mut self, name: &'a str) -> Result<View, Flaw> {
        if !self.views.contains_key(name) {
            let tensor = self.tensor(name)?;
            let spread = self.push(Op::Field(FieldOp::Spread), vec![tensor]);
            self.views.insert(name, spread.into());
        }
        Ok(self.views[name].clone())
    }

    fn field(&mut self, name: &'a str) -> Result<Id, Flaw> {
        let view = self.view(name)?;
        Ok(if view.axes == [Axis::Whole, Axis::Whole] {
            view.source
        } else {
            self.push(Op::Field(FieldOp::View(view.axes.clone())), view.inputs())
        })
    }

    fn node(&mut self, index: usize, node: &'a Node) -> Result<(), Flaw> {
        let Some(output) = node.outputs.first() else { return Ok(()) };
        let (whole, gathered) =
            (self.split.tensors.contains_key(output.as_str()), self.split.is_gathered(index, node));
        self.title = node.title();
        if let Some(own) =
            self.split.own[index].take().filter(|_| self.split.fields.contains(output.as_str()))
        {
            let view = self.own(node, own)?;
            self.views.insert(output, view);
        }
        let op = if self.split.engine.contains(&index) {
            self.pending.push((index, node));
            return Ok(());
        } else if whole && gathered {
            (TensorOp::Gather, output)
        } else if whole && self.split.is_own_shape(node) {
            let [start, end] = [node.int("start", 0), node.int("end", 4)]
                .map(|axis| (if axis < 0 { axis + 4 } else { axis }).clamp(0, 4) as usize);
            (TensorOp::Shape(start, end.max(start)), &node.inputs[0])
        } else {
            return Ok(());
        };
        let field = self.field(op.1)?;
        let id = self.push(Op::Tensor(op.0), vec![field]);
        self.tensors.insert(output, id);
        Ok(())
    }

    fn own(&mut self, node: &'a Node, own: Own<'a>) -> Result<View, Flaw> {
        let mut view = self.view(&node.inputs[0])?;
        Ok(match own {
            Own::Same => view,
            Own::Pad(pads, mode) => view.padded(pads, mode),
            Own::Slice(axes, [start, end]) => {
                let (start, end) = (self.tensor(start)?, self.tensor(end)?);
                for (axis, entry) in axes {
                    view.axes[axis] =
                        Axis::Slice { of: view.axes[axis].clone().into(), start, end, entry };
                }
                view.ends.extend([start, end]);
                view
            }
            Own::Join(axis) => {
                let parts: Vec<_> =
                    node.inputs.iter().map(|input| self.view(input)).collect::<Result<_, _>>()?;
                view.ends = BTreeSet::from_iter(parts.iter().flat_map(|part| part.ends.clone()))
                    .into_iter()
                    .collect();
                view.axes[axis] =
                    Axis::Concat(parts.into_iter().map(|part| part.axes[axis].clone()).collect());
                view
            }
            Own::Conv(Filter {
                kernel,
                strides,
                dilations,
                pads,
                channels,
                groups,
                weights,
                bias,
            }) => {
                let (view, weights, bias) = (
                    view.padded(pads, Padding::Zero),
                    self.store_floats(&weights),
                    self.store_floats(&bias),
                );
                let conv = Conv {
                    view: view.axes.clone(),
                    kernel,
                    strides,
                    dilations,
                    channels,
                    groups,
                    weights,
                    bias,
                    relu: false,
                };
                self.push(Op::Field(FieldOp::Conv(conv)), view.inputs()).into()
            }
            Own::Affine(terms) => {
                let mut field = self.field(&node.inputs[0])?;
                for (op, floats) in [Binary::Mul, Binary::Add].into_iter().zip(terms) {
                    let constant = TensorOp::Constant {
                        shape: vec![floats.len(), 1, 1],
                        is_float: true,
                        data: self.store_floats(&floats),
                    };
                    let tensor = self.push(Op::Tensor(constant), Vec::new());
                    let operand = self.push(Op::Field(FieldOp::Spread), vec![tensor]);
                    field = self.push(Op::Field(FieldOp::Binary(op)), vec![field, operand]);
                }
                field.into()
            }
            Own::Plain(..) if node.op == "Relu" && self.fuse_relu(&node.inputs[0], view.source) => {
                view
            }
            Own::Plain(op, count) => {
                let inputs = node.inputs[..count]
                    .iter()
                    .map(|input| self.field(input))
                    .collect::<Result<_, _>>()?;
                self.push(Op::Field(op), inputs).into()
            }
        })
    }

    /// Says whether `input` came straight from a convolution that nothing else reads.
    fn fuse_relu(&mut self, input: &str, source: Id) -> bool {
        let is_alone = self.split.readers.get(input) == Some(&1)
            && self.views.values().filter(|view| view.source == source).count() == 1;
        match self.out.plan.steps.iter_mut().rfind(|step| step.outputs[0] == source) {
            Some(Step { op: Op::Field(FieldOp::Conv(conv)), .. }) if is_alone => conv.relu = true,
            _ => return false,
        }
        true
    }

    /// Makes one step of the pending nodes.
    fn flush(&mut self) -> Result<(), Flaw> {
        let pending = std::mem::take(&mut self.pending);
        let Some(&(last, _)) = pending.last() else { return Ok(()) };
        let made = pending.iter().flat_map(|(_, node)| &node.outputs).map(String::as_str);
        let outputs = Vec::from_iter(
            made.filter(|name| self.split.tensors.get(name).is_some_and(|&reader| reader > last)),
        );
        let read = BTreeSet::from_iter(pending.iter().flat_map(|(_, node)| node.reads()));
        let is_initializer = |name: &str| {
            self.model
                .graph
                .iter()
                .flat_map(|graph| &graph.initializers)
                .any(|tensor| tensor.name == name)
        };
        let is_made = |name: &str| {
            pending.iter().any(|(_, node)| node.outputs.iter().any(|output| output == name))
        };
        let inputs = Vec::from_iter(read.into_iter().filter(|name| {
            self.tensors.contains_key(name) && !is_made(name) && !is_initializer(name)
        }));
        let onnx = self.model.part(
            pending.iter().map(|&(_, node)| node.clone()).collect(),
            &inputs,
            &outputs,
        );
        load(onnx.clone())?;
        self.out.engine_ops.extend(pending.iter().map(|(_, node)| node.op.clone()));

        let (op, plan) = (Op::Tensor(TensorOp::Engine(self.store(onnx))), &mut self.out.plan);
        let (inputs, ids) = (
            inputs.iter().map(|name| self.tensors[name]).collect(),
            plan.values..plan.values + outputs.len(),
        );
        self.tensors.extend(outputs.into_iter().zip(ids.clone()));
        plan.values = ids.end;
        plan.steps.extend((!ids.is_empty()).then(|| Step {
            node: "the network".to_owned(),
            op,
            inputs,
            outputs: ids.collect(),
            dense: false,
        }));
        Ok(())
    }
}
