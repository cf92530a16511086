//! Builtins that move elements without looking at them.

use super::arguments::{self, axis, last_axes, lengths, scalar};
use super::{build, cast, count, tensor};
use crate::val::{Error, Fallible, Val};
use agon_values::{Dtype, Number, Tensor};

/// A tensor of `shape`, made of the elements at these row-major indices.
pub fn pick(
    from: &Tensor,
    shape: Vec<usize>,
    indices: impl Iterator<Item = usize>,
) -> Fallible<Tensor> {
    fn copy<const N: usize>(
        from: &[u8],
        total: usize,
        indices: impl Iterator<Item = usize>,
    ) -> Vec<u8> {
        let (from, mut picked) = (from.as_chunks::<N>().0, Vec::with_capacity(total));
        indices.for_each(|index| picked.push(from[index]));
        picked.into_flattened()
    }
    let total = count(&shape)?;
    let data = match from.dtype().size() {
        1 => copy::<1>(from.data(), total, indices),
        2 => copy::<2>(from.data(), total, indices),
        4 => copy::<4>(from.data(), total, indices),
        _ => copy::<8>(from.data(), total, indices),
    };
    build(from.dtype(), shape, data)
}

/// A tensor of `shape`, in which a step along each axis is that many elements of `from`.
pub fn strided(from: &Tensor, shape: Vec<usize>, strides: &[usize]) -> Fallible<Tensor> {
    let Some((&length, outer)) = shape.split_last().filter(|_| !shape.contains(&0)) else {
        return from
            .reshape(shape.clone())
            .or_else(|_| Tensor::full(from.dtype(), shape, Number::Int(0)))
            .map_err(Error::str);
    };
    count(&shape)?;
    let along = |length: usize, stride: usize| {
        move |start: usize| (0..length).map(move |step| start + step * stride)
    };
    let starts = outer.iter().zip(strides).fold(vec![0], |starts, (&length, &stride)| {
        starts.into_iter().flat_map(along(length, stride)).collect()
    });
    let indices = starts.into_iter().flat_map(along(length, strides[outer.len()]));
    pick(from, shape, indices)
}

/// How many elements one step along each axis passes.
pub fn strides(shape: &[usize]) -> Vec<usize> {
    (1..=shape.len()).map(|next| shape[next..].iter().product()).collect()
}

/// Rebuilds one axis from `length` of its entries. Neighbouring ones are copied together.
fn select(
    from: &Tensor,
    axis: usize,
    length: usize,
    entry: impl Fn(usize) -> usize,
) -> Fallible<Tensor> {
    let mut shape = from.shape().to_vec();
    let old_length = std::mem::replace(&mut shape[axis], length);
    let mut data = Vec::with_capacity(count(&shape)? * from.dtype().size());
    let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
    for entry in (0..length).map(entry) {
        match runs.last_mut() {
            Some(run) if run.end == entry => run.end += 1,
            _ => runs.push(entry..entry + 1),
        }
    }
    let size = count(&shape[axis + 1..])? * from.dtype().size();
    for block in from.data().chunks((old_length * size).max(1)) {
        runs.iter()
            .for_each(|run| data.extend_from_slice(&block[run.start * size..run.end * size]));
    }
    build(from.dtype(), shape, data)
}

fn join(parts: &[Tensor], along: i64) -> Fallible<Tensor> {
    let first = parts.first().ok_or_else(|| Error::str("there are no tensors to join"))?;
    let axis = axis(along, first.shape().len())?;
    let (outer, inner) = (&first.shape()[..axis], &first.shape()[axis + 1..]);
    let fits = |part: &Tensor| {
        part.shape().len() == first.shape().len()
            && part.shape().starts_with(outer)
            && part.shape().ends_with(inner)
    };
    if let Some(odd) = parts.iter().find(|part| !fits(part)) {
        return Err(Error::str(format_args!(
            "{first} and {odd} cannot be joined along axis {along}"
        )));
    }
    let dtype = parts.iter().fold(first.dtype(), |dtype, part| dtype.join(part.dtype()));
    let length =
        parts.iter().fold(0_usize, |length, part| length.saturating_add(part.shape()[axis]));
    let shape = [outer, &[length], inner].concat();
    let mut data = Vec::with_capacity(count(&shape)? * dtype.size());
    let parts: Vec<_> =
        parts.iter().map(|part| part.cast(dtype)).collect::<Result<_, _>>().map_err(Error::str)?;
    let blocks = count(outer)?;
    for block in 0..blocks {
        for part in &parts {
            let size = part.data().len() / blocks;
            data.extend_from_slice(&part.data()[block * size..][..size]);
        }
    }
    build(dtype, shape, data)
}

fn tensors(list: &Val) -> Fallible<Vec<Tensor>> {
    list.items().map_err(|_| list.is_not("an array of tensors"))?.iter().map(tensor).collect()
}

pub fn concat(parts: &Val, along: i64) -> Fallible<Tensor> {
    join(&tensors(parts)?, along)
}

pub fn stack(parts: &Val, along: i64) -> Fallible<Tensor> {
    let parts = tensors(parts)?;
    let widened = |part: &Tensor| {
        if part.shape() != parts[0].shape() {
            return Err(Error::str(format_args!(
                "`stack` needs equal shapes, but there are {} and {part}",
                parts[0]
            )));
        }
        let mut shape = part.shape().to_vec();
        shape.insert(axis(along, shape.len() + 1)?, 1);
        part.reshape(shape).map_err(Error::str)
    };
    join(&parts.iter().map(widened).collect::<Fallible<Vec<_>>>()?, along)
}

