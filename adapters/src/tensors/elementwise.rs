//! Arithmetic and comparison on every element, with NumPy's broadcasting.

use super::arguments::scalar;
use super::layout::{strided, strides};
use super::tensor;
use crate::val::arithmetic::{on_floats, on_ints};
use crate::val::{Error, Fallible, Val};
use agon_values::{BLOCK, Dtype, Number, Tensor, Wide};
use jaq_core::ops::{Cmp, Math};

/// Whether an operator on these two works element by element. `.memory == null` must not.
pub fn applies(a: &Val, b: &Val) -> bool {
    let numeric = |value: &Val| !matches!(value, Val::Null | Val::Text(_) | Val::Object(_));
    (matches!(a, Val::Tensor(_)) || matches!(b, Val::Tensor(_))) && numeric(a) && numeric(b)
}

/// A plain number beside an `f32` tensor is one too, so that a network's outputs stay `f32`.
fn operands(a: &Val, b: &Val) -> Fallible<(Tensor, Tensor)> {
    let operand = |value: &Val, other: &Val| match scalar(value) {
        Ok(number) => {
            let single = matches!(other, Val::Tensor(other) if other.dtype() == Dtype::F32);
            Tensor::full(if single { Dtype::F32 } else { number.dtype() }, Vec::new(), number)
                .map_err(Error::str)
        }
        Err(_) => tensor(value),
    };
    Ok((operand(a, b)?, operand(b, a)?))
}

fn zip<W: Wide>(
    a: &Tensor,
    b: &Tensor,
    dtype: Dtype,
    failure: &str,
    op: impl Fn(W, W) -> Option<W>,
) -> Fallible {
    let rank = a.shape().len().max(b.shape().len());
    let padded = |tensor: &Tensor| [&vec![1; rank - tensor.shape().len()], tensor.shape()].concat();
    let longer =
        |(x, y): (usize, usize)| (x == y || x == 1 || y == 1).then_some(if x == 1 { y } else { x });
    let shape: Vec<_> =
        padded(a).into_iter().zip(padded(b)).map(longer).collect::<Option<_>>().ok_or_else(
            || {
                Error::str(format_args!(
                    "the shapes of {a} and {b} do not match, counting from the last axis"
                ))
            },
        )?;
    let spread = |tensor: &Tensor| {
        let own = padded(tensor);
        if own == shape || tensor.elements() == 1 {
            return Ok(tensor.clone());
        }
        let steps = strides(&own)
            .into_iter()
            .zip(&own)
            .map(|(stride, &length)| if length == 1 { 0 } else { stride });
        strided(tensor, shape.clone(), &Vec::from_iter(steps))
    };
    let (a, b) = (spread(a)?, spread(b)?);
    let read = |tensor: &Tensor, start: usize, block: &mut [W]| {
        if tensor.elements() == 1 {
            tensor.read(0, &mut block[..1]);
            block.fill(block[0]);
        } else {
            tensor.read(start, block);
        }
    };
    let mut right = [W::default(); BLOCK];
    let result = Tensor::generate(dtype, shape, |start, left: &mut [W]| {
        read(&a, start, left);
        read(&b, start, &mut right[..left.len()]);
        let mut worked = true;
        for (left, right) in left.iter_mut().zip(&right) {
            let result = op(*left, *right);
            worked &= result.is_some();
            *left = result.unwrap_or_default();
        }
        if worked { Ok(()) } else { Err(failure.to_owned()) }
    });
    result.map(Val::from).map_err(Error::str)
}

