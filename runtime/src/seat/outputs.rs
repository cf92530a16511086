//! Checking an answer against the manifest, one output at a time.

use super::{json, memory};
use crate::manifest::{ANT_MEMORY, ASK, Bindings, Manifest, Output};
use crate::sandbox::Value;

/// Undeclared outputs past this many go unmentioned.
const MENTIONED: usize = 8;

/// A command writes its tensors as nested arrays.
pub fn read_field(json: &str, declared: &Output, bindings: &Bindings) -> Result<Value, String> {
    match &declared.tensor {
        Some(shape) => json::read_tensor(json, shape, bindings).map(Value::Tensor),
        None => Ok(Value::Json(json.to_owned())),
    }
}

/// The request among these outputs, if they hold one in place of orders.
pub fn asked<'a>(manifest: &Manifest, outputs: &'a [(String, Value)]) -> Option<&'a str> {
    match outputs.iter().find(|(name, _)| manifest.llm.is_some() && name == ASK)? {
        (_, Value::Json(json)) if json != "null" => Some(json),
        _ => None,
    }
}

pub struct Outputs<'a, 't> {
    manifest: &'a Manifest,
    bindings: &'t mut Bindings<'a>,
    ants: usize,
    accepted: &'t mut Vec<(String, Value)>,
    /// Names that the manifest does not declare.
    pub ignored: Vec<String>,
    fault: Option<String>,
}

impl<'a, 't> Outputs<'a, 't> {
    pub fn new(
        manifest: &'a Manifest,
        ants: usize,
        bindings: &'t mut Bindings<'a>,
        accepted: &'t mut Vec<(String, Value)>,
    ) -> Self {
        Outputs { manifest, bindings, ants, accepted, ignored: Vec::new(), fault: None }
    }

    pub fn take(
        &mut self,
        name: String,
        read: impl FnOnce(&Output, &Bindings) -> Result<Value, String>,
    ) {
        match self.manifest.output(&name) {
            None if self.ignored.len() < MENTIONED => self.ignored.push(name),
            Some(declared) if self.fault.is_none() => match read(declared, self.bindings)
                .and_then(|value| self.check(&name, declared, value))
            {
                Ok(value) => self.accepted.push((name, value)),
                Err(why) => self.fault = Some(format!("output `{name}`: {why}")),
            },
            _ => {}
        }
    }

    fn check(&mut self, name: &str, declared: &'a Output, value: Value) -> Result<Value, String> {
        let value = match (value, &declared.tensor) {
            _ if self.has(name) => return Err("it is given twice".to_owned()),
            (Value::Json(json), None) => Value::Json(json::compact(json)?),
            (Value::Tensor(tensor), Some(shape)) => {
                shape.check(&tensor, self.bindings).map(|()| Value::Tensor(tensor))?
            }
            (Value::Json(_), Some(shape)) => {
                return Err(format!("it is JSON, but the manifest declares {shape}"));
            }
            (Value::Tensor(tensor), None) => {
                return Err(format!(
                    "it is {tensor}, but the manifest declares JSON; add `tensor:` there"
                ));
            }
        };
        if name == ANT_MEMORY {
            memory::check_rows(&value, self.ants)?;
        }
        Ok(value)
    }

    fn has(&self, name: &str) -> bool {
        self.accepted.iter().any(|(accepted, _)| accepted == name)
    }

    /// The first fault among those that were given.
    pub fn check_given(&mut self) -> Result<(), String> {
        self.fault.take().map_or(Ok(()), Err)
    }

    pub fn finish(&mut self) -> Result<(), String> {
        self.check_given()?;
        if asked(self.manifest, self.accepted).is_some() {
            return Ok(());
        }
        let is_optional =
            |name| memory::is_memory(name) || name == ASK && self.manifest.llm.is_some();
        match self.manifest.outputs().find(|(name, _)| !is_optional(name) && !self.has(name)) {
            Some((name, _)) => Err(format!("the output `{name}` is missing from its answer")),
            None => Ok(()),
        }
    }
}
