//! Inputs and outputs, and their types in wit/agent.wit.

use agon_values::{Dtype, Tensor};
use wasmtime::component::{ComponentType, Lift, Lower};

/// An input or an output.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Json(String),
    Tensor(Tensor),
}

// These are generic so that inputs are borrowed and outputs owned.

#[derive(Clone, Copy, ComponentType, Lift, Lower)]
#[component(enum)]
#[repr(u8)]
pub enum WitDtype {
    #[component(name = "boolean")]
    Bool,
    #[component(name = "int8")]
    I8,
    #[component(name = "uint8")]
    U8,
    #[component(name = "int16")]
    I16,
    #[component(name = "uint16")]
    U16,
    #[component(name = "int32")]
    I32,
    #[component(name = "uint32")]
    U32,
    #[component(name = "int64")]
    I64,
    #[component(name = "float32")]
    F32,
    #[component(name = "float64")]
    F64,
}

/// In the order of [`Dtype::ALL`].
const WIT_DTYPES: [WitDtype; 10] = {
    use WitDtype::*;
    [Bool, I8, U8, I16, U16, I32, U32, I64, F32, F64]
};

#[derive(ComponentType, Lift, Lower)]
#[component(record)]
pub struct WitTensor<Data> {
    dtype: WitDtype,
    shape: Vec<u32>,
    data: Data,
}

#[derive(ComponentType, Lift, Lower)]
#[component(variant)]
pub enum WitValue<Text, Data> {
    #[component(name = "json")]
    Json(Text),
    #[component(name = "tensor")]
    Tensor(WitTensor<Data>),
}

#[derive(ComponentType, Lift, Lower)]
#[component(record)]
pub struct WitPort<Text, Data> {
    name: Text,
    value: WitValue<Text, Data>,
}

pub type StepParams<'a> = (&'a [WitPort<&'a str, &'a [u8]>],);
pub type StepResults = (Result<Vec<WitPort<String, Vec<u8>>>, String>,);
pub type RunResults = (Result<(), ()>,);

pub fn lower((name, value): &(String, Value)) -> WitPort<&str, &[u8]> {
    let value = match value {
        Value::Json(json) => WitValue::Json(json.as_str()),
        Value::Tensor(tensor) => WitValue::Tensor(WitTensor {
            dtype: WIT_DTYPES[tensor.dtype() as usize],
            shape: tensor.shape().iter().map(|&axis| axis as u32).collect(),
            data: &tensor.data()[..],
        }),
    };
    WitPort { name, value }
}

/// A tensor that makes no sense is an error only if the manifest declares it.
pub fn lift(port: WitPort<String, Vec<u8>>) -> (String, Result<Value, String>) {
    let value = match port.value {
        WitValue::Json(json) => Ok(Value::Json(json)),
        WitValue::Tensor(WitTensor { dtype, shape, data }) => Tensor::new(
            Dtype::ALL[dtype as usize],
            shape.into_iter().map(|axis| axis as usize).collect(),
            data,
        )
        .map(Value::Tensor),
    };
    (port.name, value)
}
