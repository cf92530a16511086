//! JSON and tensors in binary. Parsing text inside wasm would cost more than the adapters do.
//!
//! A value is a tag, then for all but scalars a byte length, so that a reader can skip what it
//! does not need. Lists of small integers, and lists of equally long such lists, are bare `i32`s.

use crate::{Dtype, Number, Result, Tensor};
use bytes::Bytes;

/// How deeply lists and objects may nest.
pub const MAX_DEPTH: usize = 100;

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const I32: u8 = 3;
const I64: u8 = 4;
const F64: u8 = 5;
const TEXT: u8 = 6;
const LIST: u8 = 7;
const OBJECT: u8 = 8;
const INTS: u8 = 9;
const ROWS: u8 = 10;
const TENSOR: u8 = 11;

/// A tag and a 32-bit number.
const HEAD: usize = 5;

/// Writes packed values one after another.
#[derive(Default)]
pub struct Packer(pub Vec<u8>);

impl Packer {
    pub fn null(&mut self) {
        self.0.push(NULL);
    }

    pub fn bool(&mut self, value: bool) {
        self.0.push(if value { TRUE } else { FALSE });
    }

    #[inline]
    pub fn number(&mut self, number: Number) {
        let (tag, bytes) = match number {
            Number::Int(int) if i32::try_from(int).is_ok() => return self.head(I32, int as u32),
            Number::Int(int) => (I64, int.to_le_bytes()),
            Number::Float(float) => (F64, float.to_le_bytes()),
        };
        self.0.push(tag);
        self.0.extend_from_slice(&bytes);
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        self.head(TEXT, text.len() as u32);
        match *text.as_bytes() {
            [letter] => self.0.push(letter),
            _ => self.0.extend_from_slice(text.as_bytes()),
        }
    }

    pub fn tensor(&mut self, tensor: &Tensor) {
        let size = 2 + 4 * tensor.shape().len() + tensor.data().len();
        self.0.reserve(HEAD + size);
        self.head(TENSOR, size as u32);
        self.0.extend([tensor.dtype() as u8, tensor.shape().len() as u8]);
        self.0.extend(tensor.shape().iter().flat_map(|&axis| (axis as u32).to_le_bytes()));
        self.0.extend_from_slice(tensor.data());
    }

    /// A list of whatever `items` writes.
    #[inline]
    pub fn list<T>(&mut self, items: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.0.len();
        self.head(LIST, 0);
        let written = items(self);
        self.compact(start);
        self.close(start);
        written
    }

    /// An object. `fields` writes a text and then a value for each.
    pub fn object<T>(&mut self, fields: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.0.len();
        self.head(OBJECT, 0);
        let written = fields(self);
        self.close(start);
        written
    }

    #[inline]
    fn head(&mut self, tag: u8, number: u32) {
        let [a, b, c, d] = number.to_le_bytes();
        self.0.extend_from_slice(&[tag, a, b, c, d]);
    }

    #[inline]
    fn close(&mut self, start: usize) {
        let size = (self.0.len() - start - HEAD) as u32;
        self.0[start + 1..start + HEAD].copy_from_slice(&size.to_le_bytes());
    }

    /// Drops the items' own tags from a list of small integers or of equal rows.
    fn compact(&mut self, start: usize) {
        let (head, body) = self.0[start..].split_at_mut(HEAD);
        let (tag, size) = match *body {
            [I32, ..] if body.iter().step_by(HEAD).all(|&tag| tag == I32) => {
                let count = body.len() / HEAD;
                (0..count).for_each(|index| {
                    body.copy_within(index * HEAD + 1..(index + 1) * HEAD, index * 4)
                });
                (INTS, count * 4)
            }
            [INTS, a, b, c, d, ..] => {
                let row = u32::from_le_bytes([a, b, c, d]) as usize;
                if !body.chunks(HEAD + row).all(|item| item.starts_with(&[INTS, a, b, c, d])) {
                    return;
                }
                let count = body.len() / (HEAD + row);
                body[..4].copy_from_slice(&(row as u32 / 4).to_le_bytes());
                for index in 0..count {
                    let from = index * (HEAD + row) + HEAD;
                    body.copy_within(from..from + row, 4 + index * row);
                }
                (ROWS, 4 + count * row)
            }
            _ => return,
        };
        head[0] = tag;
        self.0.truncate(start + HEAD + size);
    }
}

