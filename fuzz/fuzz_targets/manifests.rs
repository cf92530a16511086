//! Manifests, classes, and each line as a shape.

#![no_main]

use agon_fuzz::{repack, show, unzip, zip};
use agon_runtime::{Classes, manifest::Shape, yaml::Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(package) = unzip(&zip([("agent.yaml", bytes), ("agent.wasm", &[])])) {
        repack(&package);
        // Where a mistake in the jq would be shown.
        for adapter in package.manifest.adapters() {
            show(&package.problem_at(adapter, "cause", "help"));
        }
    }
    let text = String::from_utf8_lossy(bytes);
    match (Source { name: "classes.yaml".to_owned(), text: text.as_ref().into() })
        .parse::<Classes>()
    {
        Ok(classes) => {
            classes.all().for_each(|class| assert!(class.limits(1 << 16).fuel >= class.fuel))
        }
        Err(problem) => show(&problem),
    }
    for line in text.lines() {
        if let Ok(shape) = Shape::try_from(line.replace("tensor:", "")) {
            assert_eq!(Shape::try_from(shape.to_string()), Ok(shape));
        }
    }
});
