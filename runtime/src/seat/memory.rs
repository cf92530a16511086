//! `memory` and `ant_memory`: all that an agent keeps between calls.

use super::{command, json};
use crate::manifest::{ANT_MEMORY, Bindings, MEMORY, Manifest};
use crate::sandbox::Value;
use agon_games::Observation;
use agon_values::{Dtype, Node, Tensor};
use bytes::Bytes;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::borrow::Cow;

#[derive(Default)]
pub struct Memory {
    whole: Option<Value>,
    per_ant: Option<Value>,
    /// The ants that the rows of `per_ant` were written for.
    ids: Vec<u32>,
}

pub fn is_memory(name: &str) -> bool {
    name == MEMORY || name == ANT_MEMORY
}

/// Where each of the ids of `now` is in `before`.
pub fn previous_rows(before: &[u32], now: &[u32]) -> impl Iterator<Item = Option<usize>> {
    let mut by_id: Vec<_> = before.iter().copied().zip(0_usize..).collect();
    by_id.sort_unstable();
    now.iter().map(move |id| {
        by_id.binary_search_by_key(id, |&(id, _)| id).ok().map(|found| by_id[found].1)
    })
}

impl Memory {
    /// Takes the memories from `outputs`. One that is left out stays as it was.
    pub fn keep(&mut self, outputs: Vec<(String, Value)>, ids: &[u32]) {
        for (name, value) in outputs {
            if name == MEMORY {
                self.whole = Some(value);
            } else if name == ANT_MEMORY {
                self.per_ant = Some(value);
                ids.clone_into(&mut self.ids);
            }
        }
    }

    /// What `keep` would take to make it again.
    pub fn held(&self) -> (impl Iterator<Item = (&'static str, &Value)>, &[u32]) {
        let both = [(MEMORY, &self.whole), (ANT_MEMORY, &self.per_ant)];
        (both.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?))), &self.ids)
    }

    /// The keys to add to this turn's observation. Following may add no more than `limit` bytes.
    pub fn recall(
        &self,
        manifest: &Manifest,
        ids: &[u32],
        limit: usize,
    ) -> Result<Vec<(&'static str, Cow<'_, Value>)>, String> {
        let mut keys =
            Vec::from_iter(self.whole.iter().map(|value| (MEMORY, Cow::Borrowed(value))));
        if let Some(rows) = &self.per_ant {
            let follows = manifest.output(ANT_MEMORY).is_some_and(|output| output.follow.is_some());
            keys.push((
                ANT_MEMORY,
                if follows && ids != self.ids {
                    Cow::Owned(self.follow(rows, ids, limit)?)
                } else {
                    Cow::Borrowed(rows)
                },
            ));
        }
        Ok(keys)
    }

    /// An adapter's value. Most memories come back from theirs unchanged, and then are not copied.
    pub fn tensor_from(&self, node: Node, dtype: Dtype) -> Result<Tensor, String> {
        let Node::Tensor(packed) = node else { return node.to_tensor(Some(dtype)) };
        let keep = |data: &[u8]| {
            let same = self.held().0.find_map(|(_, value)| match value {
                Value::Tensor(held) if held.data() == data => Some(held.data().clone()),
                _ => None,
            });
            same.unwrap_or_else(|| Bytes::copy_from_slice(data))
        };
        packed.unpack(keep)?.cast(dtype)
    }

    /// Checks what the seat would hold if this answer stood.
    pub fn check_cap(&self, outputs: &[(String, Value)], cap: usize) -> Result<(), String> {
        let new =
            |wanted: &str| outputs.iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
        let [whole, per_ant] =
            [new(MEMORY).or(self.whole.as_ref()), new(ANT_MEMORY).or(self.per_ant.as_ref())]
                .map(|value| value.map_or(0, Value::size));
        // The cap shrinks as ants die, which is no fault of an agent that wrote nothing new.
        if whole + per_ant <= cap || outputs.iter().all(|(name, _)| !is_memory(name)) {
            return Ok(());
        }
        Err(format!(
            "`memory` takes {whole} bytes and `ant_memory` {per_ant}, but the class allows {cap} for both on this turn"
        ))
    }

    /// The rows in the order of `ids`. A newborn's is zero, or null for JSON.
    fn follow(&self, rows: &Value, ids: &[u32], limit: usize) -> Result<Value, String> {
        let old_rows = previous_rows(&self.ids, ids);
        match rows {
            Value::Json(json) => {
                let rows: Vec<&RawValue> =
                    serde_json::from_str(json).map_err(|error| error.to_string())?;
                let followed: Vec<_> =
                    old_rows.map(|row| row.map_or("null", |row| rows[row].get())).collect();
                Ok(Value::Json(format!("[{}]", followed.join(","))))
            }
            Value::Tensor(tensor) => {
                let shape = [&[ids.len()], &tensor.shape()[1..]].concat();
                let width = Tensor::count(&shape[1..])? * tensor.dtype().size();
                if ids.len() * width > limit {
                    return Err(format!(
                        "`ant_memory` has rows of {width} bytes, too many for {} ants",
                        ids.len()
                    ));
                }
                let mut data = vec![0; ids.len() * width];
                for (new, old) in old_rows.enumerate().filter_map(|(new, old)| Some((new, old?))) {
                    data[new * width..][..width]
                        .copy_from_slice(&tensor.data()[old * width..][..width]);
                }
                Tensor::new(tensor.dtype(), shape, data).map(Value::Tensor)
            }
        }
    }

    /// Moves the memories that the manifest declares out of an observation, and drops any others.
    pub fn extract(view: &mut Observation, manifest: &Manifest) -> Result<Memory, String> {
        let (mut rest, mut found) = ("{}".to_owned(), Vec::new());
        command::each_field(
            json::compact(std::mem::take(&mut view.json))?.as_bytes(),
            |name, json| match is_memory(&name) {
                true => found.push((name, json.to_owned())),
                false => json::add_field(&mut rest, &name, json),
            },
        )?;
        view.json = rest;
        let mut outputs = Vec::new();
        for (name, json) in found {
            let Some(declared) = manifest.output(&name) else { continue };
            let mut bindings = Bindings::default();
            let value = match &declared.tensor {
                None => Ok(Value::Json(json)),
                Some(shape) => json::read_tensor(&json, shape, &bindings).and_then(|tensor| {
                    shape.check(&tensor, &mut bindings).map(|()| Value::Tensor(tensor))
                }),
            };
            outputs.push((
                name.clone(),
                value.map_err(|why| format!("`{name}` does not fit: {why}"))?,
            ));
        }
        let mut memory = Memory::default();
        memory.keep(outputs, &view.ids);
        Ok(memory)
    }
}

pub fn check_rows(ant_memory: &Value, ants: usize) -> Result<(), String> {
    let rows = match ant_memory {
        Value::Tensor(tensor) => tensor.shape()[0],
        Value::Json(json) => serde_json::from_str::<Vec<IgnoredAny>>(json)
            .map_err(|_| "it must be an array with a row for each ant of `mine`")?
            .len(),
    };
    if rows == ants {
        Ok(())
    } else {
        Err(format!("it has {rows} rows, but `mine` has {ants} ants"))
    }
}