/// Integers give `i32` at least, so that planes of `i8` can be scaled and summed.
pub fn calculate(a: &Val, op: Math, b: &Val) -> Fallible {
    const BY_ZERO: &str = "cannot divide a tensor by zero";
    const TOO_LARGE: &str = "the result does not fit i64";
    let (a, b) = operands(a, b)?;
    let dtype = a.dtype().join(b.dtype());
    let float = if dtype.is_float() { dtype } else { Dtype::F64 };
    let int = dtype.join(Dtype::I32);
    // An arm for each, so that each loop is compiled for its one operator.
    match (op, dtype.is_float()) {
        (Math::Div, _) => zip(&a, &b, float, BY_ZERO, |x, y| on_floats(Math::Div, x, y)),
        (Math::Add, true) => zip(&a, &b, float, "", |x, y| on_floats(Math::Add, x, y)),
        (Math::Sub, true) => zip(&a, &b, float, "", |x, y| on_floats(Math::Sub, x, y)),
        (Math::Mul, true) => zip(&a, &b, float, "", |x, y| on_floats(Math::Mul, x, y)),
        (Math::Rem, true) => zip(&a, &b, float, BY_ZERO, |x, y| on_floats(Math::Rem, x, y)),
        (Math::Add, false) => zip(&a, &b, int, TOO_LARGE, |x, y| on_ints(Math::Add, x, y)),
        (Math::Sub, false) => zip(&a, &b, int, TOO_LARGE, |x, y| on_ints(Math::Sub, x, y)),
        (Math::Mul, false) if dtype < Dtype::U32 => zip(&a, &b, int, "", |x: i64, y| Some(x * y)),
        (Math::Mul, false) => zip(&a, &b, int, TOO_LARGE, |x, y| on_ints(Math::Mul, x, y)),
        (Math::Rem, false) => zip(&a, &b, int, BY_ZERO, |x, y| on_ints(Math::Rem, x, y)),
    }
}

pub fn compare(a: &Val, op: Cmp, b: &Val) -> Fallible {
    let (a, b) = operands(a, b)?;
    if a.dtype().join(b.dtype()).is_float() {
        zip(&a, &b, Dtype::Bool, "", |x: f64, y| Some(op.run(&x, &y).into()))
    } else {
        zip(&a, &b, Dtype::Bool, "", |x: i64, y| Some(op.run(&x, &y).into()))
    }
}

/// A function of one number, on a number or on every element.
pub fn apply(value: &Val, function: impl Fn(f64) -> f64) -> Fallible {
    let Val::Tensor(tensor) = value else {
        return Ok(
            function(value.number().ok_or_else(|| value.is_not("a number"))?.as_f64()).into()
        );
    };
    let dtype = if tensor.dtype().is_float() { tensor.dtype() } else { Dtype::F64 };
    let result = Tensor::generate(dtype, tensor.shape().to_vec(), |start, block: &mut [f64]| {
        tensor.read(start, block);
        block.iter_mut().for_each(|value| *value = function(*value));
        Ok(())
    });
    result.map(Val::from).map_err(Error::str)
}

fn is_whole(value: &Val) -> bool {
    matches!(value, Val::Int(_))
        || matches!(value, Val::Tensor(tensor) if !tensor.dtype().is_float())
}

pub fn round(value: &Val, to_whole: fn(f64) -> f64) -> Fallible {
    if is_whole(value) { Ok(value.clone()) } else { apply(value, to_whole) }
}

pub fn abs(value: &Val) -> Fallible {
    match value {
        Val::Int(int) => {
            Ok(int.checked_abs().map_or(Number::Float(-(*int as f64)), Number::Int).into())
        }
        Val::Tensor(tensor) if is_whole(value) => zip(
            tensor,
            tensor,
            tensor.dtype().join(Dtype::I32),
            "the result does not fit i64",
            |x: i64, _| x.checked_abs(),
        ),
        _ => apply(value, f64::abs),
    }
}

/// To mean 0 and standard deviation 1. Equal elements all become 0.
pub fn standardize(tensor: &Tensor) -> Fallible {
    let values: Vec<f64> = tensor.to_vec();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let spread = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
        / values.len() as f64)
        .sqrt();
    let all_equal = values.iter().all(|value| *value == values[0]);
    apply(&tensor.clone().into(), |value| if all_equal { 0.0 } else { (value - mean) / spread })
}
