//! The tensor builtins. Each takes its subject from the pipe, and accepts nested arrays wherever it
//! accepts a tensor.

mod arguments;
mod board;
mod choose;
pub mod elementwise;
mod layout;

use crate::builtins::builtins;
use crate::compile::Dialect;
use crate::val::{Error, Fallible, Val};
use agon_values::{Dtype, Number, Tensor};
use arguments::{ints, lengths, scalar};
use jaq_core::box_iter::box_once;
use jaq_core::native::{Fun, bome, v};
use jaq_core::{Bind, Cv, Native, ValXs};
use layout::Padding;

pub fn all() -> impl Iterator<Item = Fun<Dialect>> {
    let plain = builtins! {
        "tensor" |value| tensor(&value),
        "to_list" |value| Ok(to_list(&tensor(&value)?)),
        "shape" |value| Ok(shape(&tensor(&value)?)),
        "dtype" |value| Ok(tensor(&value)?.dtype().name()),
        "cast" |value, dtype| cast(&value, dtype.text()?.parse().map_err(Error::str)?),
        "zeros" |_, shape| full(&shape, Number::Int(0)),
        "full" |_, shape, value| full(&shape, scalar(&value)?),
        "one_hot" |value, classes| choose::one_hot(&value, classes.int()?),
        "argmax" |value| choose::argmax(&tensor(&value)?),
        "scatter" |points, shape| board::mark(&points, lengths(&shape)?),
        "rle_expand" |runs, shape| board::rle_expand(&runs, lengths(&shape)?),
        "disc" |points, shape, radius2| board::disc(&points, lengths(&shape)?, scalar(&radius2)?.as_f64()),
        "at" |value, cells| board::at(&tensor(&value)?, &cells),
        "patches" |value, cells, radius| board::patches(&tensor(&value)?, &cells, radius.int()?),
        "stack" |parts| layout::stack(&parts, 0),
        "stack" |parts, axis| layout::stack(&parts, axis.int()?),
        "concat" |parts, axis| layout::concat(&parts, axis.int()?),
        "unstack" |value, axis| layout::unstack(&tensor(&value)?, axis.int()?),
        "reshape" |value, shape| layout::reshape(&tensor(&value)?, &ints(&shape)?),
        "permute" |value, axes| layout::permute(&tensor(&value)?, &ints(&axes)?),
        "pad" |value, before, after| layout::pad(tensor(&value)?, &before, &after, Padding::Value(Number::Int(0))),
        "pad" |value, before, after, fill| layout::pad(tensor(&value)?, &before, &after, Padding::of(&fill)?),
        "crop" |value, start, shape| layout::crop(tensor(&value)?, &lengths(&start)?, &lengths(&shape)?),
        "roll" |value, shifts| layout::roll(tensor(&value)?, &ints(&shifts)?),
        "gather" |value, indices| layout::gather(&tensor(&value)?, &indices, 0),
        "gather" |value, indices, axis| layout::gather(&tensor(&value)?, &indices, axis.int()?),
        "normalize" |value| elementwise::standardize(&tensor(&value)?),
        "normalize" |value, mean, spread| (Val::from(tensor(&value)?) - mean)? / spread,
        "floor" |value| elementwise::round(&value, f64::floor),
        "ceil" |value| elementwise::round(&value, f64::ceil),
        "round" |value| elementwise::round(&value, f64::round),
        "abs" |value| elementwise::abs(&value),
        "sqrt" |value| elementwise::apply(&value, f64::sqrt),
        "exp" |value| elementwise::apply(&value, f64::exp),
        "log" |value| elementwise::apply(&value, f64::ln),
        "tanh" |value| elementwise::apply(&value, f64::tanh),
    };
    plain.into_iter().chain([
        ("scatter", [Bind::Var(()), Bind::Fun(())].into(), Native::<Dialect>::new(scatter_values)),
        ("sample", v(0), Native::<Dialect>::new(sample)),
    ])
}

/// `value` is a filter, run on each point, so that it can be a constant or `.[2]`.
fn scatter_values(mut call: Cv<Dialect>) -> ValXs<Val> {
    let ((value, context), shape) = (call.0.pop_fun(), call.0.pop_var());
    let scatter = || {
        let points = jaq_core::ValT::values(call.1.clone());
        let value_at =
            |point: Fallible| value.run((context.clone(), point?)).next().unwrap_or(Ok(Val::Null));
        let values: Vec<Val> = points.map(value_at).collect::<Result<_, _>>()?;
        Ok(board::scatter(&call.1, lengths(&shape)?, values)?.into())
    };
    box_once(scatter())
}

fn sample(call: Cv<Dialect>) -> ValXs<Val> {
    bome(
        tensor(&call.1).and_then(|scores| {
            choose::sample(&scores, &mut call.0.data().turn.chance.borrow_mut())
        }),
    )
}

fn tensor(value: &Val) -> Fallible<Tensor> {
    match value {
        Val::Tensor(tensor) => Ok(Tensor::clone(tensor)),
        Val::Null | Val::Text(_) | Val::Object(_) => Err(value.is_not("a tensor")),
        _ => value.with_node(|node| node.to_tensor(None)),
    }
}

fn cast(value: &Val, dtype: Dtype) -> Fallible<Tensor> {
    tensor(value)?.cast(dtype).map_err(Error::str)
}

fn full(shape: &Val, value: Number) -> Fallible<Tensor> {
    Tensor::full(value.dtype(), lengths(shape)?, value).map_err(Error::str)
}

fn build(dtype: Dtype, shape: Vec<usize>, data: Vec<u8>) -> Fallible<Tensor> {
    Tensor::new(dtype, shape, data).map_err(Error::str)
}

fn count(shape: &[usize]) -> Fallible<usize> {
    Tensor::count(shape).map_err(Error::str)
}

pub fn shape(tensor: &Tensor) -> Val {
    tensor.shape().iter().map(|&axis| axis.into()).collect()
}

/// Some of a tensor's first axis. The data is shared.
pub fn rows(tensor: &Tensor, rows: std::ops::Range<usize>) -> Fallible<Tensor> {
    let inner = &tensor.shape()[1..];
    let size = count(inner)? * tensor.dtype().size();
    let data = tensor.data().slice(rows.start * size..rows.end * size);
    Tensor::new(tensor.dtype(), [&[rows.len()], inner].concat(), data).map_err(Error::str)
}

/// One entry of a tensor's first axis: a smaller tensor, or a plain number.
pub fn row(tensor: &Tensor, index: usize) -> Fallible {
    match tensor.shape() {
        [_] => Ok(element(tensor, index)),
        shape => rows(tensor, index..index + 1)?
            .reshape(shape[1..].to_vec())
            .map(Val::from)
            .map_err(Error::str),
    }
}

fn element(tensor: &Tensor, index: usize) -> Val {
    match tensor.get(index) {
        Number::Int(int) if tensor.dtype() == Dtype::Bool => Val::Bool(int != 0),
        number => number.into(),
    }
}

fn to_list(tensor: &Tensor) -> Val {
    nest(tensor.shape(), &mut (0..).map(|index| element(tensor, index)))
}

/// Row-major values as nested arrays.
fn nest(shape: &[usize], values: &mut impl Iterator<Item = Val>) -> Val {
    match shape {
        [] => values.next().unwrap_or_default(),
        [length] => values.take(*length).collect(),
        [length, inner @ ..] => (0..*length).map(|_| nest(inner, values)).collect(),
    }
}
