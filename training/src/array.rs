//! Arrays with a row for each of a batch's seats. They outgrow what a [`Tensor`] may hold.

use agon_values::{Dtype, Tensor};
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// The allocator reuses smaller blocks well enough.
const WORTH_KEEPING: usize = 128 << 10;

/// Row-major and little-endian.
pub struct Array {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub data: Vec<u8>,
    home: Weak<Spares>,
}

/// The blocks of arrays that were dropped. Fresh pages cost more than the adapters that fill them.
pub(crate) struct Spares {
    blocks: Mutex<Vec<Vec<u8>>>,
    most: usize,
}

impl Spares {
    pub fn up_to(most: usize) -> Arc<Spares> {
        Arc::new(Spares { blocks: Mutex::default(), most })
    }

    /// An array whose contents are all still to be written.
    pub fn array(self: &Arc<Self>, dtype: Dtype, shape: Vec<usize>) -> Result<Array, String> {
        let size = shape.iter().fold(dtype.size(), |size, &axis| size.saturating_mul(axis));
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = blocks
            .iter()
            .rposition(|block| (block.capacity() / 2..=block.capacity()).contains(&size));
        let mut data = fitting.map(|index| blocks.remove(index)).unwrap_or_default();
        data.try_reserve_exact(size.saturating_sub(data.len())).map_err(|_| {
            format!("there is no room for {dtype}{shape:?}; use fewer environments")
        })?;
        data.resize(size, 0);
        Ok(Array { dtype, shape, data, home: Arc::downgrade(self) })
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        if let Some(home) = self.home.upgrade().filter(|_| self.data.len() >= WORTH_KEEPING) {
            let mut blocks = home.blocks.lock().unwrap_or_else(PoisonError::into_inner);
            blocks.push(std::mem::take(&mut self.data));
            if blocks.len() > home.most {
                blocks.remove(0);
            }
        }
    }
}

impl Array {
    fn new(dtype: Dtype, shape: &[usize], data: Vec<u8>) -> Array {
        Array { dtype, shape: shape.to_vec(), data, home: Weak::new() }
    }

    pub(crate) fn ints(shape: &[usize], values: impl Iterator<Item = i64>) -> Array {
        let mut data = Vec::with_capacity(8 * shape.iter().product::<usize>());
        values.for_each(|value| data.extend_from_slice(&value.to_le_bytes()));
        Array::new(Dtype::I64, shape, data)
    }

    pub(crate) fn floats(shape: &[usize], values: impl Iterator<Item = f32>) -> Array {
        Array::new(Dtype::F32, shape, values.flat_map(f32::to_le_bytes).collect())
    }

    pub(crate) fn flags(shape: &[usize], values: impl Iterator<Item = bool>) -> Array {
        Array::new(Dtype::Bool, shape, values.map(u8::from).collect())
    }

    pub fn view(&self) -> View<'_> {
        View { dtype: self.dtype, shape: &self.shape, data: &self.data }
    }
}

impl From<&Tensor> for Array {
    fn from(tensor: &Tensor) -> Array {
        Array::new(tensor.dtype(), tensor.shape(), tensor.data().to_vec())
    }
}

/// Someone else's array. Its data fills its shape exactly.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub dtype: Dtype,
    pub shape: &'a [usize],
    pub data: &'a [u8],
}

impl<'a> View<'a> {
    pub(crate) fn row(self, index: usize) -> View<'a> {
        let width = self.data.len() / self.shape[0];
        View { shape: &self.shape[1..], data: &self.data[index * width..][..width], ..self }
    }

    /// A copy of its first corner, which is no larger along any axis.
    pub(crate) fn crop(self, shape: Vec<usize>) -> Result<Tensor, String> {
        if shape == self.shape {
            return Tensor::new(self.dtype, shape, self.data.to_vec());
        }
        let mut data = vec![0; Tensor::count(&shape)? * self.dtype.size()];
        copy_corner((self.data, self.shape), (&mut data, &shape));
        Tensor::new(self.dtype, shape, data)
    }
}

/// Copies the elements that both shapes have.
pub(crate) fn copy_corner(
    (from, from_shape): (&[u8], &[usize]),
    (to, to_shape): (&mut [u8], &[usize]),
) {
    if from.is_empty() || to.is_empty() {
    } else if from_shape.get(1..) == to_shape.get(1..) {
        let common = from.len().min(to.len());
        to[..common].copy_from_slice(&from[..common]);
    } else {
        let rows = from.chunks(from.len() / from_shape[0]);
        for (from, to) in rows.zip(to.chunks_mut(to.len() / to_shape[0])) {
            copy_corner((from, &from_shape[1..]), (to, &to_shape[1..]));
        }
    }
}
