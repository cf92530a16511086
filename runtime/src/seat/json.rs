//! JSON that comes from an agent, or goes to one.

use crate::manifest::{Bindings, Shape};
use crate::sandbox::Value;
use agon_values::{MAX_DEPTH, Node, Packer, Tensor};
use bytesize::ByteSize;
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::io;

/// Checks that `text` is one JSON value, not nested too deeply, and drops its white space. So it
/// fits on a line, and no library's spacing counts against the memory cap.
pub fn compact(text: String) -> Result<String, String> {
    serde_json::from_str::<IgnoredAny>(&text)
        .map_err(|error| format!("it is not JSON: {error}"))?;
    let (opens, spaces) = text.bytes().fold((0, 0), |(opens, spaces), byte| {
        (opens + u32::from(byte | 0x20 == b'{'), spaces + u32::from(byte <= b' '))
    });
    if opens as usize <= MAX_DEPTH && spaces == 0 {
        return Ok(text);
    }
    let (mut in_string, mut escaped, mut depth, mut deepest) = (false, false, 0, 0);
    let mut bytes = text.into_bytes();
    bytes.retain(|&byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            b']' | b'}' => depth -= 1,
            _ => return !byte.is_ascii_whitespace(),
        }
        true
    });
    if deepest > MAX_DEPTH {
        return Err(format!("it nests deeper than {MAX_DEPTH} levels"));
    }
    String::from_utf8(bytes).map_err(|error| error.to_string())
}

/// JSON text of at most `limit` bytes. A small tensor can spell out to a great deal.
pub fn write(value: &impl Serialize, limit: usize) -> Result<String, String> {
    struct Capped(Vec<u8>, usize);
    impl io::Write for Capped {
        #[inline]
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.write_all(bytes).map(|()| bytes.len())
        }

        #[inline]
        fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
            self.0.extend_from_slice(bytes);
            if self.0.len() > self.1 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut text = Capped(Vec::with_capacity(1024), limit);
    serde_json::to_writer(&mut text, value).map_err(|error| match error.is_io() {
        true => format!("as JSON it is larger than {}", ByteSize(limit as u64)),
        false => error.to_string(),
    })?;
    String::from_utf8(text.0).map_err(|error| error.to_string())
}

/// Nested arrays as a tensor of the declared type. Its shape is still to be checked.
pub fn read_tensor(json: &str, shape: &Shape, bindings: &Bindings) -> Result<Tensor, String> {
    let mut packed = Packer::default();
    packed.json(json)?;
    Ok(shape.complete_empty(Node::read(&packed.0)?.to_tensor(Some(shape.dtype))?, bindings))
}

/// Adds a field to the text of an object.
pub fn add_field(object: &mut String, name: &str, json: &str) {
    object.pop();
    if object.len() > 1 {
        object.push(',');
    }
    object.extend([&serde_json::Value::from(name).to_string(), ":", json, "}"]);
}

impl Value {
    /// In bytes.
    pub fn size(&self) -> usize {
        match self {
            Value::Json(json) => json.len(),
            Value::Tensor(tensor) => tensor.data().len(),
        }
    }

    /// As JSON of at most `limit` bytes: a tensor is nested arrays.
    pub(crate) fn to_json(&self, limit: usize) -> Result<std::borrow::Cow<'_, str>, String> {
        match self {
            Value::Json(json) => Ok(json.into()),
            Value::Tensor(tensor) => write(tensor, limit).map(Into::into),
        }
    }

    pub(crate) fn pack(&self, name: &str, fields: &mut Packer) -> Result<(), String> {
        fields.text(name);
        match self {
            Value::Json(json) => {
                fields.json(json).map_err(|why| format!("`{name}` cannot be read: {why}"))?
            }
            Value::Tensor(tensor) => fields.tensor(tensor),
        }
        Ok(())
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Json(json) => serde_json::from_str::<&RawValue>(json)
                .map_err(serde::ser::Error::custom)?
                .serialize(out),
            Value::Tensor(tensor) => tensor.serialize(out),
        }
    }
}
