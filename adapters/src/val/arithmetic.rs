//! jq's operators. Integers stay exact up to 64 bits, then become floats.

use super::{Error, Fallible, Fields, Lazy, Val};
use crate::tensors::elementwise;
use agon_values::Number;
use jaq_core::ops::Math;
use std::collections::BTreeSet;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
use std::rc::Rc;

/// An operation on two integers, unless its result is no 64-bit integer.
#[inline]
pub fn on_ints(op: Math, a: i64, b: i64) -> Option<i64> {
    match op {
        Math::Add => a.checked_add(b),
        Math::Sub => a.checked_sub(b),
        Math::Mul => a.checked_mul(b),
        Math::Div => a.checked_div(b).filter(|quotient| quotient * b == a),
        Math::Rem => a.checked_rem(b),
    }
}

/// An operation on two floats, unless it divides by zero. As in jq, `%` drops fractions first.
#[inline]
pub fn on_floats(op: Math, a: f64, b: f64) -> Option<f64> {
    match op {
        Math::Add => Some(a + b),
        Math::Sub => Some(a - b),
        Math::Mul => Some(a * b),
        Math::Div => (b != 0.0).then(|| a / b),
        Math::Rem => (b.trunc() != 0.0).then(|| a.trunc() % b.trunc()),
    }
}

#[inline]
fn numeric(left: Val, op: Math, right: Val) -> Fallible {
    if let (Val::Int(a), Val::Int(b)) = (&left, &right)
        && let Some(result) = on_ints(op, *a, *b)
    {
        return Ok(Val::Int(result));
    }
    match (left.number(), right.number()) {
        (Some(a), Some(b)) => on_floats(op, a.as_f64(), b.as_f64())
            .map(Val::from)
            .ok_or_else(|| Error::str(format_args!("cannot divide {left} by zero"))),
        _ if elementwise::applies(&left, &right) => elementwise::calculate(&left, op, &right),
        _ => Err(Error::math(left, op, right)),
    }
}

impl Add for Val {
    type Output = Fallible;

    fn add(mut self, right: Val) -> Fallible {
        match (&mut self, right) {
            (Val::Null, right) => return Ok(right),
            (_, Val::Null) => {}
            (Val::Text(text), Val::Text(more)) => Rc::make_mut(text).push_str(&more),
            (Val::List(list), Val::List(more)) => Lazy::edit(list).extend(Lazy::take(more)),
            (Val::Object(object), Val::Object(more)) => Lazy::edit(object).extend(Lazy::take(more)),
            (_, right) => return numeric(self, Math::Add, right),
        }
        Ok(self)
    }
}

impl Sub for Val {
    type Output = Fallible;

    fn sub(self, right: Val) -> Fallible {
        let (Val::List(list), Val::List(unwanted)) = (&self, &right) else {
            return numeric(self, Math::Sub, right);
        };
        #[expect(clippy::mutable_key_type, reason = "decoding a value does not change its order")]
        let unwanted = BTreeSet::from_iter(unwanted.get());
        Ok(list.get().iter().filter(|item| !unwanted.contains(item)).cloned().collect())
    }
}

fn merge(into: &mut Fields, from: Fields) {
    for (key, value) in from {
        match (into.entry(key).or_default(), value) {
            (Val::Object(old), Val::Object(new)) => merge(Lazy::edit(old), Lazy::take(new)),
            (old, new) => *old = new,
        }
    }
}

impl Mul for Val {
    type Output = Fallible;

    fn mul(self, right: Val) -> Fallible {
        match (self, right) {
            (Val::Object(mut object), Val::Object(more)) => {
                merge(Lazy::edit(&mut object), Lazy::take(more));
                Ok(Val::Object(object))
            }
            (Val::Text(text), times) | (times, Val::Text(text)) => {
                match times.number().map(Number::as_f64) {
                    Some(times) if times * text.len() as f64 > f64::from(i32::MAX) => {
                        Err(Error::str("the repeated string is too long"))
                    }
                    Some(times) if times > 0.0 => Ok(text.repeat((times as usize).max(1)).into()),
                    Some(_) => Ok(Val::Null),
                    None => Err(Error::math(Val::Text(text), Math::Mul, times)),
                }
            }
            (left, right) => numeric(left, Math::Mul, right),
        }
    }
}

impl Div for Val {
    type Output = Fallible;

    fn div(self, right: Val) -> Fallible {
        let (Val::Text(text), Val::Text(separator)) = (&self, &right) else {
            return numeric(self, Math::Div, right);
        };
        Ok(if text.is_empty() || separator.is_empty() {
            text.chars().map(|letter| letter.to_string().into()).collect()
        } else {
            text.split(separator.as_str()).map(Val::from).collect()
        })
    }
}

impl Rem for Val {
    type Output = Fallible;

    fn rem(self, right: Val) -> Fallible {
        numeric(self, Math::Rem, right)
    }
}

impl Neg for Val {
    type Output = Fallible;

    fn neg(self) -> Fallible {
        match self {
            Val::Int(_) | Val::Float(_) | Val::Tensor(_) => numeric(Val::Int(0), Math::Sub, self),
            other => Err(other.is_not("a number")),
        }
    }
}
