//! An Agon agent as one function.
//!
//! ```
//! use agon_agent::ants::{Observation, Order};
//! use agon_agent::{Ports, Result};
//!
//! fn step(inputs: Ports) -> Result<Ports> {
//!     let seen: Observation = inputs.json("observation")?;
//!     Ports::default().with_json("orders", &vec![Order::North; seen.mine.len()])
//! }
//!
//! agon_agent::agent!(step);
//! ```
//!
//! Build it as a `cdylib` for `wasm32-wasip2`.

pub mod ants;
pub mod land_wars;
pub mod llm;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit/agent.wit",
        world: "agent",
        pub_export_macro: true,
        default_bindings_module: "agon_agent::bindings",
    });
}

pub use bindings::agon::agent::types::{Dtype, Port, Tensor, Value};
use serde::{Deserialize, Serialize};

/// An error ends the turn as `agent_error`, and is its cause in the log.
pub type Result<T> = std::result::Result<T, String>;

/// Exports a `fn(Ports) -> Result<Ports>` as the component's `step`.
#[macro_export]
macro_rules! agent {
    ($step:path) => {
        // Natively there is nothing to export, but the agent still builds, for its tests.
        const _: fn($crate::Ports) -> $crate::Result<$crate::Ports> = $step;

        #[cfg(target_family = "wasm")]
        const _: () = {
            struct Agent;

            impl $crate::bindings::Guest for Agent {
                fn step(inputs: Vec<$crate::Port>) -> $crate::Result<Vec<$crate::Port>> {
                    $step($crate::Ports(inputs)).map(|outputs| outputs.0)
                }
            }

            $crate::bindings::export!(Agent);
        };
    };
}

/// A turn's inputs or outputs.
#[derive(Debug, Default)]
pub struct Ports(pub Vec<Port>);

impl Ports {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|port| port.name == name).map(|port| &port.value)
    }

    pub fn json<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<T> {
        match self.get(name) {
            Some(Value::Json(json)) => {
                serde_json::from_str(json).map_err(|error| format!("input `{name}`: {error}"))
            }
            _ => Err(format!("there is no JSON input `{name}`")),
        }
    }

    /// A tensor input's shape and elements. A tensor memory is absent on the first turn.
    pub fn tensor<T: Element>(&self, name: &str) -> Result<(&[u32], Vec<T>)> {
        match self.get(name) {
            Some(Value::Tensor(tensor)) if tensor.dtype == T::DTYPE => {
                Ok((&tensor.shape, T::decode(&tensor.data)))
            }
            _ => Err(format!("there is no {} tensor input `{name}`", std::any::type_name::<T>())),
        }
    }

    pub fn with_json(self, name: &str, value: &impl Serialize) -> Result<Ports> {
        let json =
            serde_json::to_string(value).map_err(|error| format!("output `{name}`: {error}"))?;
        Ok(self.with(name, Value::Json(json)))
    }

    pub fn with_tensor<T: Element>(self, name: &str, shape: &[usize], elements: &[T]) -> Ports {
        let shape = shape.iter().map(|&axis| axis as u32).collect();
        self.with(name, Value::Tensor(Tensor { dtype: T::DTYPE, shape, data: T::encode(elements) }))
    }

    pub fn with(mut self, name: &str, value: Value) -> Ports {
        self.0.push(Port { name: name.to_owned(), value });
        self
    }
}

/// A number that tensors hold.
pub trait Element: Sized {
    const DTYPE: Dtype;

    fn decode(data: &[u8]) -> Vec<Self>;

    fn encode(elements: &[Self]) -> Vec<u8>;
}

macro_rules! elements {
    ($($number:ty: $dtype:ident),*) => {$(
        impl Element for $number {
            const DTYPE: Dtype = Dtype::$dtype;

            fn decode(data: &[u8]) -> Vec<Self> {
                data.as_chunks().0.iter().map(|&bytes| Self::from_le_bytes(bytes)).collect()
            }

            fn encode(elements: &[Self]) -> Vec<u8> {
                Vec::from_iter(elements.iter().map(|element| element.to_le_bytes())).into_flattened()
            }
        }
    )*};
}

elements!(i8: Int8, u8: Uint8, i16: Int16, u16: Uint16, i32: Int32, u32: Uint32, i64: Int64, f32: Float32, f64: Float64);
