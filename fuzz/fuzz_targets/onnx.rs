//! The ONNX packer.

#![no_main]

use agon_models::{Network, Wanted};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(network) = Network::read(bytes) else { return };
    let wanted = Vec::from_iter(network.outputs.iter().map(|port| {
        let is_board = port.shape.as_ref().is_none_or(|shape| shape.len() == 4);
        let at = (is_board && bytes.len().is_multiple_of(2)).then(|| format!("{}.at", port.name));
        Wanted { name: port.name.clone(), dtype: port.dtype, at }
    }));
    if let Ok(packed) = network.pack(&wanted) {
        assert!(network.pack(&wanted).unwrap().component == packed.component);
    }
});
