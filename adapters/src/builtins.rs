//! The builtins that jaq leaves to the value type, and those in which Agon parts from jaq.

use crate::compile::Dialect;
use crate::tensors::elementwise;
use crate::val::{Error, Fallible, Val};
use jaq_core::native::{Fun, v};
use jaq_core::ops::Cmp;
use jaq_core::{Native, RunPtr, ValT};

/// Nothing outside the turn may reach an adapter.
pub const WITHHELD: [&str; 8] =
    ["env", "now", "input", "inputs", "halt", "halt_error", "localtime", "strflocaltime"];

/// A table of builtins, each a name and a body over its input and its arguments' values.
macro_rules! builtins {
    ($($name:literal |$input:pat_param $(, $arg:ident)*| $body:expr,)*) => {
        [$({
            const ARITY: usize = <[&str]>::len(&[$(stringify!($arg)),*]);
            let run: jaq_core::RunPtr<$crate::compile::Dialect> = |call| {
                let [$($arg),*] = $crate::builtins::arguments::<ARITY>(call.0);
                let body = |$input: Val| -> $crate::val::Fallible<_> { $body };
                jaq_core::native::bome(body(call.1).map(Val::from))
            };
            ($name, jaq_core::native::v(ARITY), jaq_core::Native::<$crate::compile::Dialect>::new(run))
        }),*]
    };
}
pub(crate) use builtins;

pub fn arguments<const N: usize>(mut context: jaq_core::Ctx<Dialect>) -> [Val; N] {
    let mut last_first = std::array::from_fn(|_| context.pop_var());
    last_first.reverse();
    last_first
}

/// These replace jaq's builtins and definitions of the same name and arity. Names that start with
/// `!` cannot be typed: `rewrite` puts them in.
pub fn all() -> impl Iterator<Item = Fun<Dialect>> {
    let plain = builtins! {
        "null" |_| Ok(Val::Null),
        "true" |_| Ok(true),
        "false" |_| Ok(false),
        "not" |value| Ok(!value.as_bool()),
        "nan" |_| Ok(f64::NAN),
        "infinite" |_| Ok(f64::INFINITY),
        "isnan" |value| Ok(matches!(value, Val::Float(float) if float.is_nan())),
        "type" |value| Ok(value.kind()),
        "isobject" |value| Ok(matches!(value, Val::Object(_))),
        "length" |value| length(&value),
        "has" |value, key| has(&value, &key),
        "reverse" |value| reverse(&value),
        "contains" |value, part| Ok(contains(&value, &part)),
        "indices" |value, part| indices(&value, &part),
        "bsearch" |list, item| Ok(list.items()?.binary_search(&item).map_or_else(|at| -1 - at as isize, |at| at as isize)),
        "tojson" |value| value.to_json(),
        "fromjson" |text| Val::from_json(text.text()?),
        "!==" |_, a, b| compare(&a, Cmp::Eq, &b),
        "!!=" |_, a, b| compare(&a, Cmp::Ne, &b),
        "!<" |_, a, b| compare(&a, Cmp::Lt, &b),
        "!<=" |_, a, b| compare(&a, Cmp::Le, &b),
        "!>" |_, a, b| compare(&a, Cmp::Gt, &b),
        "!>=" |_, a, b| compare(&a, Cmp::Ge, &b),
        "!==" |value, test| compare_entry(value, Cmp::Eq, &test),
        "!!=" |value, test| compare_entry(value, Cmp::Ne, &test),
        "!<" |value, test| compare_entry(value, Cmp::Lt, &test),
        "!<=" |value, test| compare_entry(value, Cmp::Le, &test),
        "!>" |value, test| compare_entry(value, Cmp::Gt, &test),
        "!>=" |value, test| compare_entry(value, Cmp::Ge, &test),
        "!look_up" |keys, table| keys.values().map(|key| table.clone().index(&key?)).collect::<Fallible>(),
    };
    let logging: [(_, RunPtr<Dialect>); 2] = [
        ("debug_empty", |call| log(&call, format!("[\"DEBUG:\",{}]\n", shown(&call.1)))),
        ("stderr_empty", |call| {
            log(&call, call.1.text().map_or_else(|_| shown(&call.1), |text| text.to_string()))
        }),
    ];
    // jaq defines it in jq, which is most of what a `select` costs.
    let empty = Native::<Dialect>::new(|_| Box::new(std::iter::empty()))
        .with_paths(|_| Box::new(std::iter::empty()))
        .with_update(|call, _| jaq_core::native::bome(Ok(call.1)));
    let logging = logging.map(|(name, run)| (name, v(0), Native::<Dialect>::new(run)));
    plain.into_iter().chain(logging).chain([("empty", v(0), empty)])
}

