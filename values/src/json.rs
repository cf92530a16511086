//! Between JSON text and packed values or tensors.

use crate::{Dtype, Items, MAX_DEPTH, Node, Number, Packer, Result, Tensor};
use bytes::Bytes;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};
use std::fmt;

impl Packer {
    /// Packs one JSON value.
    pub fn json(&mut self, text: &str) -> Result<()> {
        let mut parser = serde_json::Deserializer::from_str(text);
        self.deserialize(&mut parser).and_then(|()| parser.end()).map_err(|error| error.to_string())
    }

    /// Packs one JSON object's fields, into an object that the caller may add to.
    pub fn json_fields(&mut self, text: &str) -> Result<()> {
        let mut parser = serde_json::Deserializer::from_str(text);
        de::Deserializer::deserialize_map(&mut parser, Fields(self))
            .map_err(|error| error.to_string())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Packer {
    type Value = ();

    #[inline]
    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> std::result::Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! visit {
    ($($name:ident($($value:ident: $type:ty)?) => $method:ident($($packed:expr)?);)*) => {$(
        #[inline]
        fn $name<E>(self $(, $value: $type)?) -> std::result::Result<(), E> {
            self.$method($($packed)?);
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Packer {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any JSON value")
    }

    visit! {
        visit_unit() => null();
        visit_bool(value: bool) => bool(value);
        visit_i64(value: i64) => number(Number::Int(value));
        visit_u64(value: u64) => number(value.try_into().map_or(Number::Float(value as f64), Number::Int));
        visit_f64(value: f64) => number(Number::Float(value));
        visit_str(value: &str) => text(value);
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        self.list(|packer| {
            while items.next_element_seed(&mut *packer)?.is_some() {}
            Ok(())
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> std::result::Result<(), A::Error> {
        self.object(|packer| Fields(packer).visit_map(fields))
    }
}

struct Fields<'a>(&'a mut Packer);

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> std::result::Result<(), A::Error> {
        while fields.next_key_seed(&mut *self.0)?.is_some() {
            fields.next_value_seed(&mut *self.0)?;
        }
        Ok(())
    }
}

/// A packed value at some depth of nesting.
struct Nested<'a>(Node<'a>, usize);

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        Nested(*self, 0).serialize(out)
    }
}

impl<'a> Serialize for Nested<'a> {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        let Nested(node, depth) = *self;
        let inner = |items: Items<'a>| {
            items
                .map(move |item| item.map(|item| Nested(item, depth + 1)).map_err(S::Error::custom))
        };
        let levels = match node {
            Node::Rows(_) => 2,
            Node::List(_) | Node::Ints(_) | Node::Object(_) => 1,
            _ => 0,
        };
        match node {
            _ if depth + levels > MAX_DEPTH => {
                Err(S::Error::custom(format_args!("it nests deeper than {MAX_DEPTH} levels")))
            }
            Node::Null => out.serialize_unit(),
            Node::Bool(value) => out.serialize_bool(value),
            Node::Number(number) => number.serialize(out),
            Node::Text(text) => out.serialize_str(text),
            Node::Ints(ints) => out.collect_seq(ints.iter().map(|&int| i32::from_le_bytes(int))),
            Node::Rows(rows) => out.collect_seq(rows.ints.chunks(rows.width).map(Node::Ints)),
            Node::Tensor(tensor) => {
                tensor.unpack(Bytes::copy_from_slice).map_err(S::Error::custom)?.serialize(out)
            }
            Node::List(items) => {
                let mut list = out.serialize_seq(None)?;
                inner(items).try_for_each(|item| list.serialize_element(&item?))?;
                list.end()
            }
            Node::Object(fields) => {
                let (mut object, mut fields) = (out.serialize_map(None)?, inner(fields));
                while let (Some(key), Some(value)) = (fields.next(), fields.next()) {
                    object.serialize_entry(&key?, &value?)?;
                }
                object.end()
            }
        }
    }
}

/// Fails for what JSON cannot say, where serde would write `null`.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        match *self {
            Number::Int(int) => out.serialize_i64(int),
            Number::Float(float) if float.is_finite() => out.serialize_f64(float),
            Number::Float(float) => {
                Err(S::Error::custom(format_args!("it holds {float}, which JSON cannot express")))
            }
        }
    }
}

/// Nested arrays.
impl Serialize for Tensor {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        Slice { tensor: self, shape: self.shape(), index: 0 }.serialize(out)
    }
}

/// The part of a tensor that has `shape`, counted among all such parts.
struct Slice<'a> {
    tensor: &'a Tensor,
    shape: &'a [usize],
    index: usize,
}

impl Serialize for Slice<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        let Slice { tensor, shape, index } = *self;
        match (shape, tensor.dtype()) {
            (&[count], Dtype::U8) => out.collect_seq(&tensor.data()[index * count..][..count]),
            (&[count], Dtype::I8) => out.collect_seq(
                tensor.data()[index * count..][..count].iter().map(|&byte| byte as i8),
            ),
            ([count, shape @ ..], _) => {
                out.collect_seq((index * count..(index + 1) * count).map(|index| Slice {
                    tensor,
                    shape,
                    index,
                }))
            }
            ([], dtype) => match tensor.get(index) {
                Number::Int(int) if dtype == Dtype::Bool => out.serialize_bool(int != 0),
                Number::Float(float) if dtype == Dtype::F32 && float.is_finite() => {
                    out.serialize_f32(float as f32)
                }
                number => number.serialize(out),
            },
        }
    }
}
