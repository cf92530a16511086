//! Changes to a program's syntax tree before jaq compiles it.

use crate::val::Val;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::ops::Cmp;
use jaq_core::path::{Opt, Part};

type Tree<'s> = Term<&'s str>;

/// Each constant is a variable, and finding one takes a step for each of the others.
const MAX_CONSTANTS: usize = 32;

/// Makes comparisons work on tensors, which jaq's cannot, and lifts constant arrays out of the
/// program, where jaq would rebuild them on every use. Returns those with their variables' names.
pub fn rewrite<'s>(tree: &mut Tree<'s>) -> Vec<(&'s str, Tree<'s>)> {
    let mut redefines_map = false;
    walk(tree, &mut |term| {
        if let Term::Def(defs, _) = term {
            redefines_map |= defs.iter().any(|def| def.name == "map" || def.args.contains(&"map"));
        }
    });
    let mut constants = Vec::new();
    walk(tree, &mut |term| match term {
        Term::BinOp(left, BinaryOp::Cmp(op), right) => {
            let (left, right) = (std::mem::take(&mut **left), std::mem::take(&mut **right));
            *term = comparison(left, *op, right);
        }
        // `map(["N", "E", ...][.])` ends nearly every orders adapter, and runs once for each ant.
        Term::Call(name @ "map", args) if !redefines_map => {
            if let [Term::Path(table, path)] = &mut args[..]
                && let [(Part::Index(Term::Id), Opt::Essential)] = &path.0[..]
                && constant(table).is_some()
            {
                (*name, *args) = ("!look_up", vec![std::mem::take(&mut **table)]);
            }
        }
        Term::Arr(Some(_)) if constants.len() < MAX_CONSTANTS && constant(term).is_some() => {
            let name: &str = format!("$!{}", constants.len()).leak();
            constants.push((name, std::mem::replace(term, Term::Var(name))));
        }
        _ => {}
    });
    constants
}

fn comparison<'s>(left: Tree<'s>, op: Cmp, right: Tree<'s>) -> Tree<'s> {
    let name = match op {
        Cmp::Eq => "!==",
        Cmp::Ne => "!!=",
        Cmp::Lt => "!<",
        Cmp::Le => "!<=",
        Cmp::Gt => "!>",
        Cmp::Ge => "!>=",
    };
    // Most filters are like `.[2] == 0`. As one call on one constant, it takes a third of the time.
    if let Term::Path(subject, path) = &left
        && let (Term::Id, [(Part::Index(key), Opt::Essential)]) = (&**subject, &path.0[..])
        && constant(key).and(constant(&right)).is_some()
    {
        let both = Term::BinOp(key.clone().into(), BinaryOp::Comma, right.into());
        return Term::Call(name, vec![Term::Arr(Some(both.into()))]);
    }
    Term::Call(name, vec![left, right])
}

/// The value of a term made of plain numbers, strings and arrays.
pub fn constant(term: &Tree) -> Option<Val> {
    match term {
        Term::Num(text) => jaq_core::ValT::from_num(text).ok(),
        Term::Neg(number) => (-constant(number)?).ok(),
        Term::Str(None, parts) => match parts[..] {
            [StrPart::Str(text)] => Some(text.into()),
            _ => None,
        },
        Term::Arr(items) => {
            let (mut values, mut todo) = (Vec::new(), Vec::from_iter(items.as_deref()));
            while let Some(item) = todo.pop() {
                match item {
                    Term::BinOp(first, BinaryOp::Comma, second) => {
                        todo.extend([&**second, &**first])
                    }
                    _ => values.push(constant(item)?),
                }
            }
            Some(values.into())
        }
        _ => None,
    }
}

/// Visits a term, then whatever is within it after the visit.
pub fn walk<'s>(term: &mut Tree<'s>, visit: &mut impl FnMut(&mut Tree<'s>)) {
    let mut todo = vec![term];
    while let Some(term) = todo.pop() {
        visit(term);
        match term {
            Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => {}
            Term::Str(_, parts) => todo.extend(parts.iter_mut().filter_map(|part| match part {
                StrPart::Term(term) => Some(term),
                _ => None,
            })),
            Term::Arr(items) => todo.extend(items.as_deref_mut()),
            Term::Obj(entries) => todo
                .extend(entries.iter_mut().flat_map(|(key, value)| value.iter_mut().chain([key]))),
            Term::Neg(inner) | Term::Label(_, inner) => todo.push(inner),
            Term::BinOp(left, op, right) => {
                if let BinaryOp::Pipe(Some(pattern)) = op {
                    keys_of(pattern, &mut todo);
                }
                todo.extend([&mut **left, &mut **right]);
            }
            Term::Fold(_, source, pattern, args) => {
                keys_of(pattern, &mut todo);
                todo.extend(args.iter_mut().chain([&mut **source]));
            }
            Term::TryCatch(body, handler) => {
                todo.extend(handler.as_deref_mut().into_iter().chain([&mut **body]))
            }
            Term::IfThenElse(branches, otherwise) => {
                todo.extend(branches.iter_mut().flat_map(|(condition, then)| [condition, then]));
                todo.extend(otherwise.as_deref_mut());
            }
            Term::Def(defs, rest) => {
                todo.extend(defs.iter_mut().map(|def| &mut def.body).chain([&mut **rest]))
            }
            Term::Call(_, args) => todo.extend(args),
            Term::Path(subject, path) => {
                todo.push(subject);
                for (part, _) in &mut path.0 {
                    match part {
                        Part::Index(index) => todo.push(index),
                        Part::Range(start, end) => todo.extend(start.iter_mut().chain(end)),
                    }
                }
            }
        }
    }
}

fn keys_of<'t, 's>(pattern: &'t mut Pattern<&'s str>, keys: &mut Vec<&'t mut Tree<'s>>) {
    match pattern {
        Pattern::Var(_) => {}
        Pattern::Arr(items) => items.iter_mut().for_each(|item| keys_of(item, keys)),
        Pattern::Obj(entries) => entries.iter_mut().for_each(|(key, value)| {
            keys.push(key);
            keys_of(value, keys);
        }),
    }
}
