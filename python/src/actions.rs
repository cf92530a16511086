//! One of a step's arguments, as `agon.actions` leaves it.

use crate::arrays::Lent;
use agon_training::{Given, Item};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

pub enum Held {
    Stacked(Lent),
    Listed(Vec<Entry>),
}

pub enum Entry {
    Array(Lent),
    Json(String),
    Unusable(String),
}

impl Held {
    /// An array, or a list of arrays, JSON texts, and the exceptions of what is neither.
    pub fn of(value: &Bound<PyAny>) -> PyResult<Held> {
        let Ok(list) = value.cast::<PyList>() else {
            return Ok(match Lent::of(value)? {
                Ok(lent) => Held::Stacked(lent),
                Err(why) => {
                    Held::Listed((0..value.len()?).map(|_| Entry::Unusable(why.clone())).collect())
                }
            });
        };
        let entry = |item: Bound<PyAny>| {
            Ok(if item.is_instance_of::<PyString>() {
                Entry::Json(item.extract()?)
            } else if item.is_instance_of::<PyException>() {
                Entry::Unusable(item.to_string())
            } else {
                Lent::of(&item)?.map_or_else(Entry::Unusable, Entry::Array)
            })
        };
        list.iter().map(entry).collect::<PyResult<_>>().map(Held::Listed)
    }

    pub fn given(&self) -> Given<'_> {
        match self {
            Held::Stacked(lent) => Given::Stacked(lent.view()),
            Held::Listed(entries) => Given::Listed(entries.iter().map(Entry::item).collect()),
        }
    }
}

impl Entry {
    fn item(&self) -> Item<'_> {
        match self {
            Entry::Array(lent) => Item::Array(lent.view()),
            Entry::Json(json) => Item::Json(json),
            Entry::Unusable(why) => Item::Unusable(why),
        }
    }
}
