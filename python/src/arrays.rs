//! NumPy arrays in both directions, through the buffer protocol and without a copy.

#![expect(unsafe_code, reason = "the buffer protocol passes raw pointers")]

use agon_training::{Array, View};
use agon_values::Dtype;
use pyo3::buffer::PyUntypedBuffer;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::{ffi, intern};
use std::ffi::c_int;

/// In the order of [`Dtype::ALL`].
const TYPE_STRINGS: [&str; 10] =
    ["|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<f4", "<f8"];

/// The memory under a NumPy array. Rust does not touch it again until it is dropped.
#[pyclass(module = "agon._native")]
struct Block(Array);

#[pymethods]
impl Block {
    unsafe fn __getbuffer__(
        slf: Bound<Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        let data = &mut slf.try_borrow_mut()?.0.data;
        let (start, size) = (data.as_mut_ptr().cast(), data.len() as isize);
        // SAFETY: Python gives a view to fill. That holds `slf`, whose data never moves.
        match unsafe { ffi::PyBuffer_FillInfo(view, slf.as_ptr(), start, size, 0, flags) } {
            0 => Ok(()),
            _ => Err(PyErr::fetch(slf.py())),
        }
    }
}

pub fn to_numpy(py: Python, mut array: Array) -> PyResult<Bound<PyAny>> {
    static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    static DTYPES: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
    let dtypes = DTYPES.get_or_try_init(py, || {
        let dtype = py.import("numpy")?.getattr("dtype")?;
        TYPE_STRINGS.iter().map(|name| Ok(dtype.call1((name,))?.unbind())).collect::<PyResult<_>>()
    })?;
    let (shape, dtype) = (std::mem::take(&mut array.shape), &dtypes[array.dtype as usize]);
    NDARRAY.import(py, "numpy", "ndarray")?.call1((shape, dtype, Block(array)))
}

/// A NumPy array, which cannot be freed or resized meanwhile.
pub struct Lent {
    dtype: Dtype,
    buffer: PyUntypedBuffer,
}

impl Lent {
    /// The inner error says why its values can be no tensor.
    pub fn of(array: &Bound<PyAny>) -> PyResult<Result<Lent, String>> {
        let dtype = array.getattr(intern!(array.py(), "dtype"))?;
        let name = dtype.getattr(intern!(array.py(), "str"))?;
        let name = name.extract::<&str>()?;
        let Some(index) = TYPE_STRINGS.iter().position(|&known| known == name) else {
            return Ok(Err(format!("it is {dtype}, which no tensor is; convert it with `astype`")));
        };
        let lent = Lent { dtype: Dtype::ALL[index], buffer: PyUntypedBuffer::get(array)? };
        let is_plain =
            lent.buffer.is_c_contiguous() && lent.buffer.item_size() == lent.dtype.size();
        Ok(if is_plain { Ok(lent) } else { Err("it is not contiguous; copy it".to_owned()) })
    }

    pub fn view(&self) -> View<'_> {
        let data = match self.buffer.len_bytes() {
            0 => &[],
            // SAFETY: the buffer is contiguous and held. As in NumPy's own functions that release
            // the GIL, the caller must not write to it from another thread.
            size => unsafe { std::slice::from_raw_parts(self.buffer.buf_ptr().cast(), size) },
        };
        View { dtype: self.dtype, shape: self.buffer.shape(), data }
    }
}
