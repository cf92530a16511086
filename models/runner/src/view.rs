//! Which cells of its input each cell of a view or a convolution reads.

use crate::field::{Field, Size};
use agon_agent::Result;
use agon_plan::{Axis, Id, Padding};

/// So far below zero that adding a board and the other axis leaves it there.
const OUTSIDE: i32 = i32::MIN / 4;
const LONGEST: usize = 1 << 20;

pub struct Taps {
    /// Of the output, but for its channels.
    pub size: Size,
    kernel: [usize; 2],
    input_area: usize,
    /// For each output row and each tap, the first cell of the input's row; and likewise its column.
    rows: Vec<i32>,
    cols: Vec<i32>,
}

/// Python's slicing.
pub fn clamp(start: i64, end: i64, len: usize) -> std::ops::Range<usize> {
    let [start, end] = [start, end].map(|index| {
        (if index < 0 { index + len as i64 } else { index }).clamp(0, len as i64) as usize
    });
    start..end.max(start)
}

/// Each entry's index in the source, or `OUTSIDE`.
fn trace(axis: &Axis, len: usize, bound: &dyn Fn(Id, usize) -> Result<i64>) -> Result<Vec<i32>> {
    Ok(match axis {
        Axis::Whole => (0..len as i32).collect(),
        Axis::Slice { of, start, end, entry } => {
            let whole = trace(of, len, bound)?;
            whole[clamp(bound(*start, *entry)?, bound(*end, *entry)?, whole.len())].to_vec()
        }
        Axis::Concat(parts) => {
            parts.iter().map(|part| trace(part, len, bound)).collect::<Result<Vec<_>>>()?.concat()
        }
        Axis::Pad { of, before, after, mode } => {
            let whole = trace(of, len, bound)?;
            let side = whole.len() as i64;
            let source = |index: i64| match mode {
                Padding::Zero => index,
                Padding::Wrap => index.rem_euclid(side.max(1)),
                Padding::Edge => index.min(side - 1).max(0),
                Padding::Reflect => {
                    side - 1 - (side - 1 - index.rem_euclid((2 * side - 2).max(1))).abs()
                }
            };
            let entry = |index| {
                usize::try_from(source(index)).ok().and_then(|index| whole.get(index).copied())
            };
            (-before..side + after)
                .take(LONGEST)
                .map(|index| entry(index).unwrap_or(OUTSIDE))
                .collect()
        }
    })
}

impl Taps {
    pub fn new(
        field: &Field,
        view: &[Axis; 2],
        [kernel, strides, dilations]: [[usize; 2]; 3],
        bound: &dyn Fn(Id, usize) -> Result<i64>,
    ) -> Result<Taps> {
        let input = field.size;
        let table = |axis: usize, len: usize, scale: usize| {
            let (source, reach) =
                (trace(&view[axis], len, bound)?, (kernel[axis] - 1) * dilations[axis]);
            let first_alike =
                |index: i32| field.alike[axis].get(index as usize).copied().unwrap_or(index);
            let starts = (0..source.len().saturating_sub(reach)).step_by(strides[axis]);
            let taps = starts
                .flat_map(|start| source[start..=start + reach].iter().step_by(dilations[axis]));
            Result::Ok(Vec::from_iter(
                taps.map(
                    |&index| if index < 0 { OUTSIDE } else { first_alike(index) * scale as i32 },
                ),
            ))
        };
        let (rows, cols) = (table(0, input.rows, input.cols)?, table(1, input.cols, 1)?);
        let size = Size::of(&[
            input.boards,
            input.channels,
            rows.len() / kernel[0],
            cols.len() / kernel[1],
        ])?;
        Ok(Taps { size, kernel, input_area: input.area(), rows, cols })
    }

    /// For each output row and column, the first that reads the same cells. Where a board was wrapped
    /// once for a whole stack, that spares each layer from computing its margins again.
    pub fn alike(&self) -> [Vec<i32>; 2] {
        [(&self.rows, self.kernel[0]), (&self.cols, self.kernel[1])].map(|(table, taps)| {
            let mut first = std::collections::BTreeMap::new();
            (0..)
                .zip(table.chunks_exact(taps))
                .map(|(index, reads)| *first.entry(reads).or_insert(index))
                .collect()
        })
    }

    /// The input cells that an output cell reads, in the order of the taps. A negative one lies outside.
    #[inline(always)]
    pub fn each(&self, cell: u32, mut read: impl FnMut(i32)) {
        let ([board, row, col], [height, width]) = (self.size.split(cell), self.kernel);
        let (rows, cols) =
            (&self.rows[row * height..][..height], &self.cols[col * width..][..width]);
        let start = (board * self.input_area) as i32;
        // Each loop has a fuel check, so the usual kernel goes without.
        if let (&[top, middle, bottom], &[left, centre, right]) = (rows, cols) {
            macro_rules! each {
                ($($row:ident)*) => {$(
                    read(start + $row + left);
                    read(start + $row + centre);
                    read(start + $row + right);
                )*};
            }
            each!(top middle bottom);
        } else {
            for row in rows {
                for col in cols {
                    read(start + row + col);
                }
            }
        }
    }
}
