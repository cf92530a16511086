//! From an adapter's text to its one value.

use crate::builtins::{self, WITHHELD};
use crate::rewrite::{constant, rewrite, walk};
use crate::tensors;
use crate::val::Val;
use jaq_core::compile::Undefined;
use jaq_core::load::parse::{Def, Term};
use jaq_core::load::{self, Arena, File, Lexer, Loader, Parser};
use jaq_core::native::Fun;
use jaq_core::{Compiler, Ctx, DataT, Filter, Lut, Vars, data::HasLut};
use rand_chacha::ChaCha8Rng;
use std::cell::RefCell;
use std::collections::BTreeSet;

const VARIABLES: [&str; 2] = ["$obs", "$limits"];
/// jaq takes a syntax tree only as a definition, so the program becomes one of this name.
const MAIN: &str = "__adapter";

/// What one turn's adapters share.
pub struct Turn {
    pub observation: Val,
    pub limits: Val,
    /// What `sample` draws from.
    pub chance: RefCell<ChaCha8Rng>,
    /// Where `debug` and `stderr` write.
    pub log: fn(&str),
}

/// Ties jaq's interpreter to Agon's values and turn.
pub struct Dialect;

#[derive(Clone)]
pub struct Context<'a> {
    lut: &'a Lut<Dialect>,
    pub turn: &'a Turn,
}

impl DataT for Dialect {
    type V<'a> = Val;
    type Data<'a> = Context<'a>;
}

impl<'a> HasLut<'a, Dialect> for Context<'a> {
    fn lut(&self) -> &'a Lut<Dialect> {
        self.lut
    }
}

/// Why a program does not compile.
#[derive(Debug)]
pub struct Mistake {
    /// In bytes, from the start of the program.
    pub offset: usize,
    pub message: String,
}

fn natives() -> impl Iterator<Item = Fun<Dialect>> {
    let jaq = jaq_core::funs().chain(jaq_std::funs()).filter(|(name, ..)| !WITHHELD.contains(name));
    // The first of a name and arity wins.
    own_natives().chain(jaq)
}

fn own_natives() -> impl Iterator<Item = Fun<Dialect>> {
    builtins::all().chain(tensors::all())
}

/// The standard definitions.
pub struct Library(Vec<Def<&'static str>>);

impl Default for Library {
    fn default() -> Self {
        let replaced: BTreeSet<_> =
            own_natives().map(|(name, args, _)| (name, args.len())).collect();
        let kept = |def: &Def| {
            !WITHHELD.contains(&def.name) && !replaced.contains(&(def.name, def.args.len()))
        };
        let own =
            load::parse(include_str!("defs.jq"), |parser| parser.defs()).expect("defs.jq parses");
        Library(jaq_core::defs().chain(jaq_std::defs()).filter(kept).chain(own).collect())
    }
}

/// A program, with just the definitions that it needs, which keeps its snapshot small.
pub struct Parsed<'s> {
    source: &'s str,
    defs: Vec<Def<&'s str>>,
    calls: BTreeSet<&'s str>,
    constants: Vec<(&'s str, Term<&'s str>)>,
}

impl Library {
    pub fn parse<'s>(&self, source: &'s str) -> Result<Parsed<'s>, Mistake> {
        let expected = |what: &str, found: &str| Mistake {
            offset: offset_in(source, found).unwrap_or(source.trim_end().len()),
            message: match found.split_whitespace().next() {
                Some(found) => format!("jq syntax error: expected {what}, found `{found:.20}`"),
                None => format!("jq syntax error: expected {what}, but the program ends"),
            },
        };
        let tokens = Lexer::new(source).lex().map_err(|errors| match errors[0] {
            (load::lex::Expect::Delim(open), _) => Mistake {
                message: format!("jq syntax error: this `{open}` is never closed"),
                ..expected("", open)
            },
            (ref wanted, found) => expected(wanted.as_str(), found),
        })?;
        let mut body = Parser::new(&tokens).parse(Parser::term).map_err(|errors| {
            let (wanted, found) = &errors[0];
            let wanted = match wanted {
                load::parse::Expect::Nothing => "an operator such as `|`",
                other => other.as_str(),
            };
            expected(wanted, found.map_or("", |token| token.0))
        })?;

        let constants = rewrite(&mut body);
        let (mut defs, mut calls) = (Vec::new(), BTreeSet::new());
        let mut keep = |mut def: Def<&'s str>, calls: &mut BTreeSet<&'s str>| {
            walk(&mut def.body, &mut |term| {
                if let Term::Call(name, _) | Term::Str(Some(name), _) = term {
                    calls.insert(name);
                }
            });
            defs.push(def);
        };
        keep(Def { name: MAIN, args: Vec::new(), body }, &mut calls);
        for def in self.0.iter().rev() {
            if calls.contains(def.name) {
                keep(def.clone(), &mut calls);
            }
        }
        defs.reverse();
        Ok(Parsed { source, defs, calls, constants })
    }
}

