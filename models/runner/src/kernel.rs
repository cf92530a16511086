//! The multiply-adds.
//!
//! NaN canonicalization triples the cost of each, so the way to be fast is to do fewer: an input
//! of zero is skipped, which is most of a board's planes and about half of what follows a ReLU.
//!
//! The sums stay in memory, since a loop's fuel check would spill them anyway. Each pass adds up
//! several terms apart and then adds them in, which keeps chains of dependent instructions short.

use agon_plan::LANES;
use std::arch::wasm32::*;

/// Vectors of outputs that one pass covers.
const WIDEST: usize = 16;

/// Values, and the row of weights for each. Their number is a multiple of 4.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub values: &'a [f32],
    pub rows: &'a [u16],
}

/// Writes `max(floor, bias + Σ value × weights[row])`.
///
/// # Safety
///
/// `weights` must hold each row that is named, of as many floats as `out`.
#[inline(always)]
pub unsafe fn sum(terms: Terms, weights: &[f32], bias: &[f32], floor: f32, out: &mut [f32]) {
    let row_bytes = size_of_val(out);
    for (index, out) in out.chunks_mut(WIDEST * LANES).enumerate() {
        let (weights, bias) =
            (weights[index * WIDEST * LANES..].as_ptr(), &bias[index * WIDEST * LANES..]);
        macro_rules! of_width {
            ($($width:literal)*) => {
                match out.len() / LANES {
                    // SAFETY: the tile lies within the caller's rows.
                    $($width => unsafe { tile::<$width>(terms, weights, row_bytes, bias, floor, out.as_mut_ptr().cast()) },)*
                    _ => {}
                }
            };
        }
        of_width!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    }
}

/// `out` is a pointer so that the compiler keeps each vector's loads and its store in order. Given a
/// reference, it moves all the loads first, and they spill.
#[inline(never)]
#[target_feature(enable = "relaxed-simd")]
unsafe fn tile<const WIDTH: usize>(
    terms: Terms,
    weights: *const f32,
    row_bytes: usize,
    bias: &[f32],
    floor: f32,
    out: *mut v128,
) {
    let bias = bias[..WIDTH * LANES].as_ptr().cast::<v128>();
    // Written out, since the compiler does not unroll the wider tiles.
    macro_rules! each_vector {
        ($vector:ident => $body:expr) => { each_vector!($vector => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
        ($vector:ident => $body:expr; $($index:literal)*) => {$(
            if $index < WIDTH {
                let $vector = $index;
                $body;
            }
        )*};
    }
    macro_rules! pass {
        ($values:expr, $rows:expr; $($term:literal)*) => {{
            let inputs = [f32x4_splat($values[0]), $(f32x4_splat($values[$term])),*];
            let rows = $rows.map(|row| weights.byte_add(usize::from(row) * row_bytes).cast::<v128>());
            each_vector!(vector => {
                let sum = f32x4_mul(inputs[0], v128_load(rows[0].add(vector)));
                $(let sum = f32x4_relaxed_madd(inputs[$term], v128_load(rows[$term].add(vector)), sum);)*
                v128_store(out.add(vector), f32x4_add(sum, v128_load(out.add(vector))))
            });
        }};
    }
    let ((values, last_values), (rows, last_rows)) =
        (terms.values.as_chunks::<8>(), terms.rows.as_chunks::<8>());
    // SAFETY: `bias` was just bounded, and the caller vouches for `out` and the rows.
    unsafe {
        each_vector!(vector => v128_store(out.add(vector), v128_load(bias.add(vector))));
        for (values, rows) in values.iter().zip(rows) {
            pass!(values, rows; 1 2 3 4 5 6 7);
        }
        if let Some((values, rows)) =
            last_values.first_chunk::<4>().zip(last_rows.first_chunk::<4>())
        {
            pass!(values, rows; 1 2 3);
        }
        each_vector!(vector => v128_store(out.add(vector), f32x4_pmax(v128_load(out.add(vector)), f32x4_splat(floor))));
    }
}
