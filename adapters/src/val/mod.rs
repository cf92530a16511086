//! The values that adapters compute with.
//!
//! jaq's own value type has no room for tensors, decodes everything up front, and parts from jq
//! on whole floats and on assigning through null.

pub mod arithmetic;
mod order;
mod packing;
mod paths;

use agon_values::{Number, Tensor};
use indexmap::IndexMap;
pub use packing::Lazy;
use std::rc::Rc;

pub type Error = jaq_core::Error<Val>;
pub type Fallible<T = Val> = Result<T, Error>;
pub type Fields = IndexMap<Rc<String>, Val, foldhash::fast::FixedState>;

#[derive(Clone, Debug, Default)]
pub enum Val {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// Never a whole number that an `Int` holds exactly, so `4/2` can index an array.
    Float(f64),
    Text(Rc<String>),
    List(Rc<Lazy<Vec<Val>>>),
    Object(Rc<Lazy<Fields>>),
    Tensor(Rc<Tensor>),
}

impl Val {
    /// What `type` says.
    pub fn kind(&self) -> &'static str {
        match self {
            Val::Null => "null",
            Val::Bool(_) => "boolean",
            Val::Int(_) | Val::Float(_) => "number",
            Val::Text(_) => "string",
            Val::List(_) => "array",
            Val::Object(_) => "object",
            Val::Tensor(_) => "tensor",
        }
    }

    pub fn number(&self) -> Option<Number> {
        match *self {
            Val::Int(int) => Some(Number::Int(int)),
            Val::Float(float) => Some(Number::Float(float)),
            _ => None,
        }
    }

    pub fn int(&self) -> Fallible<i64> {
        match *self {
            Val::Int(int) => Ok(int),
            _ => Err(self.is_not("a whole number")),
        }
    }

    pub fn text(&self) -> Fallible<&Rc<String>> {
        match self {
            Val::Text(text) => Ok(text),
            _ => Err(self.is_not("a string")),
        }
    }

    pub fn items(&self) -> Fallible<&[Val]> {
        match self {
            Val::List(list) => Ok(list.get()),
            _ => Err(self.is_not("an array")),
        }
    }

    pub fn is_not(&self, wanted: &'static str) -> Error {
        Error::typ(self.clone(), wanted)
    }
}

impl From<bool> for Val {
    fn from(value: bool) -> Self {
        Val::Bool(value)
    }
}

impl From<isize> for Val {
    fn from(value: isize) -> Self {
        Val::Int(value as i64)
    }
}

impl From<usize> for Val {
    fn from(value: usize) -> Self {
        Val::Int(value as i64)
    }
}

impl From<f64> for Val {
    fn from(value: f64) -> Self {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let int = value as i64;
        if int as f64 == value && value.abs() <= EXACT { Val::Int(int) } else { Val::Float(value) }
    }
}

impl From<Number> for Val {
    fn from(number: Number) -> Self {
        match number {
            Number::Int(int) => Val::Int(int),
            Number::Float(float) => float.into(),
        }
    }
}

impl From<String> for Val {
    fn from(text: String) -> Self {
        Val::Text(Rc::new(text))
    }
}

impl From<&str> for Val {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Vec<Val>> for Val {
    fn from(items: Vec<Val>) -> Self {
        Val::List(Lazy::ready(items))
    }
}

impl From<Fields> for Val {
    fn from(fields: Fields) -> Self {
        Val::Object(Lazy::ready(fields))
    }
}

impl From<Tensor> for Val {
    fn from(tensor: Tensor) -> Self {
        Val::Tensor(Rc::new(tensor))
    }
}

impl From<jaq_core::val::Range<Val>> for Val {
    fn from(range: jaq_core::val::Range<Val>) -> Self {
        let ends = [("start", range.start), ("end", range.end)];
        Fields::from_iter(ends.map(|(key, end)| (Rc::new(key.to_owned()), end.unwrap_or_default())))
            .into()
    }
}

impl FromIterator<Val> for Val {
    fn from_iter<I: IntoIterator<Item = Val>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl jaq_std::ValT for Val {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        match self {
            Val::List(list) => Ok(Lazy::take(list).into_iter().collect()),
            other => Err(other),
        }
    }

    fn is_int(&self) -> bool {
        matches!(self, Val::Int(_))
    }

    fn as_isize(&self) -> Option<isize> {
        self.int().ok()?.try_into().ok()
    }

    fn as_f64(&self) -> Option<f64> {
        self.number().map(Number::as_f64)
    }

    fn is_utf8_str(&self) -> bool {
        matches!(self, Val::Text(_))
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.text().ok().map(|text| text.as_bytes())
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        String::from_utf8_lossy(part).as_ref().into()
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]>) -> Self {
        String::from_utf8_lossy(bytes.as_ref()).as_ref().into()
    }
}
