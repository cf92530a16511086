//! Reading JSON so that every fault is found, each with its path. Serde stops at the first.

use serde::de::value::{Error as NameError, StrDeserializer};
use serde::de::{DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// Entries and keys past this many are not looked at. They are already a fault.
const LOOKED_AT: usize = 12;

pub type Faults = RefCell<Vec<String>>;

/// A value, or the place where one is missing. Reading it gives `None` after noting a fault.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// `None` for null too.
    json: Option<&'a str>,
    parent: Option<&'a Part<'a>>,
    step: Step<'a>,
    faults: &'a Faults,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// The path, such as `$.attacks[0].troops`.
impl Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.parent, self.step) {
            (None, _) => f.write_str("$"),
            (Some(parent), Step::Key(key)) => write!(f, "{parent}.{key:.40}"),
            (Some(parent), Step::Index(index)) => write!(f, "{parent}[{index}]"),
        }
    }
}

impl<'a> Part<'a> {
    pub fn root(json: &'a str, faults: &'a Faults) -> Part<'a> {
        Part { json: Some(json), parent: None, step: Step::Index(0), faults }
    }

    pub fn fault<T>(&self, what: impl Display) -> Option<T> {
        self.faults.borrow_mut().push(format!("{self}: {what}"));
        None
    }

    /// Passes on a value that `holds`, and notes a fault otherwise.
    pub fn require<T>(&self, value: T, holds: bool, otherwise: fmt::Arguments) -> Option<T> {
        if holds { Some(value) } else { self.fault(otherwise) }
    }

    pub fn if_given(self) -> Option<Self> {
        self.json.map(|_| self)
    }

    pub fn read<T: serde::Deserialize<'a>, U>(
        &self,
        wanted: impl Display,
        accept: impl FnOnce(T) -> Option<U>,
    ) -> Option<U> {
        let Some(json) = self.json else {
            return self.fault(format_args!("it is missing; give {wanted}"));
        };
        let value = serde_json::from_str(json).ok().and_then(accept);
        value.or_else(|| self.fault(format_args!("it is {json:.40}, but must be {wanted}")))
    }

    /// As in JSON Schema, 3.0 is a whole number.
    pub fn whole(&self, range: RangeInclusive<i32>) -> Option<i32> {
        let wanted = format_args!("a whole number from {} to {}", range.start(), range.end());
        self.read(wanted, |number: f64| whole(number).filter(|int| range.contains(int)))
    }

    /// One of an enum's names, in any letter case.
    pub fn name<T: DeserializeOwned>(&self, wanted: &str) -> Option<T> {
        self.read(wanted, |name: String| {
            T::deserialize(StrDeserializer::<NameError>::new(&name.to_lowercase())).ok()
        })
    }

    /// An object's values under these keys. Any other key is a fault, and so is one given twice.
    pub fn fields<const N: usize>(&'a self, keys: [&'static str; N]) -> Option<[Part<'a>; N]> {
        let listed = fmt::from_fn(|f| f.write_str(&keys.join(", ")));
        let Fields(given) = self.read(format_args!("an object with {listed}"), Some)?;
        let mut found = [None; N];
        for (key, value) in &given {
            let part = self.child(Step::Key(key), None);
            match keys.iter().position(|known| known == key) {
                None => part.fault(format_args!("there is no such key; the keys are {listed}")),
                Some(index) => {
                    found[index].replace(*value).and_then(|_| part.fault::<()>("it is given twice"))
                }
            };
        }
        Some(std::array::from_fn(|index| self.child(Step::Key(keys[index]), found[index])))
    }

    /// The entries that `each` accepts, of a list of at most `most`. One that is left out is empty.
    pub fn list<T>(&'a self, most: usize, each: impl FnMut(Part<'a>) -> Option<T>) -> Vec<T> {
        let entries: Vec<&RawValue> =
            self.if_given().and_then(|list| list.read("an array", Some)).unwrap_or_default();
        let count = entries.len();
        self.require(
            (),
            count <= most,
            format_args!("it has {count} entries, but may have {most}"),
        );
        let parts = entries.into_iter().take(LOOKED_AT).enumerate();
        parts
            .map(|(index, entry)| self.child(Step::Index(index), Some(entry)))
            .filter_map(each)
            .collect()
    }

    fn child<'b>(&'b self, step: Step<'b>, value: Option<&'b RawValue>) -> Part<'b> {
        let json = value.map(RawValue::get).filter(|&json| json != "null");
        Part { json, parent: Some(self), step, faults: self.faults }
    }
}

pub fn whole(number: f64) -> Option<i32> {
    Some(number as i32).filter(|&int| f64::from(int) == number)
}

/// An object's first fields, repeated keys too.
struct Fields<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'de> serde::Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        #[derive(serde::Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
        while let Some((Key(key), value)) = fields.next_entry()? {
            self.0.extend((self.0.len() < LOOKED_AT).then_some((key, value)));
        }
        Ok(self)
    }
}
