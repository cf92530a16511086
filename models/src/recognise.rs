//! Which nodes the runner can do itself, cell by cell. Any other goes to the general engine.

use crate::constants::Constants;
use crate::onnx::{DOUBLE, FLOAT, FLOAT16, Node};
use crate::weights::Filter;
use agon_plan::{Binary, FieldOp, Padding, Unary};

/// More than any board is wide.
const LONGEST_PAD: i64 = 1 << 12;

/// A node whose output is `[N, C, H, W]`.
pub enum Own<'a> {
    /// An identity, or a cast to a float.
    Same,
    Conv(Filter),
    /// By rows and columns, before and after.
    Pad([[i64; 2]; 2], Padding),
    /// Of rows or columns, each with its entry in the named starts and ends.
    Slice(Vec<(usize, usize)>, [&'a str; 2]),
    /// Of rows or columns.
    Join(usize),
    /// A scale and a shift for each channel.
    Affine([Vec<f32>; 2]),
    /// It reads this many of the node's inputs.
    Plain(FieldOp, usize),
}

/// What is known of an input with four axes.
#[derive(Clone, Copy, PartialEq)]
pub enum Planes {
    Floats,
    Integers,
}

/// `planes` says which values certainly have four axes. Only floats are computed with; integers
/// are just moved about, on their way to a cast.
pub fn recognise<'a>(
    node: &'a Node,
    planes: impl Fn(&str) -> Option<Planes>,
    constants: &Constants,
    opset: i64,
) -> Option<(Own<'a>, Planes)> {
    let subject =
        planes(node.input(0).filter(|_| node.domain.is_empty() && node.outputs.len() == 1)?);
    let any_floats = node.inputs.iter().any(|input| planes(input) == Some(Planes::Floats));
    let own = match node.op.as_str() {
        "Conv" => Own::Conv(Filter::of(node, constants)?),
        "Cast" if [FLOAT, FLOAT16, DOUBLE].contains(&(node.int("to", 0) as i32)) => {
            subject.map(|_| Own::Same)?
        }
        "Identity" => return Some((Own::Same, subject?)),
        "Pad" => return subject.and_then(|kind| Some((pad(node, constants)?, kind))),
        "Slice" => return subject.and_then(|kind| Some((slice(node, constants)?, kind))),
        "Concat" => {
            let own = match axis(node.int("axis", 0)) {
                1 => Own::Plain(FieldOp::Concat, node.inputs.len()),
                spatial @ (2 | 3) => Own::Join(spatial as usize - 2),
                _ => return None,
            };
            return Some((own, node.inputs.iter().find_map(|input| planes(input))?));
        }
        op if any_floats && let Some(op) = binary(op) => {
            let fits = |input: &String| {
                constants.get(input).is_none_or(|constant| constant.shape.len() <= 4)
            };
            (node.inputs.len() == 2 && node.inputs.iter().all(fits))
                .then_some(Own::Plain(FieldOp::Binary(op), 2))?
        }
        _ if subject != Some(Planes::Floats) => return None,
        "BatchNormalization" => batch_norm(node, constants)?,
        _ => Own::Plain(
            across(node, constants, opset)
                .or_else(|| unary(node, constants).map(FieldOp::Unary))?,
            1,
        ),
    };
    Some((own, Planes::Floats))
}

fn axis(index: i64) -> i64 {
    if index < 0 { index + 4 } else { index }
}

/// An optional input's axes. The outer `None` is for one that is not constant.
fn axes(node: &Node, input: usize, constants: &Constants) -> Option<Option<Vec<i64>>> {
    node.input(input).map_or(Some(None), |name| {
        Some(Some(constants.ints(name)?.into_iter().map(axis).collect()))
    })
}

fn scalar(node: &Node, input: usize, default: f32, constants: &Constants) -> Option<f32> {
    node.input(input)
        .map_or(Some(default), |name| Some(*constants.get(name)?.numbers.first()? as f32))
}

fn binary(op: &str) -> Option<Binary> {
    let all = [
        ("Add", Binary::Add),
        ("Sub", Binary::Sub),
        ("Mul", Binary::Mul),
        ("Div", Binary::Div),
        ("PRelu", Binary::PRelu),
    ];
    all.into_iter().find_map(|(name, known)| (name == op).then_some(known))
}

