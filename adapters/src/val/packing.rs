//! Values in and out of their packed form. Only what a program reads is decoded.

use super::{Error, Fallible, Fields, Val};
use agon_values::{Items, MAX_DEPTH, Node, Number, Packer};
use bytes::Bytes;
use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

/// A list or object that is decoded, one level deep, when it is first read.
#[derive(Clone, Debug)]
pub struct Lazy<T> {
    /// Empty once the value has been changed, or if it never was packed.
    packed: Bytes,
    value: OnceCell<T>,
}

pub trait Unpack: Clone {
    fn unpack(packed: &Bytes) -> Self;
}

impl<T: Unpack> Lazy<T> {
    pub fn ready(value: T) -> Rc<Self> {
        Rc::new(Lazy { packed: Bytes::new(), value: value.into() })
    }

    fn unread(packed: Bytes) -> Rc<Self> {
        Rc::new(Lazy { packed, value: OnceCell::new() })
    }

    pub fn get(&self) -> &T {
        self.value.get_or_init(|| T::unpack(&self.packed))
    }

    /// The packed form, from which tensor builtins read points and runs directly.
    pub fn node(&self) -> Option<Node<'_>> {
        Node::read(Some(&self.packed).filter(|packed| !packed.is_empty())?).ok()
    }

    pub fn edit(this: &mut Rc<Self>) -> &mut T {
        this.get();
        let lazy = Rc::make_mut(this);
        lazy.packed.clear();
        lazy.value.get_mut().expect("`get` filled it")
    }

    pub fn take(this: Rc<Self>) -> T {
        this.get();
        Rc::unwrap_or_clone(this).value.into_inner().expect("`get` filled it")
    }
}

const WELL_PACKED: &str = "only `Packer` writes packed values";

/// The values in `items`, which lie within `owner`.
fn unpack_all<'a>(owner: &'a Bytes, mut items: Items<'a>) -> impl Iterator<Item = Val> {
    std::iter::from_fn(move || {
        let from = items.0;
        let node = items.next()?.expect(WELL_PACKED);
        let bytes = || owner.slice_ref(&from[..from.len() - items.0.len()]);
        Some(match node {
            Node::Null => Val::Null,
            Node::Bool(value) => value.into(),
            Node::Number(number) => number.into(),
            Node::Text(text) => text.into(),
            Node::List(_) | Node::Ints(_) | Node::Rows(_) => Val::List(Lazy::unread(bytes())),
            Node::Object(_) => Val::Object(Lazy::unread(bytes())),
            Node::Tensor(tensor) => {
                tensor.unpack(|data| owner.slice_ref(data)).expect(WELL_PACKED).into()
            }
        })
    })
}

impl Unpack for Vec<Val> {
    fn unpack(packed: &Bytes) -> Self {
        let row = |ints: &[[u8; 4]]| {
            Vec::from_iter(ints.iter().map(|&int| Val::Int(i32::from_le_bytes(int).into())))
        };
        match Node::read(packed) {
            Ok(Node::Ints(ints)) => row(ints),
            Ok(Node::Rows(rows)) => {
                rows.ints.chunks(rows.width).map(|ints| row(ints).into()).collect()
            }
            Ok(Node::List(items)) => unpack_all(packed, items).collect(),
            _ => unreachable!("{WELL_PACKED}"),
        }
    }
}

impl Unpack for Fields {
    fn unpack(packed: &Bytes) -> Self {
        let Ok(Node::Object(items)) = Node::read(packed) else { unreachable!("{WELL_PACKED}") };
        let mut items = unpack_all(packed, items);
        std::iter::from_fn(|| Some((items.next()?.text().ok()?.clone(), items.next()?))).collect()
    }
}

impl Val {
    /// The first value that a [`Packer`] wrote.
    pub fn unpack(packed: &Bytes) -> Val {
        unpack_all(packed, Items(packed)).next().expect(WELL_PACKED)
    }

    pub fn pack(&self, out: &mut Packer) -> Result<(), String> {
        self.pack_within(out, MAX_DEPTH)
    }

    fn pack_within(&self, out: &mut Packer, levels: usize) -> Result<(), String> {
        let deeper = || {
            levels
                .checked_sub(1)
                .ok_or_else(|| format!("a value nests deeper than {MAX_DEPTH} levels"))
        };
        match self {
            Val::Null => out.null(),
            Val::Bool(value) => out.bool(*value),
            Val::Int(int) => out.number(Number::Int(*int)),
            Val::Float(float) => out.number(Number::Float(*float)),
            Val::Text(text) => out.text(text),
            Val::Tensor(tensor) => out.tensor(tensor),
            Val::List(list) if !list.packed.is_empty() => out.0.extend_from_slice(&list.packed),
            Val::Object(object) if !object.packed.is_empty() => {
                out.0.extend_from_slice(&object.packed)
            }
            Val::List(list) => {
                let levels = deeper()?;
                out.list(|out| {
                    list.get().iter().try_for_each(|item| item.pack_within(out, levels))
                })?
            }
            Val::Object(object) => {
                let levels = deeper()?;
                out.object(|out| {
                    object.get().iter().try_for_each(|(key, value)| {
                        out.text(key);
                        value.pack_within(out, levels)
                    })
                })?
            }
        }
        Ok(())
    }

    /// Gives `read` this value in packed form.
    pub fn with_node<T>(&self, read: impl FnOnce(Node) -> Result<T, String>) -> Fallible<T> {
        let mut packer = Packer::default();
        self.pack(&mut packer).and_then(|()| read(Node::read(&packer.0)?)).map_err(Error::str)
    }

    pub fn to_json(&self) -> Fallible<String> {
        self.with_node(|node| serde_json::to_string(&node).map_err(|error| error.to_string()))
    }

    pub fn from_json(text: &str) -> Fallible {
        let mut packer = Packer::default();
        packer
            .json(text)
            .map_err(|why| Error::str(format_args!("cannot read {text:.20?} as JSON: {why}")))?;
        Ok(Val::unpack(&packer.0.into()))
    }
}

/// Cut short, since jaq shows values only inside error messages.
impl fmt::Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 40;
        match self {
            Val::Tensor(tensor) => write!(f, "a tensor {tensor}"),
            Val::Float(float) if !float.is_finite() => float.fmt(f),
            _ => match self.to_json() {
                Ok(json) if json.chars().nth(SHOWN).is_some() => write!(f, "{json:.SHOWN$}..."),
                Ok(json) => f.write_str(&json),
                Err(_) => f.write_str(self.kind()),
            },
        }
    }
}
