//! A convolution, at the cells that are needed. A cell's result depends on nothing else that is
//! computed, so it has the same bits on demand as in a dense run.

use crate::Blob;
use crate::field::Field;
use crate::kernel;
use crate::nonzero::Nonzero;
use crate::view::Taps;
use agon_plan::{Conv, LANES};

#[inline(never)]
pub fn convolve(
    conv: &Conv,
    taps: &Taps,
    blob: Blob,
    input: &Field,
    out: &mut Field,
    worst_case: bool,
) {
    let (weights, bias) = (blob.floats(conv.weights), blob.floats(conv.bias));
    let floor = if conv.relu { 0.0 } else { f32::NEG_INFINITY };
    let tap_count = conv.kernel[0] * conv.kernel[1];
    out.share_readers(input, taps, tap_count, worst_case);
    if conv.is_depthwise() {
        return depthwise(taps, weights, bias, floor, input, out);
    }
    let [inputs, outputs] = conv.channels.map(|channels| channels / conv.groups);
    let (outputs, stride) = (outputs.next_multiple_of(LANES), out.size.stride());
    _ = out.open();
    for (group, weights) in weights.chunks_exact(tap_count * inputs * outputs).enumerate() {
        let mut nonzero =
            Nonzero::of(input, group * inputs..(group + 1) * inputs, tap_count, worst_case);
        let own = group * outputs..(group + 1) * outputs;
        for (&cell, floats) in out.cells.iter().zip(out.data.chunks_exact_mut(stride).skip(1)) {
            // SAFETY: these are the field and the taps from above, and the terms name this group's rows.
            unsafe {
                let terms = nonzero.terms(input, taps, cell);
                kernel::sum(terms, weights, &bias[own.clone()], floor, &mut floats[own.clone()]);
            }
        }
    }
}

fn depthwise(
    taps: &Taps,
    weights: &[f32],
    bias: &[f32],
    floor: f32,
    input: &Field,
    out: &mut Field,
) {
    for (cell, sums) in out.open() {
        let mut weights = weights.chunks_exact(sums.len());
        sums.copy_from_slice(bias);
        taps.each(cell, |source| {
            let terms = input.at(source).iter().zip(weights.next().unwrap_or_default());
            sums.iter_mut().zip(terms).for_each(|(sum, (value, weight))| *sum += value * weight);
        });
        sums.iter_mut().for_each(|sum| *sum = if *sum < floor { floor } else { *sum });
    }
}