fn offset_in(source: &str, part: &str) -> Option<usize> {
    part.as_ptr().addr().checked_sub(source.as_ptr().addr()).filter(|&offset| offset < source.len())
}

impl Parsed<'_> {
    pub fn compile(self) -> Result<Compiled, Mistake> {
        let Parsed { source, defs, calls, constants } = self;
        let arena = Arena::default();
        let modules = Loader::new(defs)
            .load(&arena, File { code: MAIN, path: () })
            .expect("a bare name loads");
        let filter = Compiler::default()
            .with_funs(natives().filter(|(name, ..)| calls.contains(name)))
            .with_global_vars(constants.iter().map(|(name, _)| *name).chain(VARIABLES))
            .compile(modules)
            .map_err(|errors| {
                let (name, undefined) = &errors[0].1[0];
                Mistake {
                    offset: offset_in(source, name).unwrap_or(0),
                    message: explain(name, undefined),
                }
            })?;
        let constants = constants.iter().filter_map(|(_, term)| constant(term)).collect();
        Ok(Compiled { filter, constants })
    }
}

fn explain(name: &str, undefined: &Undefined) -> String {
    match undefined {
        _ if WITHHELD.contains(&name) || name == "$ENV" => {
            format!(
                "`{name}` is not available: an adapter sees only its turn, and fails with `error`"
            )
        }
        Undefined::Var => {
            format!("`{name}` is not defined; bind it with `as`, or use `$obs` or `$limits`")
        }
        Undefined::Filter(arity) => {
            let defined = Library::default().0.into_iter().map(|def| (def.name, def.args.len()));
            let known: BTreeSet<_> =
                natives().map(|(name, args, _)| (name, args.len())).chain(defined).collect();
            let arities: Vec<_> = known
                .iter()
                .filter(|known| known.0 == name)
                .map(|known| known.1.to_string())
                .collect();
            if !arities.is_empty() {
                return format!(
                    "`{name}` takes {} arguments, not {arity}; `;` separates them",
                    arities.join(" or ")
                );
            }
            let nearest =
                known.iter().map(|known| (strsim::osa_distance(name, known.0), known.0)).min();
            match nearest.filter(|&(distance, _)| distance <= name.len().div_ceil(3)) {
                Some((_, nearest)) => {
                    format!("there is no function `{name}`; did you mean `{nearest}`?")
                }
                None => format!("there is no function `{name}`; a key is read as `.{name}`"),
            }
        }
        _ => format!("`{name}` is not defined"),
    }
}

pub struct Compiled {
    filter: Filter<Dialect>,
    constants: Vec<Val>,
}

impl Compiled {
    /// The program's value, which must be exactly one.
    pub fn run(&self, turn: &Turn, document: Val) -> Result<Val, String> {
        let variables = self.constants.iter().chain([&turn.observation, &turn.limits]).cloned();
        let context =
            Ctx::<Dialect>::new(Context { lut: &self.filter.lut, turn }, Vars::new(variables));
        let mut values = self.filter.id.run((context, document)).map(|value| {
            value.map_err(|exception| match exception.get_err().map(jaq_core::Error::into_val) {
                Ok(Val::Text(message)) => message.to_string(),
                Ok(other) => format!("error: {other}"),
                Err(_) => "it broke out of the program".to_owned(),
            })
        });
        let value = values.next().ok_or("it gave no value, but must give exactly one")??;
        match values.next().transpose()? {
            Some(_) => {
                Err("it gave several values, but must give exactly one; `[...]` collects them"
                    .to_owned())
            }
            None => Ok(value),
        }
    }
}
