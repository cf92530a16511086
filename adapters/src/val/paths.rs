//! Reading and updating the parts of a value, as jaq's interpreter asks.

use super::{Error, Fallible, Fields, Lazy, Val};
use crate::tensors;
use jaq_core::box_iter::{BoxIter, box_once};
use jaq_core::path::Opt;
use jaq_core::val::Range;
use jaq_core::{Exn, ValT, ValX};
use std::rc::Rc;

/// Assigning further than this past an array's end is surely a slip.
const LONGEST_GAP: usize = 1 << 24;

/// Where an index falls. Negative ones count from the end.
pub fn position(index: i64, len: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok()
}

pub fn span(range: Range<&Val>, len: usize) -> Fallible<std::ops::Range<usize>> {
    let end = |end: Option<&Val>, open: usize, round: fn(f64) -> f64| match end {
        None | Some(Val::Null) => Ok(open),
        Some(end) => {
            let index =
                round(end.number().ok_or_else(|| end.is_not("the end of a slice"))?.as_f64())
                    as i64;
            Ok(position(index.min(len as i64), len).unwrap_or(0))
        }
    };
    let start = end(range.start, 0, f64::floor)?;
    Ok(start..end(range.end, len, f64::ceil)?.max(start))
}

/// The ends of a slice that `path(.[1:2])` wrote as an object.
fn ends(slice: &Lazy<Fields>) -> Range<&Val> {
    slice.get().get(&"start".to_owned())..slice.get().get(&"end".to_owned())
}

impl ValT for Val {
    fn from_num(text: &str) -> Fallible {
        text.parse()
            .map(Val::Int)
            .or_else(|_| text.parse::<f64>().map(Val::from).map_err(Error::str))
    }

    fn from_map<I: IntoIterator<Item = (Val, Val)>>(entries: I) -> Fallible {
        let entry = |(key, value)| match key {
            Val::Text(key) => Ok((key, value)),
            other => Err(other.is_not("an object's key, which is a string")),
        };
        entries.into_iter().map(entry).collect::<Fallible<Fields>>().map(Val::from)
    }

