//! The operators that are not our own, on rten.

use agon_agent::Result;
use agon_values::{Dtype, Tensor};
use rten::{ModelOptions, Value};
use rten_tensor::prelude::*;

pub fn run(onnx: &'static [u8], inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
    // The model is loaded on every turn, so optimising it would cost more than it saves.
    let model = ModelOptions::with_all_ops().enable_optimization(false).load_static_slice(onnx);
    let model = model.map_err(|error| error.to_string())?;
    let inputs =
        model.input_ids().iter().zip(inputs).map(|(&id, tensor)| Ok((id, lower(tensor)?.into())));
    let outputs = model.run(inputs.collect::<Result<_>>()?, model.output_ids(), None);
    outputs.map_err(|error| error.to_string())?.iter().map(lift).collect()
}

/// The engine has four types.
fn lower(tensor: &Tensor) -> Result<Value> {
    macro_rules! value {
        ($dtype:ident, $element:ty) => {{
            let cast = tensor.cast(Dtype::$dtype)?;
            let elements =
                cast.data().as_chunks().0.iter().map(|&bytes| <$element>::from_le_bytes(bytes));
            Value::from_shape(tensor.shape(), Vec::from_iter(elements))
                .map_err(|error| error.to_string())
        }};
    }
    match tensor.dtype() {
        Dtype::I8 => value!(I8, i8),
        Dtype::U8 => value!(U8, u8),
        Dtype::F32 | Dtype::F64 => value!(F32, f32),
        _ => value!(I32, i32),
    }
}

fn lift(value: &Value) -> Result<Tensor> {
    macro_rules! tensor {
        ($dtype:ident, $tensor:ident) => {{
            let elements =
                Vec::from_iter($tensor.to_slice().iter().map(|element| element.to_le_bytes()));
            Tensor::new(Dtype::$dtype, $tensor.shape().to_vec(), elements.into_flattened())
        }};
    }
    match value {
        Value::FloatTensor(floats) => tensor!(F32, floats),
        Value::Int32Tensor(ints) => tensor!(I32, ints),
        Value::Int8Tensor(ints) => tensor!(I8, ints),
        Value::UInt8Tensor(ints) => tensor!(U8, ints),
        _ => Err("a sequence cannot pass around a convolution, or be an output".to_owned()),
    }
}
