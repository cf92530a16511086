//! Putting a network into a copy of the runner, with no compiler.

use wasm_encoder::{
    ConstExpr, DataCountSection, DataSection, Encode, MemorySection, MemoryType, RawSection,
    Section,
};
use wasmparser::{BinaryReader, Result};

/// An empty custom section, which ends a packed network.
pub const MARK: &[u8] = b"\x00\x0d\x0cagon-network";
const PREAMBLE: usize = 8;
const PAGE: u64 = 1 << 16;
/// Section ids: a component's core module, and within that its memory, data and count of data.
const MODULE: u8 = 1;
const MEMORY: u8 = 5;
const DATA: u8 = 11;
const DATA_COUNT: u8 = 12;

/// The runner, with its memory extended to hold `blob` and `plan` as it expects them.
pub fn link(runner: &[u8], plan: &[u8], blob: &[u8]) -> Vec<u8> {
    let lengths = [plan.len() as u32, blob.len() as u32, 0, 0].map(u32::to_le_bytes);
    let mut payload = Some([lengths.as_flattened(), blob, plan].concat());
    // The first module is the runner's own code.
    let linked = edit(runner, |id, body, out| match payload.take_if(|_| id == MODULE) {
        Some(payload) => extend(body, payload).map(|module| append(id, &module, out)),
        None => {
            append(id, body, out);
            Ok(())
        }
    });
    [&linked.expect("the pinned runner is well formed"), MARK].concat()
}

fn extend(module: &[u8], payload: Vec<u8>) -> Result<Vec<u8>> {
    let mut address = 0;
    edit(module, |id, body, out| {
        let mut reader = BinaryReader::new(body, 0);
        match id {
            MEMORY => {
                reader.read_var_u32()?;
                let pages = reader.read::<wasmparser::MemoryType>()?.initial;
                let minimum = pages + (payload.len() as u64).div_ceil(PAGE);
                address = pages * PAGE;
                MemorySection::new()
                    .memory(MemoryType {
                        minimum,
                        maximum: None,
                        memory64: false,
                        shared: false,
                        page_size_log2: None,
                    })
                    .append_to(out);
            }
            DATA_COUNT => DataCountSection { count: reader.read_var_u32()? + 1 }.append_to(out),
            DATA => {
                let mut data = DataSection::new();
                for segment in wasmparser::DataSectionReader::new(reader)? {
                    data.raw(&body[segment?.range]);
                }
                data.active(0, &ConstExpr::i32_const(address as i32), payload.iter().copied())
                    .append_to(out);
            }
            _ => append(id, body, out),
        }
        Ok(())
    })
}

fn append(id: u8, data: &[u8], out: &mut Vec<u8>) {
    out.push(id);
    RawSection { id, data }.encode(out);
}

/// Rebuilds a module or a component from what `each` writes for its sections.
fn edit(
    wasm: &[u8],
    mut each: impl FnMut(u8, &[u8], &mut Vec<u8>) -> Result<()>,
) -> Result<Vec<u8>> {
    let (mut out, mut reader) =
        (wasm[..PREAMBLE].to_vec(), BinaryReader::new(&wasm[PREAMBLE..], PREAMBLE));
    while !reader.eof() {
        let (id, size) = (reader.read_u8()?, reader.read_var_u32()?);
        each(id, reader.read_bytes(size as usize)?, &mut out)?;
    }
    Ok(out)
}