fn shown(value: &Val) -> String {
    match value {
        Val::Tensor(tensor) => format!("\"{tensor}\""),
        _ => value.to_json().unwrap_or_else(|_| value.to_string()),
    }
}

fn log<'a>(call: &jaq_core::Cv<'a, Dialect>, text: String) -> jaq_core::ValXs<'a, Val> {
    (call.0.data().turn.log)(&text);
    Box::new(std::iter::empty())
}

fn compare(a: &Val, op: Cmp, b: &Val) -> Fallible {
    match (a, b) {
        // Sorting needs NaN to equal itself, but to jq's operators it is below itself.
        (Val::Float(a), Val::Float(b)) if a.is_nan() && b.is_nan() => Ok(op.run(&0, &1).into()),
        _ if elementwise::applies(a, b) => elementwise::compare(a, op, b),
        _ => Ok(op.run(a, b).into()),
    }
}

/// `test` is a key, and what to compare the value's entry with.
fn compare_entry(value: Val, op: Cmp, test: &Val) -> Fallible {
    let [key, other] = test.items()? else { unreachable!("`rewrite` gives both") };
    compare(&value.index(key)?, op, other)
}

fn length(value: &Val) -> Fallible {
    Ok(match value {
        Val::Null => Val::Int(0),
        Val::Int(_) | Val::Float(_) => value.clone().max((-value.clone())?),
        Val::Text(text) => text.chars().count().into(),
        Val::List(list) => list.get().len().into(),
        Val::Object(object) => object.get().len().into(),
        Val::Tensor(tensor) if !tensor.shape().is_empty() => tensor.shape()[0].into(),
        _ => return Err(Error::str(format_args!("{value} has no length"))),
    })
}

fn has(value: &Val, key: &Val) -> Fallible<bool> {
    match (value, key) {
        (Val::Object(object), Val::Text(key)) => Ok(object.get().contains_key(key)),
        (Val::List(list), Val::Int(index)) => Ok((0..list.get().len() as i64).contains(index)),
        (Val::Null, _) => Ok(false),
        _ => Err(Error::index(value.clone(), key.clone())),
    }
}

fn reverse(value: &Val) -> Fallible {
    match value {
        Val::Null => Ok(Vec::new().into()),
        _ => Ok(value.items()?.iter().rev().cloned().collect()),
    }
}

fn contains(whole: &Val, part: &Val) -> bool {
    match (whole, part) {
        (Val::Text(whole), Val::Text(part)) => whole.contains(part.as_str()),
        (Val::List(whole), Val::List(part)) => {
            part.get().iter().all(|part| whole.get().iter().any(|item| contains(item, part)))
        }
        (Val::Object(whole), Val::Object(part)) => part
            .get()
            .iter()
            .all(|(key, part)| whole.get().get(key).is_some_and(|value| contains(value, part))),
        _ => whole == part,
    }
}

pub fn indices(whole: &Val, part: &Val) -> Fallible {
    fn starts<T: PartialEq>(whole: &[T], part: &[T]) -> Val {
        let windows = whole.windows(part.len().max(1)).enumerate();
        windows.filter(|(_, window)| *window == part).map(|(start, _)| start.into()).collect()
    }
    let letters = |text: &str| Vec::from_iter(text.chars());
    Ok(match (whole, part) {
        (Val::Null, _) => Val::Null,
        (Val::Text(whole), Val::Text(part)) => starts(&letters(whole), &letters(part)),
        (Val::List(whole), Val::List(part)) => starts(whole.get(), part.get()),
        (Val::List(whole), item) => starts(whole.get(), std::slice::from_ref(item)),
        _ => return Err(Error::index(whole.clone(), part.clone())),
    })
}
