//! A tensor's planes, drawn with one character for each cell.

use agon_values::Tensor;
use console::style;

const SHADES: [char; 9] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MAX_PLANES: usize = 64;
const MAX_SIDE: usize = 256;

/// A plane is the last two axes. Each is shaded by size, up to its own largest value.
pub fn draw(name: &str, tensor: &Tensor) -> String {
    let [ref outer @ .., rows @ 1..=MAX_SIDE, cols @ 1..=MAX_SIDE] = *tensor.shape() else {
        return format!("{name}: {tensor} has no planes of up to {MAX_SIDE}x{MAX_SIDE} to draw\n");
    };
    let (values, mut drawn): (Vec<f64>, _) = (tensor.to_vec(), String::new());
    for (number, plane) in values.chunks(rows * cols).take(MAX_PLANES).enumerate() {
        let largest = plane
            .iter()
            .filter(|value| value.is_finite())
            .fold(0.0, |most, value| value.abs().max(most));
        let index = outer
            .iter()
            .rev()
            .scan(number, |rest, &length| Some(std::mem::replace(rest, *rest / length) % length));
        let index =
            Vec::from_iter(Vec::from_iter(index).iter().rev().map(usize::to_string)).join(", ");
        if plane.iter().all(|&value| value == plane[0]) {
            drawn += &format!("{name}[{index}]: all {}\n", plane[0] as f32);
            continue;
        }
        drawn += &format!("{name}[{index}]: █ is {}\n", largest as f32);
        for row in plane.chunks(cols) {
            drawn.extend(row.iter().map(|&value| cell(value, largest)).chain(["\n".to_owned()]));
        }
    }
    match values.len() / (rows * cols) {
        ..=MAX_PLANES => drawn,
        all => drawn + &format!("and {} more planes; --npy writes them all\n", all - MAX_PLANES),
    }
}

fn cell(value: f64, largest: f64) -> String {
    let level = (value.abs() / largest * 8.0).ceil() as usize;
    match value {
        _ if !value.is_finite() => "?".to_owned(),
        // Without colour, the sign matters more than the size.
        ..0.0 if !console::colors_enabled() => "-".to_owned(),
        ..0.0 => style(SHADES[level]).red().to_string(),
        _ => SHADES[level].to_string(),
    }
}
