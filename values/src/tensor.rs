//! A typed block of numbers.

use crate::{Dtype, Number, Result, Wide};
use bytes::Bytes;
use std::fmt;

pub const MAX_RANK: usize = 8;
/// How many elements are widened at a time: few enough to stay in the nearest cache.
pub const BLOCK: usize = 256;
/// The most elements, and the longest axis. Below this no index overflows in 32-bit wasm.
const MAX_ELEMENTS: usize = 1 << 27;

/// Row-major and little-endian. The data always matches the shape, and clones share it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tensor {
    dtype: Dtype,
    shape: Vec<usize>,
    data: Bytes,
}

impl Tensor {
    pub fn new(dtype: Dtype, shape: Vec<usize>, data: impl Into<Bytes>) -> Result<Tensor> {
        let (data, size) = (data.into(), Tensor::count(&shape)? * dtype.size());
        if data.len() != size {
            return Err(format!(
                "{dtype}{shape:?} takes {size} bytes, but its data has {}",
                data.len()
            ));
        }
        Ok(Tensor { dtype, shape, data })
    }

    /// The number of elements in a shape, if a tensor may have it.
    pub fn count(shape: &[usize]) -> Result<usize> {
        if shape.len() > MAX_RANK {
            return Err(format!("a tensor has at most {MAX_RANK} axes, not {}", shape.len()));
        }
        // An empty axis counts as 1, or [2^27, 2^27, 0] could be spelt out as nested arrays for ever.
        let span = shape.iter().try_fold(1_usize, |span, &axis| span.checked_mul(axis.max(1)));
        match span {
            Some(..=MAX_ELEMENTS) => Ok(shape.iter().product()),
            _ => Err(format!(
                "the shape {shape:?} is too large; a tensor has at most {MAX_ELEMENTS} elements"
            )),
        }
    }

    pub fn full(dtype: Dtype, shape: Vec<usize>, value: Number) -> Result<Tensor> {
        let (count, mut element) = (Tensor::count(&shape)?, Vec::new());
        value.write(dtype, &mut element)?;
        let is_zero = element.iter().all(|&byte| byte == 0);
        let data = if is_zero { vec![0; count * dtype.size()] } else { element.repeat(count) };
        Tensor::new(dtype, shape, data)
    }

    /// Builds a tensor a block at a time. `fill` is given the index of each block's first element.
    pub fn generate<W: Wide>(
        dtype: Dtype,
        shape: Vec<usize>,
        mut fill: impl FnMut(usize, &mut [W]) -> Result<()>,
    ) -> Result<Tensor> {
        let count = Tensor::count(&shape)?;
        let mut data = Vec::with_capacity(count * dtype.size());
        let mut block = [W::default(); BLOCK];
        for start in (0..count).step_by(BLOCK) {
            let block = &mut block[..BLOCK.min(count - start)];
            fill(start, block)?;
            W::write(block, dtype, &mut data)?;
        }
        Tensor::new(dtype, shape, data)
    }

    pub fn dtype(&self) -> Dtype {
        self.dtype
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn data(&self) -> &Bytes {
        &self.data
    }

    pub fn elements(&self) -> usize {
        self.data.len() / self.dtype.size()
    }

    /// Fills `values` with the elements from `start` on.
    pub fn read<W: Wide>(&self, start: usize, values: &mut [W]) {
        W::read(self.dtype, &self.data[start * self.dtype.size()..], values);
    }

    pub fn to_vec<W: Wide>(&self) -> Vec<W> {
        let mut values = vec![W::default(); self.elements()];
        self.read(0, &mut values);
        values
    }

    pub fn get(&self, index: usize) -> Number {
        let (mut int, mut float) = ([0], [0.0]);
        if self.dtype.is_float() {
            self.read(index, &mut float);
            Number::Float(float[0])
        } else {
            self.read(index, &mut int);
            Number::Int(int[0])
        }
    }

    /// The same values as another type. Only floats round, and only to other floats.
    pub fn cast(&self, dtype: Dtype) -> Result<Tensor> {
        fn convert<W: Wide>(from: &Tensor, dtype: Dtype) -> Result<Tensor> {
            Tensor::generate(dtype, from.shape.clone(), |start, block: &mut [W]| {
                from.read(start, block);
                Ok(())
            })
        }
        match self.dtype {
            same if same == dtype => Ok(self.clone()),
            float if float.is_float() => convert::<f64>(self, dtype),
            _ => convert::<i64>(self, dtype),
        }
    }

    pub fn reshape(&self, shape: Vec<usize>) -> Result<Tensor> {
        if Tensor::count(&shape)? != self.elements() {
            return Err(format!(
                "{self} has {} elements, which do not fill the shape {shape:?}",
                self.elements()
            ));
        }
        Tensor::new(self.dtype, shape, self.data.clone())
    }
}

/// The type and shape, as a manifest writes them.
impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{:?}", self.dtype, self.shape)
    }
}
