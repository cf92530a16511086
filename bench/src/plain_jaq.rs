//! The yardstick for adapters: native jaq, with a tensor as `{shape, data}` and bulk builtins.
//! It trusts its input, so it checks nothing.

use agon_agent::{Dtype, Ports, Tensor, Value};
use jaq_core::load::{Arena, File, Loader};
use jaq_core::native::{Fun, bome, v};
use jaq_core::{Compiler, Ctx, Native, RunPtr, ValT as _, Vars, data::JustLut};
use jaq_json::Val;

type Data = JustLut<Val>;
type Filter = jaq_core::Filter<Data>;

const PLANES: &str = "
    .size as $s
    | [ (.mine | scatter($s)), (.foes | scatter($s)), (.food | scatter($s)),
        ([.hills[] | select(.[2] == 0)] | scatter($s)), ([.hills[] | select(.[2] != 0)] | scatter($s)),
        (.water.rle | rle_expand($s)), (.vis.rle | rle_expand($s)) ]
    | stack | .shape |= [1] + .";
const ORDERS: &str = r#"argmax_at($obs.mine) | map(["N", "E", "S", "W", "-"][.])"#;

pub struct Pipeline([Filter; 2]);

impl Pipeline {
    pub fn compile() -> Pipeline {
        Pipeline([PLANES, ORDERS].map(|code| {
            let (arena, defs) = (Arena::default(), jaq_core::defs().chain(jaq_std::defs()));
            let loader = Loader::new(defs.chain(jaq_json::defs()));
            let modules = loader.load(&arena, File { code, path: () }).expect("it parses");
            let funs = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
            let compiler = Compiler::default().with_funs(funs.chain(builtins()));
            compiler.with_global_vars(["$obs"]).compile(modules).expect("it compiles")
        }))
    }

    /// From an observation, through the reflex agent, to orders.
    pub fn turn(&self, observation: &str) -> String {
        let seen = jaq_json::read::parse_single(observation.as_bytes()).expect("it is JSON");
        let run = |filter: &Filter, document: Val| {
            let context = Ctx::<Data>::new(&filter.lut, Vars::new([seen.clone()]));
            filter.id.run((context, document)).next().and_then(Result::ok).expect("it has a value")
        };
        let (shape, data) = parts(&run(&self.0[0], seen.clone()));
        let shape = shape.iter().map(|&axis| axis as u32).collect();
        let board = Tensor { dtype: Dtype::Int8, shape, data: data.as_ref().to_vec() };
        let outputs = reflex::step(Ports::default().with("board", Value::Tensor(board)));
        let Value::Tensor(policy) = outputs.expect("it answers").0.remove(0).value else {
            unreachable!("its policy is a tensor")
        };
        let shape = Vec::from_iter(policy.shape.iter().map(|&axis| axis as usize));
        run(&self.0[1], tensor(&shape, policy.data)).to_string()
    }
}

fn builtins() -> impl Iterator<Item = Fun<Data>> {
    let table: [(_, _, RunPtr<Data>); 4] = [
        ("scatter", 1, |mut call| bome(Ok(scatter(&call.1, &numbers(&call.0.pop_var()))))),
        ("rle_expand", 1, |mut call| bome(Ok(rle_expand(&call.1, &numbers(&call.0.pop_var()))))),
        ("stack", 0, |call| bome(Ok(stack(&call.1)))),
        ("argmax_at", 1, |mut call| bome(Ok(argmax_at(&call.1, &call.0.pop_var())))),
    ];
    table.into_iter().map(|(name, arity, run)| (name, v(arity), Native::<Data>::new(run)))
}

fn scatter(points: &Val, shape: &[usize]) -> Val {
    let mut data = vec![0; shape[0] * shape[1]];
    items(points).iter().for_each(|point| data[place(point, shape[1])] = 1);
    tensor(shape, data)
}

fn rle_expand(runs: &Val, shape: &[usize]) -> Val {
    let mut data = Vec::with_capacity(shape[0] * shape[1]);
    for [value, count] in items(runs).as_chunks().0 {
        data.resize(data.len() + number(count), number(value) as u8);
    }
    tensor(shape, data)
}

fn stack(planes: &Val) -> Val {
    let planes = Vec::from_iter(items(planes).iter().map(parts));
    let data = Vec::from_iter(planes.iter().map(|(_, data)| data.as_ref())).concat();
    tensor(&[&[planes.len()], &planes[0].0[..]].concat(), data)
}

fn argmax_at(policy: &Val, cells: &Val) -> Val {
    let (shape, data) = parts(policy);
    let best = |cell: &Val| {
        let scores = data.as_ref()[place(cell, shape[3])..].iter().step_by(shape[2] * shape[3]);
        let first_best = scores.enumerate().min_by_key(|&(_, &score)| -i32::from(score as i8));
        Val::from(first_best.map_or(0, |(channel, _)| channel))
    };
    items(cells).iter().map(best).collect()
}

fn tensor(shape: &[usize], data: Vec<u8>) -> Val {
    let fields =
        [("shape", shape.iter().copied().map(Val::from).collect()), ("data", Val::byte_str(data))];
    Val::obj(fields.into_iter().map(|(key, value)| (Val::utf8_str(key), value)).collect())
}

fn parts(tensor: &Val) -> (Vec<usize>, impl AsRef<[u8]> + use<>) {
    let field =
        |key: &'static str| tensor.clone().index(&Val::utf8_str(key)).expect("it is a tensor");
    (numbers(&field("shape")), field("data").try_as_bytes_owned().expect("its data is bytes"))
}

fn items(list: &Val) -> &[Val] {
    let Val::Arr(items) = list else { unreachable!("it is an array") };
    items
}

fn number(value: &Val) -> usize {
    let Val::Num(number) = value else { unreachable!("it is a number") };
    number.as_isize().unwrap_or(0) as usize
}

fn numbers(list: &Val) -> Vec<usize> {
    items(list).iter().map(number).collect()
}

fn place(point: &Val, cols: usize) -> usize {
    number(&items(point)[0]) * cols + number(&items(point)[1])
}