fn unary(node: &Node, constants: &Constants) -> Option<Unary> {
    Some(match node.op.as_str() {
        "Relu" => Unary::Clip(0.0, f32::INFINITY),
        "Clip" => Unary::Clip(
            scalar(node, 1, node.float("min", f32::NEG_INFINITY), constants)?,
            scalar(node, 2, node.float("max", f32::INFINITY), constants)?,
        ),
        "LeakyRelu" => Unary::LeakyRelu(node.float("alpha", 0.01)),
        "Elu" => Unary::Elu(node.float("alpha", 1.0)),
        "HardSigmoid" => Unary::HardSigmoid(node.float("alpha", 0.2), node.float("beta", 0.5)),
        "HardSwish" => Unary::HardSwish,
        "Gelu" => Unary::Gelu { tanh: node.text("approximate") == Some(b"tanh") },
        "Sigmoid" => Unary::Sigmoid,
        "Tanh" => Unary::Tanh,
        "Softplus" => Unary::Softplus,
        "Erf" => Unary::Erf,
        "Exp" => Unary::Exp,
        "Sqrt" => Unary::Sqrt,
        "Neg" => Unary::Neg,
        "Abs" => Unary::Abs,
        _ => return None,
    })
}

/// What works across the channels, or across the board.
fn across(node: &Node, constants: &Constants, opset: i64) -> Option<FieldOp> {
    match node.op.as_str() {
        // Before opset 13 it also spanned all later axes.
        op @ ("Softmax" | "LogSoftmax") => (opset >= 13 && axis(node.int("axis", -1)) == 1)
            .then_some(FieldOp::Softmax { log: op != "Softmax" }),
        op @ ("GlobalAveragePool" | "GlobalMaxPool") => {
            Some(FieldOp::Pool { max: op == "GlobalMaxPool" })
        }
        op @ ("ReduceMean" | "ReduceMax") => {
            let listed = || Some(node.attribute("axes")?.ints.iter().copied().map(axis).collect());
            let over_board =
                matches!(axes(node, 1, constants)?.or_else(listed)?[..], [2, 3] | [3, 2]);
            (over_board && node.int("keepdims", 1) == 1)
                .then_some(FieldOp::Pool { max: op == "ReduceMax" })
        }
        _ => None,
    }
}

fn pad<'a>(node: &Node, constants: &Constants) -> Option<Own<'a>> {
    let mode = match node.text("mode").unwrap_or(b"constant") {
        b"constant" if scalar(node, 2, 0.0, constants)? == 0.0 => Padding::Zero,
        b"wrap" => Padding::Wrap,
        b"edge" => Padding::Edge,
        b"reflect" => Padding::Reflect,
        _ => return None,
    };
    let (pads, axes) =
        (constants.ints(node.input(1)?)?, axes(node, 3, constants)?.unwrap_or(vec![0, 1, 2, 3]));
    let mut margins = [[0; 2]; 4];
    for (entry, &axis) in axes.iter().enumerate() {
        *margins.get_mut(axis as usize)? = [*pads.get(entry)?, *pads.get(entry + axes.len())?];
    }
    let [[0, 0], [0, 0], rows, cols] = margins else { return None };
    let usual = if mode == Padding::Zero { -LONGEST_PAD..LONGEST_PAD } else { 0..LONGEST_PAD };
    pads.iter().all(|pad| usual.contains(pad)).then_some(Own::Pad([rows, cols], mode))
}

fn slice<'a>(node: &'a Node, constants: &Constants) -> Option<Own<'a>> {
    let ends = [node.input(1)?, node.input(2)?];
    let axes = axes(node, 3, constants)??;
    node.input(4)
        .map_or(Some(true), |steps| Some(constants.ints(steps)?.iter().all(|&step| step == 1)))?
        .then_some(())?;
    if axes == [1] {
        let [start, end] = ends.map(|name| constants.ints(name)?.pop());
        return Some(Own::Plain(FieldOp::Channels(start?, end?), 1));
    }
    let spatial =
        |(entry, &axis): (usize, &i64)| matches!(axis, 2 | 3).then(|| (axis as usize - 2, entry));
    Some(Own::Slice(axes.iter().enumerate().map(spatial).collect::<Option<_>>()?, ends))
}

fn batch_norm<'a>(node: &Node, constants: &Constants) -> Option<Own<'a>> {
    let [scale, shift, mean, variance] =
        [1, 2, 3, 4].map(|input| Some(constants.get(node.input(input)?)?.numbers));
    let epsilon = f64::from(node.float("epsilon", 1e-5));
    let scale = Vec::from_iter(
        scale?.iter().zip(variance?).map(|(scale, variance)| scale / (variance + epsilon).sqrt()),
    );
    let shift = shift?
        .into_iter()
        .zip(mean?)
        .zip(&scale)
        .map(|((shift, mean), scale)| (shift - mean * scale) as f32)
        .collect();
    (node.int("training_mode", 0) == 0)
        .then(|| Own::Affine([scale.iter().map(|&scale| scale as f32).collect(), shift]))
}