    fn key_values(self) -> BoxIter<'static, Fallible<(Val, Val)>> {
        match self {
            Val::Object(object) => Box::new(
                Lazy::take(object).into_iter().map(|(key, value)| Ok((Val::Text(key), value))),
            ),
            other => {
                Box::new(other.values().enumerate().map(|(index, item)| Ok((index.into(), item?))))
            }
        }
    }

    fn values(self) -> BoxIter<'static, Fallible> {
        match self {
            Val::List(list) => {
                Box::new((0..list.get().len()).map(move |index| Ok(list.get()[index].clone())))
            }
            Val::Object(object) => Box::new(Lazy::take(object).into_values().map(Ok)),
            Val::Tensor(tensor) if !tensor.shape().is_empty() => {
                Box::new((0..tensor.shape()[0]).map(move |index| tensors::row(&tensor, index)))
            }
            other => box_once(Err(other.is_not("an array or object to iterate over"))),
        }
    }

    fn index(self, index: &Val) -> Fallible {
        let found = match (&self, index) {
            (Val::List(list), Val::Int(index)) => {
                position(*index, list.get().len()).and_then(|index| list.get().get(index))
            }
            (Val::Object(object), Val::Text(key)) => object.get().get(key),
            (Val::Null, _) => None,
            (Val::List(_), Val::List(_)) => return crate::builtins::indices(&self, index),
            (Val::List(_) | Val::Text(_), Val::Object(slice)) => return self.range(ends(slice)),
            (Val::Tensor(tensor), Val::Text(key)) if **key == "shape" => {
                return Ok(tensors::shape(tensor));
            }
            (Val::Tensor(tensor), Val::Text(key)) if **key == "dtype" => {
                return Ok(tensor.dtype().name().into());
            }
            (Val::Tensor(tensor), Val::Int(index)) if !tensor.shape().is_empty() => {
                let rows = tensor.shape()[0];
                return position(*index, rows)
                    .filter(|&row| row < rows)
                    .map_or(Ok(Val::Null), |row| tensors::row(tensor, row));
            }
            _ => return Err(Error::index(self, index.clone())),
        };
        Ok(found.cloned().unwrap_or_default())
    }

    fn range(self, range: Range<&Val>) -> Fallible {
        match &self {
            Val::Null => Ok(self),
            Val::List(list) => Ok(list.get()[span(range, list.get().len())?].to_vec().into()),
            Val::Text(text) => {
                let span = span(range, text.chars().count())?;
                Ok(String::from_iter(text.chars().take(span.end).skip(span.start)).into())
            }
            Val::Tensor(tensor) if !tensor.shape().is_empty() => {
                tensors::rows(tensor, span(range, tensor.shape()[0])?).map(Val::from)
            }
            _ => Err(self.is_not("an array or string to slice")),
        }
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Val>>>(
        self,
        opt: Opt,
        update: impl Fn(Val) -> I,
    ) -> ValX<'a, Val> {
        match self {
            Val::List(list) => Lazy::take(list).into_iter().flat_map(update).collect(),
            Val::Object(object) => {
                let entries = Lazy::take(object).into_iter();
                let updated = entries.filter_map(|(key, value)| {
                    Some(update(value).next()?.map(|value| (key, value)))
                });
                updated.collect::<Result<Fields, _>>().map(Val::from)
            }
            other => opt.fail(other, unchangeable),
        }
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Val>>>(
        mut self,
        index: &Val,
        opt: Opt,
        update: impl Fn(Val) -> I,
    ) -> ValX<'a, Val> {
        let update_one = |old: Option<&mut Val>| {
            update(old.map(std::mem::take).unwrap_or_default()).next().transpose()
        };
        match (&mut self, index) {
            (Val::Null, Val::Text(key)) => {
                return Ok(update_one(None)?
                    .map_or(Val::Null, |new| Fields::from_iter([(Rc::clone(key), new)]).into()));
            }
            (Val::Null, Val::Int(_)) => {
                let list = Val::from(Vec::new()).map_index(index, opt, update)?;
                return Ok(if list.items()?.is_empty() { Val::Null } else { list });
            }
            (Val::Object(object), Val::Text(key)) => {
                let fields = Lazy::edit(object);
                match update_one(fields.get_mut(key))? {
                    Some(new) => fields.insert(Rc::clone(key), new),
                    None => fields.shift_remove(key),
                };
            }
            (Val::List(list), Val::Int(wanted)) => {
                let items = Lazy::edit(list);
                let Some(index) = position(*wanted, items.len())
                    .filter(|&index| index < items.len() + LONGEST_GAP)
                else {
                    return opt.fail(self, |_| {
                        Error::str(format_args!("the index {wanted} is out of range")).into()
                    });
                };
                match update_one(items.get_mut(index))? {
                    Some(new) => {
                        items.resize(items.len().max(index + 1), Val::Null);
                        items[index] = new;
                    }
                    None if index < items.len() => drop(items.remove(index)),
                    None => {}
                }
            }
            (Val::List(_) | Val::Null, Val::Object(slice)) => {
                return self.map_range(ends(slice), opt, update);
            }
            (Val::Tensor(_), _) => return opt.fail(self, unchangeable),
            _ => return opt.fail(self, |value| Error::index(value, index.clone()).into()),
        }
        Ok(self)
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Val>>>(
        self,
        range: Range<&Val>,
        opt: Opt,
        update: impl Fn(Val) -> I,
    ) -> ValX<'a, Val> {
        let mut items = match self {
            Val::List(list) => Lazy::take(list),
            Val::Null => Vec::new(),
            other => return opt.fail(other, unchangeable),
        };
        let span = span(range, items.len())?;
        let new = update(items[span.clone()].to_vec().into()).next().transpose()?;
        items.splice(span, new.as_ref().map_or(Ok(&[][..]), Val::items)?.iter().cloned());
        Ok(items.into())
    }

    fn as_bool(&self) -> bool {
        !matches!(self, Val::Null | Val::Bool(false))
    }

    fn into_string(self) -> Val {
        match self {
            Val::Text(_) => self,
            _ => self.to_json().unwrap_or_else(|_| self.to_string()).into(),
        }
    }
}

fn unchangeable<'a>(value: Val) -> Exn<'a, Val> {
    match value {
        Val::Tensor(_) => {
            Error::str("a tensor cannot be changed in place; use arithmetic, or `to_list` first")
                .into()
        }
        _ => value.is_not("an array or object to update").into(),
    }
}
