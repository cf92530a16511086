//! jq's one order over all values. Tensors come last.

use super::{Fields, Val};
use std::cmp::Ordering;

impl Val {
    fn class(&self) -> u8 {
        match self {
            Val::Null => 0,
            Val::Bool(_) => 1,
            Val::Float(float) if float.is_nan() => 2,
            Val::Int(_) | Val::Float(_) => 3,
            Val::Text(_) => 4,
            Val::List(_) => 5,
            Val::Object(_) => 6,
            Val::Tensor(_) => 7,
        }
    }
}

fn sorted(fields: &Fields) -> (Vec<&str>, Vec<&Val>) {
    let mut entries: Vec<_> = fields.iter().map(|(key, value)| (key.as_str(), value)).collect();
    entries.sort_by_key(|&(key, _)| key);
    entries.into_iter().unzip()
}

impl Ord for Val {
    fn cmp(&self, other: &Self) -> Ordering {
        // Past 2^53 an integer may round onto the float, and then the integers decide.
        let mixed = |int: i64, float: f64| {
            (int as f64).total_cmp(&float).then(i128::from(int).cmp(&(float as i128)))
        };
        match (self, other) {
            (Val::Int(a), Val::Int(b)) => a.cmp(b),
            _ if self.class() != other.class() => self.class().cmp(&other.class()),
            (Val::Bool(a), Val::Bool(b)) => a.cmp(b),
            (Val::Int(a), Val::Float(b)) => mixed(*a, *b),
            (Val::Float(a), Val::Int(b)) => mixed(*b, *a).reverse(),
            (Val::Float(a), Val::Float(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
            (Val::Text(a), Val::Text(b)) => a.cmp(b),
            (Val::List(a), Val::List(b)) => a.get().cmp(b.get()),
            (Val::Object(a), Val::Object(b)) => sorted(a.get()).cmp(&sorted(b.get())),
            (Val::Tensor(a), Val::Tensor(b)) => a.cmp(b),
            _ => Ordering::Equal,
        }
    }
}

impl PartialOrd for Val {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Val {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Val {}
