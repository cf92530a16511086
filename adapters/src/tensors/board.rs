//! Between lists of cells and planes.

use super::arguments::{self, last_axes, places, scalar};
use super::layout::pick;
use super::{build, count, tensor};
use crate::val::{Error, Fallible, Val};
use agon_values::{Dtype, Node, Number, Tensor};

/// 1 at each point.
pub fn mark(points: &Val, shape: Vec<usize>) -> Fallible<Tensor> {
    let mut data = vec![0; count(&shape)?];
    places(points, &shape)?.into_iter().for_each(|place| data[place] = 1);
    build(Dtype::I8, shape, data)
}

/// Each point's value: a number, or its own entry of a list with one for every point.
pub fn scatter(points: &Val, shape: Vec<usize>, values: Vec<Val>) -> Fallible<Tensor> {
    let total = values.len();
    let own = |(index, value): (usize, Val)| match &value {
        Val::List(list) if list.get().len() == total => scalar(&list.get()[index]),
        Val::Tensor(tensor) if tensor.shape() == [total] => Ok(tensor.get(index)),
        _ => {
            scalar(&value).map_err(|_| value.is_not("a number, or a list with one for each point"))
        }
    };
    let values: Vec<Number> = values.into_iter().enumerate().map(own).collect::<Fallible<_>>()?;
    let dtype = values.iter().fold(Dtype::I8, |dtype, value| dtype.join(value.dtype()));
    let (mut data, mut element) = (vec![0; count(&shape)? * dtype.size()], Vec::new());
    for (place, value) in places(points, &shape)?.into_iter().zip(values) {
        element.clear();
        value.write(dtype, &mut element).map_err(Error::str)?;
        data[place * dtype.size()..][..dtype.size()].copy_from_slice(&element);
    }
    build(dtype, shape, data)
}

pub fn rle_expand(runs: &Val, shape: Vec<usize>) -> Fallible<Tensor> {
    let cells = count(&shape)?;
    if let Val::List(list) = runs
        && let Some(Node::Ints(ints)) = list.node()
        && let Some(data) = expand_bytes(ints, cells)
    {
        return build(Dtype::I8, shape, data);
    }
    let (pairs, []) =
        runs.items().map_err(|_| runs.is_not("run lengths, such as `.water.rle`"))?.as_chunks()
    else {
        return Err(Error::str(
            "run lengths are pairs of a value and a count, but one number is left over",
        ));
    };
    let counts: Vec<_> =
        pairs.iter().map(|[_, count]| arguments::length(count.int()?)).collect::<Fallible<_>>()?;
    let total: u64 = counts.iter().map(|&count| count as u64).sum();
    if total != cells as u64 {
        return Err(Error::str(format_args!(
            "the runs cover {total} cells, but the shape {shape:?} has {cells}"
        )));
    }
    let values = tensor(
        &pairs.iter().map(|[value, _]| scalar(value).map(Val::from)).collect::<Fallible>()?,
    )?;
    pick(
        &values,
        shape,
        counts.into_iter().enumerate().flat_map(|(run, count)| std::iter::repeat_n(run, count)),
    )
}

/// The usual case: packed, well-formed runs of `i8` values.
fn expand_bytes(ints: &[[u8; 4]], cells: usize) -> Option<Vec<u8>> {
    // Runs are short, so whole chunks are stored, and the next run overwrites the excess.
    const CHUNK: usize = 32;
    let (pairs, []) = ints.as_chunks() else { return None };
    let (mut data, mut start) = (vec![0; cells + CHUNK], 0_usize);
    for &[value, count] in pairs {
        let chunk = [i8::try_from(i32::from_le_bytes(value)).ok()? as u8; CHUNK];
        let end =
            start.checked_add(u32::from_le_bytes(count) as usize).filter(|&end| end <= cells)?;
        while start < end {
            *data[start..].first_chunk_mut()? = chunk;
            start += CHUNK;
        }
        start = end;
    }
    data.truncate(cells);
    (start == cells).then_some(data)
}

/// The union of wrapped discs around points.
pub fn disc(points: &Val, shape: Vec<usize>, radius2: f64) -> Fallible<Tensor> {
    let &[rows, cols] = &shape[..] else {
        return Err(Error::str(format_args!("`disc` needs a shape [rows, cols], not {shape:?}")));
    };
    if radius2.is_nan() || radius2 < 0.0 {
        return Err(Val::from(radius2).is_not("a squared radius"));
    }
    let mut data = vec![0; count(&shape)?];
    let reach = |gap: usize| (radius2 - gap as f64 * gap as f64).sqrt().min(cols as f64) as usize;
    let radius = (radius2.sqrt() as usize).min(rows / 2);
    let spans: Vec<_> = (0..=2 * radius).map(|row| reach(row.abs_diff(radius))).collect();
    for place in places(points, &shape)? {
        for (step, &reach) in spans.iter().enumerate() {
            let row = &mut data[(place / cols + rows + step - radius) % rows * cols..][..cols];
            let (start, width) = ((place % cols + cols - reach) % cols, cols.min(2 * reach + 1));
            row[start..cols.min(start + width)].fill(1);
            if start + width > cols {
                row[..start + width - cols].fill(1);
            }
        }
    }
    build(Dtype::I8, shape, data)
}

/// A stack of planes, as `[H, W]`, `[C, H, W]` or `[1, C, H, W]`.
struct Planes<'a> {
    /// `[C]`, or nothing for a lone plane.
    channels: &'a [usize],
    rows: usize,
    cols: usize,
}

impl<'a> Planes<'a> {
    fn of(tensor: &'a Tensor) -> Fallible<Self> {
        let (outer, board) = tensor.shape().split_at(last_axes(tensor, 2)?);
        let (batch, channels) = outer.split_at(outer.len().saturating_sub(1));
        if batch.iter().any(|&axis| axis != 1) {
            return Err(Error::str(format_args!(
                "{tensor} is not shaped [H, W], [C, H, W] or [1, C, H, W]"
            )));
        }
        Ok(Planes { channels, rows: board[0], cols: board[1] })
    }

    /// The index of each plane's first element.
    fn starts(&self) -> impl Iterator<Item = usize> + use<> {
        let area = self.rows * self.cols;
        (0..self.channels.iter().product()).map(move |channel: usize| channel * area)
    }
}

pub fn at(tensor: &Tensor, cells: &Val) -> Fallible<Tensor> {
    let planes = Planes::of(tensor)?;
    let places = places(cells, &[planes.rows, planes.cols])?;
    let shape = [&[places.len()], planes.channels].concat();
    pick(
        tensor,
        shape,
        places.iter().flat_map(|place| planes.starts().map(move |start| start + place)),
    )
}

pub fn patches(tensor: &Tensor, cells: &Val, radius: i64) -> Fallible<Tensor> {
    let planes @ Planes { rows, cols, .. } = Planes::of(tensor)?;
    let places = places(cells, &[rows, cols])?;
    let radius = arguments::length(radius)?;
    let shape = [&[places.len()], planes.channels, &[2 * radius + 1; 2]].concat();
    count(&shape)?;
    let around = |centre: usize, side: usize| {
        (0..=2 * radius).map(move |step| (centre + step + side - radius % side) % side)
    };
    let windows = places.iter().flat_map(|place| {
        let window: Vec<_> = around(place / cols, rows)
            .flat_map(|row| around(place % cols, cols).map(move |col| row * cols + col))
            .collect();
        planes
            .starts()
            .flat_map(move |start| window.clone().into_iter().map(move |place| start + place))
    });
    pick(tensor, shape, windows)
}
