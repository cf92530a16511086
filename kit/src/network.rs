//! A manifest with `model:`, checked against its graph and turned into one with a component.

use agon_models::{Flaw, Network, Port, Wanted};
use agon_runtime::manifest::{Located, Manifest, Shape};
use agon_runtime::{Package, Problem, suggest};
use std::collections::BTreeSet;

/// Also returns the operators that need the general engine.
pub fn pack(mut package: Package) -> Result<(Package, BTreeSet<String>), Problem> {
    let model = package.manifest.file().clone();
    let flawed = |package: &Package, Flaw { cause, help }| package.problem_at(&model, cause, help);
    let network = Network::read(package.code()).map_err(|flaw| flawed(&package, flaw))?;
    check(&package, &network)?;

    let manifest = &mut package.manifest;
    let wanted = Vec::from_iter(manifest.outputs().filter_map(|(name, output)| {
        let at = output.at.as_ref().map(|_| Manifest::points_of(name));
        Some(Wanted { name: name.to_owned(), dtype: output.tensor.as_ref()?.dtype, at })
    }));
    manifest.spell_out_points();
    manifest.component = manifest.model.take();
    let packed = network.pack(&wanted).map_err(|flaw| flawed(&package, flaw))?;
    Ok((package.with_code(packed.component), packed.engine_ops))
}

fn check(package: &Package, network: &Network) -> Result<(), Problem> {
    let manifest = &package.manifest;
    for (name, input) in manifest.inputs.iter().flat_map(|inputs| inputs.iter()) {
        check_port(
            package,
            &input.beside(name),
            input.value.as_ref().and_then(|input| input.tensor.as_ref()),
            "input",
            &network.inputs,
        )?;
    }
    if let Some(lacking) = network
        .inputs
        .iter()
        .find(|port| manifest.inputs.as_ref().is_none_or(|inputs| !inputs.contains_key(&port.name)))
    {
        let help = format!(
            "declare it under `inputs`, with `tensor: {}` and an adapter",
            describe(lacking)
        );
        return Err(package.problem_at(
            manifest.file(),
            format!("nothing feeds the network's input `{}`", lacking.name),
            help,
        ));
    }
    let Some(outputs) = &manifest.outputs else {
        let help = format!(
            "declare `{}` under `outputs`, with `tensor: {}`",
            network.outputs[0].name,
            describe(&network.outputs[0])
        );
        return Err(package.problem_at(
            manifest.file(),
            "no output of the network is declared",
            help,
        ));
    };
    for (name, port) in outputs.iter() {
        let shape = port.value.as_ref().and_then(|output| output.tensor.as_ref());
        check_port(package, &port.beside(name), shape, "output", &network.outputs)?;
        let at = port.value.as_ref().and_then(|output| output.at.as_ref());
        if let Some(at) = at.filter(|_| {
            !matches!(shape.map(Shape::lengths).as_deref(), Some([None | Some(1), _, _, _]))
        }) {
            return Err(package.problem_at(
                at,
                "`at` is for an output shaped [1, C, H, W]",
                "remove it",
            ));
        }
    }
    Ok(())
}

fn check_port(
    package: &Package,
    name: &Located<&String>,
    shape: Option<&Shape>,
    side: &str,
    ports: &[Port],
) -> Result<(), Problem> {
    let Some(port) = ports.iter().find(|port| port.name == *name.value) else {
        let help = suggest(name, ports.iter().map(|port| port.name.as_str()));
        return Err(package.problem_at(
            name,
            format!("the network has no {side} `{}`", name.value),
            help,
        ));
    };
    let agree = |declared: &[Option<usize>], own: &[Option<usize>]| {
        declared.len() == own.len()
            && declared.iter().zip(own).all(|(a, b)| a.zip(*b).is_none_or(|(a, b)| a == b))
    };
    if shape.is_some_and(|shape| {
        shape.dtype == port.dtype
            && port.shape.as_ref().is_none_or(|own| agree(&shape.lengths(), own))
    }) {
        return Ok(());
    }
    let cause = format!(
        "the network's {side} `{}` is {}, not {}",
        port.name,
        describe(port),
        shape.map_or("JSON".to_owned(), Shape::to_string)
    );
    Err(package.problem_at(
        name,
        cause,
        format!("write `tensor: {}`, with your own names for the open axes", describe(port)),
    ))
}

fn describe(port: &Port) -> String {
    let axis = |(length, letter): (&Option<usize>, char)| {
        length.map_or(letter.to_string(), |length| length.to_string())
    };
    let letters =
        if port.shape.as_ref().is_some_and(|shape| shape.len() == 4) { "NCHW" } else { "NABDEFGI" };
    let axes = port.shape.as_ref().map_or(vec!["...".to_owned()], |shape| {
        shape.iter().zip(letters.chars()).map(axis).collect()
    });
    format!("{}[{}]", port.dtype, axes.join(", "))
}
