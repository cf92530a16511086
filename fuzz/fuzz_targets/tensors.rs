//! The tensor builtins, natively, each on literals and on what earlier ones gave.

#![no_main]

use agon_adapters::{Compiled, Library, Turn, Val};
use agon_values::Dtype;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use rand_chacha::{ChaCha8Rng, rand_core::SeedableRng};

const BUILTINS: &str = r#"tensor to_list shape argmax sample stack normalize floor ceil round abs
    sqrt exp log tanh length -. [.[]] .[$a] .[$a:$b] [.,$a] zeros($a) full($a;$b) one_hot($a)
    scatter($a) scatter($a;$b) scatter($a;.[2]) rle_expand($a) disc($a;$b) at($a) patches($a;$b)
    stack($a) concat($a) unstack($a) reshape($a) permute($a) pad($a;$b) pad($a;$b;$c)
    pad($a;$b;"wrap") crop($a;$b) roll($a) gather($a) gather($a;$b) normalize($a;$b)
    .+$a .-$a .*$a ./$a .%$a .<$a .==$a"#;

/// Each gives back any tensor that has elements, and from 2 to 7 axes.
const IDENTITIES: [&str; 6] = [
    "roll([2, -1]) | roll([-2, 1])",
    r#"shape[-2:] as $s | pad([1, 3]; [2, 0]; "wrap") | crop([1, 3]; $s)"#,
    "unstack(-1) | stack(-1)",
    "[.[:1], .[1:]] | concat(0)",
    "([range(shape | length)] | reverse) as $axes | permute($axes) | permute($axes)",
    "gather([range(shape[1])]; 1)",
];

/// Small, or past every limit: natively nothing bounds the sizes between.
const NUMBERS: &str = "0 1 2 3 -1 -2 0.5 -1e300 1e39 true null 134217729 1073741823 2147483648
    4294967296 9223372036854775807 -9223372036854775808";
const MAX_KEPT: usize = 512;

thread_local! {
    static STEPS: Vec<Compiled> = {
        let casts = Dtype::ALL.map(|dtype| format!(r#"cast("{dtype}")"#));
        let steps = BUILTINS.split_whitespace().chain(casts.iter().map(String::as_str));
        steps.map(|step| compile(&format!("$obs as [$a, $b, $c] | {step}"))).collect()
    };
    static LAWS: [Compiled; 6] = IDENTITIES.map(compile);
}

fn compile(program: &str) -> Compiled {
    Library::default().parse(program).unwrap().compile().unwrap()
}

fn run(program: &Compiled, subject: Val, observation: Val) -> Result<Val, String> {
    let chance = ChaCha8Rng::from_seed([0; 32]).into();
    program.run(&Turn { observation, limits: Val::Null, chance, log: |_| {} }, subject)
}

fn literal(input: &mut Unstructured, depth: usize) -> Result<String> {
    if depth == 0 {
        return input.choose_iter(Vec::from_iter(NUMBERS.split_whitespace())).map(str::to_owned);
    }
    let items =
        (0..input.int_in_range(0..=[9, 4, 3][depth - 1])?).map(|_| literal(input, depth - 1));
    Ok(format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(",")))
}

fn operand(input: &mut Unstructured, earlier: &[Val]) -> Result<Val> {
    match input.int_in_range(0..=5)? {
        depth @ 0..=3 => Ok(Val::from_json(&literal(input, depth)?).unwrap()),
        _ => input.choose(earlier).cloned(),
    }
}

fn weight(value: &Val) -> usize {
    match value {
        Val::Tensor(tensor) => tensor.shape().iter().map(|&axis| axis.max(1)).product(),
        Val::Int(4..=134_217_728) => MAX_KEPT + 1,
        _ => 1 + value.items().map_or(0, |items| items.iter().map(weight).sum()),
    }
}

fn step(input: &mut Unstructured, earlier: &[Val]) -> Result<Option<Val>> {
    let index = input.choose_index(STEPS.with(Vec::len))?;
    let subject = operand(input, earlier)?;
    let arguments = (0..3).map(|_| operand(input, earlier)).collect::<Result<_>>()?;
    Ok(STEPS.with(|steps| run(&steps[index], subject, arguments)).ok())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut input, mut earlier) = (Unstructured::new(bytes), vec![Val::Null]);
    while !input.is_empty() {
        let Ok(Some(value)) = step(&mut input, &earlier) else { continue };
        if weight(&value) > MAX_KEPT {
            continue;
        }
        if let Val::Tensor(tensor) = &value {
            assert_eq!(value.with_node(|node| node.to_tensor(None)).unwrap(), **tensor);
            if tensor.elements() > 0 && (2..8).contains(&tensor.shape().len()) {
                for (law, text) in IDENTITIES.iter().enumerate() {
                    let same = LAWS.with(|laws| run(&laws[law], value.clone(), Val::Null));
                    assert!(matches!(same, Ok(Val::Tensor(same)) if same == *tensor), "{text}");
                }
            }
        }
        earlier.push(value);
    }
});
