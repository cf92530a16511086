//! Tensors as NumPy's `.npy` files, format 1.0.

use agon_runtime::{Call, Value, files};
use agon_values::Tensor;
use anyhow::Result;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

/// Writes `NAME.npy` for each tensor. A name that is taken, as by an input, gains `-out`.
pub fn write_all(call: &Call, folder: &Path) -> Result<()> {
    let mut taken = BTreeSet::new();
    for (name, value) in call.inputs.iter().chain(&call.outputs) {
        let Value::Tensor(tensor) = value else { continue };
        let mut name = crate::options::file_name(name);
        while !taken.insert(name.to_lowercase()) {
            name += "-out";
        }
        files::write(
            &folder.join(name + ".npy"),
            header(tensor).as_slice().chain(&tensor.data()[..]),
        )?;
    }
    Ok(())
}

fn header(tensor: &Tensor) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let kind = &tensor.dtype().name()[..1];
    let shape: String = tensor.shape().iter().map(|axis| format!("{axis},")).collect();
    let fields = format!(
        "{{'descr': '<{kind}{}', 'fortran_order': False, 'shape': ({shape})}}",
        tensor.dtype().size()
    );
    // The data starts at a multiple of 64 bytes, after a newline.
    let length = (MAGIC.len() + 2 + fields.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    [MAGIC, &(length as u16).to_le_bytes(), format!("{fields:0$}\n", length - 1).as_bytes()]
        .concat()
}
