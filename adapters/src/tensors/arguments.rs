//! Shapes, axes and points, checked.

use super::cast;
use crate::val::{Error, Fallible, Val};
use agon_values::{Dtype, Node, Number, Tensor};

pub fn scalar(value: &Val) -> Fallible<Number> {
    match value {
        Val::Bool(value) => Ok(Number::Int(i64::from(*value))),
        _ => value.number().ok_or_else(|| value.is_not("a number")),
    }
}

pub fn ints(list: &Val) -> Fallible<Vec<i64>> {
    match list {
        Val::Tensor(tensor) if tensor.shape().len() == 1 => Ok(cast(list, Dtype::I64)?.to_vec()),
        _ => list.items()?.iter().map(Val::int).collect(),
    }
}

pub fn length(int: i64) -> Fallible<usize> {
    // The same bound natively and in 32-bit wasm.
    u32::try_from(int)
        .ok()
        .filter(|&length| length < 1 << 30)
        .map(|length| length as usize)
        .ok_or_else(|| Val::Int(int).is_not("a length"))
}

pub fn lengths(list: &Val) -> Fallible<Vec<usize>> {
    ints(list)?.into_iter().map(length).collect()
}

/// One of `rank` axes. Negative ones count from the last.
pub fn axis(index: i64, rank: usize) -> Fallible<usize> {
    let found = usize::try_from(if index < 0 { index + rank as i64 } else { index }).ok();
    found
        .filter(|&axis| axis < rank)
        .ok_or_else(|| Error::str(format_args!("there is no axis {index} among {rank}")))
}

/// The first of a tensor's last `count` axes.
pub fn last_axes(tensor: &Tensor, count: usize) -> Fallible<usize> {
    tensor
        .shape()
        .len()
        .checked_sub(count)
        .ok_or_else(|| Error::str(format_args!("{tensor} has fewer than {count} axes")))
}

/// Each point's row-major place in `shape`. Further elements of a point are ignored.
pub fn places(points: &Val, shape: &[usize]) -> Fallible<Vec<usize>> {
    fn place(mut point: impl Iterator<Item = i64>, shape: &[usize]) -> Option<usize> {
        shape.iter().try_fold(0, |place, &side| {
            let coordinate =
                usize::try_from(point.next()?).ok().filter(|&coordinate| coordinate < side)?;
            Some(place * side + coordinate)
        })
    }
    if let Val::List(list) = points
        && let Some(Node::Rows(rows)) = list.node()
    {
        let packed = |point: &[[u8; 4]]| {
            place(point.iter().map(|&int| i32::from_le_bytes(int).into()), shape)
        };
        if let Some(places) = rows.ints.chunks(rows.width).map(packed).collect() {
            return Ok(places);
        }
    }
    if !matches!(points, Val::List(_) | Val::Tensor(_)) {
        return Err(points.is_not("an array of points"));
    }
    let checked = |point: Fallible| {
        let point = point?;
        let coordinates =
            jaq_core::ValT::values(point.clone()).map_while(|int| int.ok()?.int().ok());
        place(coordinates, shape).ok_or_else(|| {
            Error::str(format_args!("{point} is not a point on a board of shape {shape:?}"))
        })
    };
    jaq_core::ValT::values(points.clone()).map(checked).collect()
}
