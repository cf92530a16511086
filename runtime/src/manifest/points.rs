//! Outputs that are computed only `at` some points.

use super::{Input, Manifest, Shape};

impl Manifest {
    /// The input that holds the points of an output with `at`.
    pub fn points_of(output: &str) -> String {
        format!("{output:.60}.at")
    }

    /// Turns each `at` into an ordinary input, and its output into `[N, C]`.
    pub fn spell_out_points(&mut self) {
        let outputs = self.outputs.iter_mut().flat_map(|outputs| outputs.value.iter_mut());
        let outputs = outputs.filter_map(|(name, output)| Some((name, output.value.as_mut()?)));
        for (number, (name, output)) in outputs.enumerate() {
            let (Some(shape), Some(adapter)) = (&mut output.tensor, output.at.take()) else {
                continue;
            };
            let count = format!("at_{number}");
            let tensor = Shape::try_from(format!("i32[{count}, {count}_width]")).ok();
            let input = adapter.beside(Some(Input { tensor, adapter: Some(adapter.clone()) }));
            let inputs = self.inputs.get_or_insert_with(|| adapter.beside(Default::default()));
            inputs.value.insert(Manifest::points_of(name), input);
            *shape = shape.at_points(&count);
        }
    }
}