/// One packed value, with its insides still unread.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Text(&'a str),
    List(Items<'a>),
    /// Keys and values by turns.
    Object(Items<'a>),
    Ints(&'a [[u8; 4]]),
    Rows(Rows<'a>),
    Tensor(PackedTensor<'a>),
}

/// Lists of small integers, all `width` long.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    pub width: usize,
    pub ints: &'a [[u8; 4]],
}

#[derive(Clone, Copy, Debug)]
pub struct PackedTensor<'a> {
    dtype: Dtype,
    shape: &'a [[u8; 4]],
    data: &'a [u8],
}

impl<'a> PackedTensor<'a> {
    /// `keep` shares or copies the data.
    pub fn unpack(self, keep: impl FnOnce(&'a [u8]) -> Bytes) -> Result<Tensor> {
        let shape = self.shape.iter().map(|&axis| u32::from_le_bytes(axis) as usize);
        Tensor::new(self.dtype, shape.collect(), keep(self.data))
    }
}

impl<'a> Node<'a> {
    /// The first value in `bytes`.
    pub fn read(bytes: &'a [u8]) -> Result<Node<'a>> {
        Items(bytes).next().unwrap_or_else(|| Err(damaged()))
    }

    #[inline]
    fn split(bytes: &'a [u8]) -> Option<(Node<'a>, &'a [u8])> {
        let (&tag, rest) = bytes.split_first()?;
        let scalar = |number, rest| (Node::Number(number), rest);
        match tag {
            NULL => Some((Node::Null, rest)),
            FALSE | TRUE => Some((Node::Bool(tag == TRUE), rest)),
            I32 => rest
                .split_first_chunk()
                .map(|(int, rest)| scalar(Number::Int(i32::from_le_bytes(*int).into()), rest)),
            I64 => rest
                .split_first_chunk()
                .map(|(int, rest)| scalar(Number::Int(i64::from_le_bytes(*int)), rest)),
            F64 => rest
                .split_first_chunk()
                .map(|(float, rest)| scalar(Number::Float(f64::from_le_bytes(*float)), rest)),
            _ => {
                let (size, rest) = rest.split_first_chunk()?;
                let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
                Some((Node::sized(tag, body)?, rest))
            }
        }
    }

    #[inline]
    fn sized(tag: u8, body: &'a [u8]) -> Option<Node<'a>> {
        Some(match tag {
            TEXT => Node::Text(str::from_utf8(body).ok()?),
            LIST => Node::List(Items(body)),
            OBJECT => Node::Object(Items(body)),
            INTS => Node::Ints(body.as_chunks().0),
            ROWS => {
                let (width, ints) = body.as_chunks().0.split_first()?;
                let width = u32::from_le_bytes(*width) as usize;
                (width > 0).then_some(Node::Rows(Rows { width, ints }))?
            }
            TENSOR => {
                let (&[dtype, rank], rest) = body.split_first_chunk()?;
                let (shape, data) = rest.split_at_checked(4 * usize::from(rank))?;
                let dtype = *Dtype::ALL.get(usize::from(dtype))?;
                Node::Tensor(PackedTensor { dtype, shape: shape.as_chunks().0, data })
            }
            _ => return None,
        })
    }

    /// What a message calls a value of this kind.
    pub fn kind(self) -> &'static str {
        match self {
            Node::Null => "null",
            Node::Bool(_) => "a boolean",
            Node::Number(_) => "a number",
            Node::Text(_) => "a string",
            Node::List(_) | Node::Ints(_) | Node::Rows(_) => "an array",
            Node::Object(_) => "an object",
            Node::Tensor(_) => "a tensor",
        }
    }
}

/// Packed values, one after another.
#[derive(Clone, Copy, Debug)]
pub struct Items<'a>(pub &'a [u8]);

impl<'a> Iterator for Items<'a> {
    type Item = Result<Node<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.0.is_empty() {
            return None;
        }
        let split = Node::split(self.0);
        self.0 = split.map_or(&[], |(_, rest)| rest);
        Some(split.map(|(node, _)| node).ok_or_else(damaged))
    }
}

fn damaged() -> String {
    "a packed value is damaged".to_owned()
}
