//! A call as the page reads it.

use super::take::Kept;
use agon_runtime::Value;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value as Json, json};

/// Of one port: the values of 64 planes on the largest board, or a text's characters.
const MAX_VALUES: usize = 4 << 20;
const MAX_TEXT: usize = 1 << 20;

pub fn describe(call: &Kept) -> Json {
    let ports = |ports: &[(String, Value)]| Json::from_iter(ports.iter().map(port));
    let fault = call.fault.as_ref();
    json!({
        "inputs": ports(&call.inputs),
        "outputs": ports(&call.outputs),
        "orders": call.orders,
        "fault": fault.map(|fault| json!({ "label": fault.label, "stage": fault.stage, "cause": fault.cause })),
        "log": call.log,
        "fuel": call.fuel,
        "allowance": call.allowance,
        "recorded_fuel": call.recorded_fuel,
        "difference": call.difference,
    })
}

/// A tensor's values travel as little-endian f32, which keeps NaN and is enough to draw.
fn port((name, value): &(String, Value)) -> Json {
    match value {
        Value::Json(json) => {
            json!({ "name": name, "json": json[..json.floor_char_boundary(MAX_TEXT)] })
        }
        Value::Tensor(tensor) => {
            let mut values = vec![0.0_f64; tensor.elements().min(MAX_VALUES)];
            tensor.read(0, &mut values);
            let bytes =
                Vec::from_iter(values.iter().flat_map(|&value| (value as f32).to_le_bytes()));
            let (dtype, data) = (tensor.dtype().name(), BASE64_STANDARD.encode(bytes));
            json!({ "name": name, "dtype": dtype, "shape": tensor.shape(), "data": data })
        }
    }
}
