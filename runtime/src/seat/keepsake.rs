//! A seat's memory, bit for bit, for a match that goes on in another process.

use super::Seat;
use crate::Value;
use agon_values::Tensor;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Keepsake {
    memories: Vec<(String, Kept)>,
    ids: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
enum Kept {
    Json(String),
    Tensor { dtype: String, shape: Vec<usize>, data: Vec<u8> },
}

impl Seat {
    pub(crate) fn keepsake(&self) -> Keepsake {
        let keep = |value: &Value| match value {
            Value::Json(json) => Kept::Json(json.clone()),
            Value::Tensor(tensor) => Kept::Tensor {
                dtype: tensor.dtype().to_string(),
                shape: tensor.shape().to_vec(),
                data: tensor.data().to_vec(),
            },
        };
        let (memories, ids) = self.memory.held();
        Keepsake {
            memories: memories.map(|(name, value)| (name.to_owned(), keep(value))).collect(),
            ids: ids.to_vec(),
        }
    }

    pub(crate) fn take_up(&mut self, Keepsake { memories, ids }: Keepsake) -> Result<(), String> {
        let value = |kept| match kept {
            Kept::Json(json) => Ok(Value::Json(json)),
            Kept::Tensor { dtype, shape, data } => {
                Tensor::new(dtype.parse()?, shape, data).map(Value::Tensor)
            }
        };
        let memories = memories
            .into_iter()
            .map(|(name, kept)| Ok((name, value(kept)?)))
            .collect::<Result<_, String>>()?;
        self.memory.keep(memories, &ids);
        Ok(())
    }
}
