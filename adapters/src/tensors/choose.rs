//! Between scores and choices.

use super::{arguments, build, cast, count, nest};
use crate::val::{Error, Fallible, Val};
use agon_values::{Dtype, Tensor, Wide};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

/// One choice for each stretch of the last axis, as nested arrays.
fn choose<W: Wide>(scores: &Tensor, mut choice: impl FnMut(&mut [W], usize) -> usize) -> Fallible {
    let (options, outer) = match scores.shape() {
        // No ants, written as `[]`.
        [0] => return Ok(Vec::new().into()),
        [outer @ .., options] if *options > 0 => (*options, outer),
        _ => {
            return Err(Error::str(format_args!(
                "{scores} has nothing to choose from on its last axis"
            )));
        }
    };
    let mut values: Vec<W> = scores.to_vec();
    if values.iter().any(|value| value.partial_cmp(value).is_none()) {
        return Err(Error::str(format_args!("{scores} holds NaN, so no score is the highest")));
    }
    let first_best = |row: &[W]| {
        (1..row.len()).fold(0, |best, next| if row[next] > row[best] { next } else { best })
    };
    Ok(nest(
        outer,
        &mut values.chunks_exact_mut(options).map(|row| choice(row, first_best(row)).into()),
    ))
}

pub fn argmax(scores: &Tensor) -> Fallible {
    if scores.dtype().is_float() {
        choose::<f64>(scores, |_, best| best)
    } else {
        choose::<i64>(scores, |_, best| best)
    }
}

/// Draws from the softmax.
pub fn sample(scores: &Tensor, chance: &mut ChaCha8Rng) -> Fallible {
    choose(scores, |row: &mut [f64], best| {
        let (top, mut total) = (row[best], 0.0);
        for score in row.iter_mut() {
            // The test keeps infinite scores from becoming NaN.
            total += if *score == top { 1.0 } else { (*score - top).exp() };
            *score = total;
        }
        let drawn = total * (chance.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
        row.iter().position(|&so_far| drawn < so_far).unwrap_or(best)
    })
}

pub fn one_hot(choices: &Val, classes: i64) -> Fallible<Tensor> {
    let choices = cast(choices, Dtype::I64)?;
    let shape = [choices.shape(), &[arguments::length(classes)?]].concat();
    let mut data = vec![0; count(&shape)?];
    for (index, choice) in choices.to_vec::<i64>().into_iter().enumerate() {
        if !(0..classes).contains(&choice) {
            return Err(Error::str(format_args!(
                "{choice} is not among the {classes} classes of `one_hot`"
            )));
        }
        data[index * classes as usize + choice as usize] = 1;
    }
    build(Dtype::I8, shape, data)
}
