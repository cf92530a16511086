//! What works on one cell at a time, and pooling.

use crate::field::{Field, Size};
use agon_agent::Result;
use agon_plan::{Binary, Unary};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

pub fn unary(op: Unary, input: &Field, out: &mut Field) {
    #[inline(never)]
    fn map(input: &Field, out: &mut Field, function: impl Fn(f32) -> f32) {
        for (cell, floats) in out.open() {
            floats
                .iter_mut()
                .zip(input.at(cell as i32))
                .for_each(|(to, &from)| *to = function(from));
        }
    }
    // These keep a NaN, and compile to one instruction each.
    let clip = |x: f32, low: f32, high: f32| {
        let x = if x < low { low } else { x };
        if high < x { high } else { x }
    };
    match op {
        Unary::Clip(low, high) => map(input, out, |x| clip(x, low, high)),
        Unary::LeakyRelu(slope) => map(input, out, |x| if x < 0.0 { slope * x } else { x }),
        Unary::Elu(alpha) => map(input, out, |x| if x < 0.0 { alpha * x.exp_m1() } else { x }),
        Unary::HardSigmoid(alpha, beta) => map(input, out, |x| clip(alpha * x + beta, 0.0, 1.0)),
        Unary::HardSwish => map(input, out, |x| x * clip(x / 6.0 + 0.5, 0.0, 1.0)),
        Unary::Gelu { tanh: false } => {
            map(input, out, |x| 0.5 * x * (1.0 + libm::erff(x * FRAC_1_SQRT_2)))
        }
        Unary::Gelu { tanh: true } => map(input, out, |x| {
            0.5 * x * (1.0 + (FRAC_2_SQRT_PI * FRAC_1_SQRT_2 * (x + 0.044715 * x * x * x)).tanh())
        }),
        Unary::Sigmoid => map(input, out, |x| 1.0 / (1.0 + (-x).exp())),
        Unary::Tanh => map(input, out, f32::tanh),
        Unary::Softplus => map(input, out, |x| x.max(0.0) + (-x.abs()).exp().ln_1p()),
        Unary::Erf => map(input, out, libm::erff),
        Unary::Exp => map(input, out, f32::exp),
        Unary::Sqrt => map(input, out, f32::sqrt),
        Unary::Neg => map(input, out, |x| -x),
        Unary::Abs => map(input, out, f32::abs),
    }
}

pub fn broadcast(a: Size, b: Size) -> Result<Size> {
    let longer =
        |(a, b): (usize, usize)| (a == b || a == 1 || b == 1).then_some(if a == 1 { b } else { a });
    let shape: Option<Vec<_>> = a.shape().into_iter().zip(b.shape()).map(longer).collect();
    Size::of(
        &shape.ok_or_else(|| {
            format!("the shapes {:?} and {:?} do not match", a.shape(), b.shape())
        })?,
    )
}

/// The cell of an input, which may be broadcast, that a cell of the output reads.
#[inline]
pub fn source(input: Size, out: Size, cell: u32) -> i32 {
    if input.cells() == out.cells() {
        return cell as i32;
    }
    let [board, row, col] = out.split(cell);
    ((board.min(input.boards - 1) * input.rows + row.min(input.rows - 1)) * input.cols
        + col.min(input.cols - 1)) as i32
}

pub fn binary(op: Binary, a: &Field, b: &Field, out: &mut Field) {
    #[inline(never)]
    fn zip(a: &Field, b: &Field, out: &mut Field, function: impl Fn(f32, f32) -> f32) {
        let size = out.size;
        for (cell, floats) in out.open() {
            let (left, right) =
                (a.at(source(a.size, size, cell)), b.at(source(b.size, size, cell)));
            match [a, b].map(|input| input.size.channels == size.channels) {
                [false, _] => {
                    floats.iter_mut().zip(right).for_each(|(to, &y)| *to = function(left[0], y))
                }
                [_, false] => {
                    floats.iter_mut().zip(left).for_each(|(to, &x)| *to = function(x, right[0]))
                }
                _ => floats
                    .iter_mut()
                    .zip(left.iter().zip(right))
                    .for_each(|(to, (&x, &y))| *to = function(x, y)),
            }
        }
    }
    match op {
        Binary::Add => zip(a, b, out, |x, y| x + y),
        Binary::Sub => zip(a, b, out, |x, y| x - y),
        Binary::Mul => zip(a, b, out, |x, y| x * y),
        Binary::Div => zip(a, b, out, |x, y| x / y),
        Binary::PRelu => zip(a, b, out, |x, slope| if x < 0.0 { slope * x } else { x }),
    }
}

/// The inputs' channels one after another, from the `first`.
pub fn channels(inputs: &[&Field], first: usize, out: &mut Field) {
    let count = out.size.channels;
    for (cell, floats) in out.open() {
        let all = inputs.iter().flat_map(|input| &input.at(cell as i32)[..input.size.channels]);
        floats[..count].iter_mut().zip(all.skip(first)).for_each(|(to, &from)| *to = from);
    }
}

pub fn softmax(log: bool, input: &Field, out: &mut Field) {
    for (cell, floats) in out.open() {
        let scores = &input.at(cell as i32)[..input.size.channels];
        let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let total: f32 = scores.iter().map(|score| (score - top).exp()).sum();
        for (to, score) in floats.iter_mut().zip(scores) {
            *to = if log { score - top - total.ln() } else { (score - top).exp() / total };
        }
    }
}

/// The input is dense.
#[inline(never)]
pub fn pool(max: bool, input: &Field, out: &mut Field) {
    let (Size { rows, cols, .. }, area) = (input.size, input.size.area());
    let mut line = vec![0.0; input.size.stride()];
    let start = if max { f32::NEG_INFINITY } else { 0.0 };
    let merge = |into: &mut [f32], from: &[f32]| match max {
        true => into.iter_mut().zip(from).for_each(|(to, &x)| *to = if *to < x { x } else { *to }),
        false => into.iter_mut().zip(from).for_each(|(to, &x)| *to += x),
    };
    for (board, floats) in out.open() {
        floats.fill(start);
        // Row by row, which keeps a long sum's rounding small.
        for first in (0..rows).map(|row| board as usize * area + row * cols) {
            line.fill(start);
            (first..first + cols).for_each(|cell| merge(&mut line, input.at(cell as i32)));
            merge(floats, &line);
        }
        floats.iter_mut().for_each(|total| *total /= if max { 1.0 } else { area as f32 });
    }
}