pub fn unstack(whole: &Tensor, along: i64) -> Fallible {
    let axis = axis(along, whole.shape().len())?;
    let mut shape = whole.shape().to_vec();
    let part = |shape: &[usize], index| {
        select(whole, axis, 1, |_| index)?
            .reshape(shape.to_vec())
            .map(Val::from)
            .map_err(Error::str)
    };
    (0..shape.remove(axis)).map(|index| part(&shape, index)).collect()
}

/// One length may be -1, for whatever is left.
pub fn reshape(tensor: &Tensor, wanted: &[i64]) -> Fallible<Tensor> {
    let open = wanted.iter().position(|&length| length == -1);
    let known =
        |(axis, &length)| if Some(axis) == open { Ok(1) } else { arguments::length(length) };
    let mut shape: Vec<_> = wanted.iter().enumerate().map(known).collect::<Fallible<_>>()?;
    if let Some(open) = open {
        shape[open] = tensor.elements() / count(&shape)?.max(1);
    }
    tensor.reshape(shape).map_err(Error::str)
}

pub fn permute(tensor: &Tensor, order: &[i64]) -> Fallible<Tensor> {
    let rank = tensor.shape().len();
    let axes: Vec<_> = order.iter().map(|&index| axis(index, rank)).collect::<Fallible<_>>()?;
    if axes.len() != rank || (0..rank).any(|axis| !axes.contains(&axis)) {
        return Err(Error::str(format_args!("{order:?} does not name each axis of {tensor} once")));
    }
    let old = strides(tensor.shape());
    let (shape, strides): (Vec<_>, Vec<_>) =
        axes.iter().map(|&axis| (tensor.shape()[axis], old[axis])).unzip();
    strided(tensor, shape, &strides)
}

#[derive(Clone, Copy)]
pub enum Padding {
    Value(Number),
    Wrap,
}

impl Padding {
    pub fn of(fill: &Val) -> Fallible<Padding> {
        match fill {
            Val::Text(text) if **text == "wrap" => Ok(Padding::Wrap),
            _ => scalar(fill).map(Padding::Value).map_err(|_| fill.is_not("a number or \"wrap\"")),
        }
    }
}

/// Applies `change` to each of a tensor's last axes, with that axis's two arguments.
fn on_last_axes<A: Copy>(
    tensor: Tensor,
    first: &[A],
    second: &[A],
    change: impl Fn(&Tensor, usize, A, A) -> Fallible<Tensor>,
) -> Fallible<Tensor> {
    if first.len() != second.len() {
        return Err(Error::str(format_args!(
            "one argument covers {} axes and the other {}",
            first.len(),
            second.len()
        )));
    }
    let mut axes = (last_axes(&tensor, first.len())?..).zip(first.iter().zip(second));
    axes.try_fold(tensor, |tensor, (axis, (&first, &second))| change(&tensor, axis, first, second))
}

/// `length` entries of an axis, from `start` on and round again.
fn wrapped(tensor: &Tensor, axis: usize, start: i64, length: usize) -> Fallible<Tensor> {
    match tensor.shape()[axis] {
        0 if length > 0 => Err(Error::str(format_args!("{tensor} has nothing to wrap around"))),
        side => {
            let start = start.rem_euclid(side.max(1) as i64) as usize;
            select(tensor, axis, length, |step| (start + step) % side)
        }
    }
}

pub fn pad(tensor: Tensor, before: &Val, after: &Val, padding: Padding) -> Fallible<Tensor> {
    on_last_axes(tensor, &lengths(before)?, &lengths(after)?, |tensor, axis, before, after| {
        match padding {
            Padding::Wrap => {
                wrapped(tensor, axis, -(before as i64), before + tensor.shape()[axis] + after)
            }
            Padding::Value(value) => {
                let margin = |length| {
                    let mut shape = tensor.shape().to_vec();
                    shape[axis] = length;
                    let own_type = Tensor::full(tensor.dtype(), shape.clone(), value);
                    own_type
                        .or_else(|_| Tensor::full(value.dtype(), shape, value))
                        .map_err(Error::str)
                };
                join(&[margin(before)?, tensor.clone(), margin(after)?], axis as i64)
            }
        }
    })
}

pub fn crop(tensor: Tensor, start: &[usize], shape: &[usize]) -> Fallible<Tensor> {
    on_last_axes(tensor, start, shape, |tensor, axis, start, length| {
        if start + length > tensor.shape()[axis] {
            return Err(Error::str(format_args!(
                "{length} entries from {start} run past the end of axis {axis} of {tensor}"
            )));
        }
        select(tensor, axis, length, |step| start + step)
    })
}

pub fn roll(tensor: Tensor, shifts: &[i64]) -> Fallible<Tensor> {
    on_last_axes(tensor, shifts, shifts, |tensor, axis, shift, _| {
        wrapped(tensor, axis, shift.saturating_neg(), tensor.shape()[axis])
    })
}

/// The axis is replaced by the shape of `indices`.
pub fn gather(from: &Tensor, indices: &Val, along: i64) -> Fallible<Tensor> {
    let axis = axis(along, from.shape().len())?;
    let (indices, length) = (cast(indices, Dtype::I64)?, from.shape()[axis]);
    let entries: Vec<i64> = indices.to_vec();
    if let Some(outside) = entries.iter().find(|entry| !(0..length as i64).contains(entry)) {
        return Err(Error::str(format_args!(
            "the index {outside} is outside axis {axis} of {from}"
        )));
    }
    let shape = [&from.shape()[..axis], indices.shape(), &from.shape()[axis + 1..]].concat();
    select(from, axis, entries.len(), |step| entries[step] as usize)?
        .reshape(shape)
        .map_err(Error::str)
}
