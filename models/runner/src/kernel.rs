//! The multiply-adds.
//!
//! NaN canonicalization triples the cost of each, so the way to be fast is to do fewer: an input
//! of zero is skipped, which is most of a board's planes and about half of what follows a ReLU.
//!
//! The sums stay in memory, since a loop's fuel check would spill them anyway. A pass takes four
//! terms, which is as many as leave Cranelift enough registers.

use agon_plan::LANES;
use std::arch::wasm32::*;

/// Vectors of outputs that one pass covers.
const WIDEST: usize = 16;

/// Values, and the row of weights for each. Their number is a multiple of 4, and not 0.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub values: &'a [f32],
    pub rows: &'a [u16],
}

/// Writes `max(floor, bias + Σ value × weights[row])`.
///
/// # Safety
///
/// `terms` must be as described, and `weights` must hold each row that is named,
/// of as many floats as `out`.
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
    assert!(out.is_aligned());
    // SAFETY: `bias` was just bounded, and the caller vouches for `out` and the rows.
    unsafe {
        let (mut values, mut rows) =
            (terms.values.as_ptr().cast::<v128>(), terms.rows.as_ptr().cast::<[u16; 4]>());
        let end = values.add(terms.values.len() / 4);
        // The stores are volatile, or the compiler would put all of a pass's loads first, and they would spill.
        macro_rules! pass {
            ($from:expr) => {
                let x = v128_load(values);
                let [a, b, c, d] = [0, 1, 2, 3].map(|term| weights.byte_add(usize::from((*rows)[term]) * row_bytes).cast::<v128>());
                let (xa, xb) = (i32x4_shuffle::<0, 0, 0, 0>(x, x), i32x4_shuffle::<1, 1, 1, 1>(x, x));
                let (xc, xd) = (i32x4_shuffle::<2, 2, 2, 2>(x, x), i32x4_shuffle::<3, 3, 3, 3>(x, x));
                each_vector!(vector => {
                    let sum = f32x4_relaxed_madd(xa, v128_load(a.add(vector)), $from(vector));
                    let sum = f32x4_relaxed_madd(xb, v128_load(b.add(vector)), sum);
                    let sum = f32x4_relaxed_madd(xc, v128_load(c.add(vector)), sum);
                    out.add(vector).write_volatile(f32x4_relaxed_madd(xd, v128_load(d.add(vector)), sum))
                });
                (values, rows) = (values.add(1), rows.add(1));
            };
        }
        let so_far = |vector: usize| v128_load(out.add(vector));
        pass!(|vector: usize| v128_load(bias.add(vector)));
        while values != end {
            pass!(so_far);
            if values == end {
                break;
            }
            pass!(so_far);
        }
        each_vector!(vector => out.add(vector).write_volatile(f32x4_pmax(so_far(vector), f32x4_splat(floor))));
    }
}
