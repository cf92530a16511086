//! Floats on boards, channels last, kept only for the cells that are needed.

use agon_agent::Result;
use agon_plan::LANES;
use agon_values::{Dtype, Tensor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub boards: usize,
    pub channels: usize,
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    /// Missing leading axes have length 1, as in broadcasting.
    pub fn of(shape: &[usize]) -> Result<Size> {
        let mut axes = [1; 4];
        let skipped = 4_usize
            .checked_sub(shape.len())
            .ok_or_else(|| format!("the shape {shape:?} has more than 4 axes"))?;
        axes[skipped..].copy_from_slice(shape);
        Tensor::count(&axes)?;
        let [boards, channels, rows, cols] = axes;
        Ok(Size { boards, channels, rows, cols })
    }

    pub fn shape(self) -> [usize; 4] {
        [self.boards, self.channels, self.rows, self.cols]
    }

    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    pub fn cells(self) -> usize {
        self.boards * self.area()
    }

    /// The floats that one cell takes.
    pub fn stride(self) -> usize {
        self.channels.max(1).next_multiple_of(LANES)
    }

    /// A cell's board, row and column.
    #[inline]
    pub fn split(self, cell: u32) -> [usize; 3] {
        let line = cell as usize / self.cols;
        let board = if self.boards == 1 { 0 } else { line / self.rows };
        [board, line - board * self.rows, cell as usize - line * self.cols]
    }
}

pub struct Field {
    pub size: Size,
    /// The cells that are needed, in the order of their slots, which count from 1. Of those that
    /// share a slot, only the first is listed.
    pub cells: Vec<u32>,
    /// Each cell's slot, after one entry for whatever lies outside. Slot 0 is all zeros.
    pub slots: Vec<u32>,
    /// Whether many cells share a slot, once that is settled.
    pub repeats: Option<bool>,
    /// For each row and column, the first that holds the same. Empty if that is not known.
    pub alike: [Vec<i32>; 2],
    /// A stride of floats for each slot, and a vector more for loads that run past the last.
    pub data: Vec<f32>,
}

impl Field {
    pub fn new(size: Size, dense: bool) -> Field {
        let cells = size.cells() as u32;
        let (cells, slots) = if dense {
            ((0..cells).collect(), (0..=cells).collect())
        } else {
            (Vec::new(), vec![0; size.cells() + 1])
        };
        Field { size, cells, slots, repeats: None, alike: Default::default(), data: Vec::new() }
    }

    /// `walk` names cells that are needed. A negative one lies outside.
    #[inline(never)]
    pub fn need(&mut self, walk: impl FnOnce(&mut Need)) {
        let len = self.cells.len();
        if len < self.size.cells() && self.data.is_empty() {
            let mut cells = vec![0; self.size.cells() + 1];
            cells[..len].copy_from_slice(&self.cells);
            self.slots[0] = u32::MAX;
            let mut need = Need { cells: &mut cells, slots: &mut self.slots, len };
            walk(&mut need);
            let len = need.len;
            cells.truncate(len);
            (self.cells, self.slots[0]) = (cells, 0);
        }
    }

    #[inline]
    pub fn slot(&self, cell: i32) -> usize {
        self.slots[(cell + 1).max(0) as usize] as usize
    }

    /// A cell's channels, with their padding.
    #[inline]
    pub fn at(&self, cell: i32) -> &[f32] {
        &self.data[self.slot(cell) * self.size.stride()..][..self.size.stride()]
    }

    /// Makes room for the cells that are needed, and gives each with its floats.
    pub fn open(&mut self) -> impl Iterator<Item = (u32, &mut [f32])> {
        self.data = vec![0.0; (self.cells.len() + 1) * self.size.stride() + LANES];
        self.cells.iter().copied().zip(self.data.chunks_exact_mut(self.size.stride()).skip(1))
    }

    pub fn spread(&mut self, tensor: &Tensor) -> Result<()> {
        #[inline(never)]
        fn fill<T: Copy>(field: &mut Field, elements: &[T], float: impl Fn(T) -> f32) {
            let (Size { channels, .. }, area) = (field.size, field.size.area());
            for (cell, floats) in field.open() {
                let first = cell as usize + cell as usize / area * area * (channels - 1);
                (0..channels)
                    .for_each(|channel| floats[channel] = float(elements[first + channel * area]));
            }
        }
        match tensor.dtype() {
            Dtype::I8 => fill(self, tensor.data(), |byte| f32::from(byte as i8)),
            _ => fill(self, tensor.cast(Dtype::F32)?.data().as_chunks().0, f32::from_le_bytes),
        }
        Ok(())
    }

    /// All of a dense field, channels first.
    pub fn gather(&self) -> Result<Tensor> {
        let (Size { channels, .. }, area) = (self.size, self.size.area());
        let mut elements = vec![[0; 4]; self.size.cells() * channels];
        for cell in 0..self.size.cells() {
            let (first, floats) =
                (cell + cell / area * area * (channels - 1), self.at(cell as i32));
            (0..channels).for_each(|channel| {
                elements[first + channel * area] = floats[channel].to_le_bytes()
            });
        }
        Tensor::new(Dtype::F32, self.size.shape().into(), elements.into_flattened())
    }
}

pub struct Need<'a> {
    cells: &'a mut [u32],
    slots: &'a mut [u32],
    len: usize,
}

impl Need<'_> {
    /// Without a branch, since whether a cell is new cannot be predicted.
    #[inline(always)]
    pub fn add(&mut self, cell: i32) {
        let slot = &mut self.slots[(cell + 1).max(0) as usize];
        let is_new = *slot == 0;
        self.cells[self.len] = cell as u32;
        self.len += usize::from(is_new);
        *slot |= self.len as u32 & u32::from(is_new).wrapping_neg();
    }
}
