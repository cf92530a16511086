//! A field's channels without their zeros, from which each cell's terms are put together.

use crate::field::Field;
use crate::kernel::Terms;
use crate::view::Taps;
use agon_plan::LANES;
use std::arch::wasm32::*;
use std::ops::Range;

/// Entries that are copied at a time.
const BLOCK: usize = 8;

/// For each set of lanes: the swizzle that moves them to the front, and their numbers.
static FRONT: [([u8; 16], [u16; 8]); 16] = {
    let (mut table, mut entry) = ([([0; 16], [0; 8]); 16], 0);
    while entry < 16 * 16 {
        let (set, byte) = (entry / 16, entry % 16);
        let place = (set & ((1 << (byte / 4)) - 1) as usize).count_ones() as usize;
        if set >> (byte / 4) & 1 == 1 {
            (table[set].0[4 * place + byte % 4], table[set].1[place]) =
                (byte as u8, byte as u16 / 4);
        }
        entry += 1;
    }
    table
};

pub struct Nonzero {
    inputs: usize,
    /// Where each slot's entries start, and last where they end.
    starts: Vec<u32>,
    values: Vec<f32>,
    channels: Vec<u16>,
    /// One cell's terms.
    terms: (Vec<f32>, Vec<u16>),
}

impl Nonzero {
    #[inline(never)]
    pub fn of(field: &Field, range: Range<usize>, taps: usize, keep_zeros: bool) -> Nonzero {
        let (inputs, slots, stride) = (range.len(), field.cells.len() + 1, field.size.stride());
        let room = inputs.next_multiple_of(BLOCK);
        let (mut values, mut channels) =
            (vec![0.0; slots * inputs + room], vec![0; slots * inputs + room]);
        let (mut starts, mut len) = (vec![0; slots + 1], 0);
        let kept = if keep_zeros { 15 } else { 0 };
        for (slot, end) in starts[1..].iter_mut().enumerate() {
            let floats =
                &field.data[slot * stride + range.start..][..inputs.next_multiple_of(LANES)];
            for (first, floats) in (0..).step_by(LANES).zip(floats.as_chunks::<LANES>().0) {
                // SAFETY: at most `inputs` entries are kept for each slot, and `room` follows the last.
                unsafe {
                    let vector = v128_load(floats.as_ptr().cast());
                    let within = (1 << (inputs - first).min(LANES)) - 1;
                    let set = (usize::from(i32x4_bitmask(f32x4_ne(vector, f32x4_splat(0.0))))
                        | kept)
                        & within
                        & 15;
                    let (order, lanes) = (
                        v128_load(FRONT[set].0.as_ptr().cast()),
                        v128_load(FRONT[set].1.as_ptr().cast()),
                    );
                    v128_store(values.as_mut_ptr().add(len).cast(), u8x16_swizzle(vector, order));
                    v128_store64_lane::<0>(
                        u16x8_add(lanes, u16x8_splat(first as u16)),
                        channels.as_mut_ptr().add(len).cast(),
                    );
                    len += set.count_ones() as usize;
                }
            }
            *end = len as u32;
        }
        let terms = (vec![0.0; taps * room + LANES], vec![0; taps * room + LANES]);
        Nonzero { inputs, starts, values, channels, terms }
    }

    /// What an output cell sums. A row is `tap × inputs + channel`.
    ///
    /// # Safety
    ///
    /// `field` and the number of taps must be those that this was made with.
    #[inline(always)]
    pub unsafe fn terms(&mut self, field: &Field, taps: &Taps, cell: u32) -> Terms<'_> {
        macro_rules! in_blocks {
            ($($blocks:literal)*) => {
                // SAFETY: the caller's promise carries over.
                match self.inputs.div_ceil(BLOCK) {
                    $($blocks => unsafe { self.copy_terms::<$blocks>(&field.slots, taps, cell) },)*
                    _ => unsafe { self.copy_terms::<0>(&field.slots, taps, cell) },
                }
            };
        }
        in_blocks!(1 2 3 4)
    }

    /// A slot takes at most `BLOCKS` blocks, or with 0 any number.
    #[inline(never)]
    unsafe fn copy_terms<const BLOCKS: usize>(
        &mut self,
        slots: &[u32],
        taps: &Taps,
        cell: u32,
    ) -> Terms<'_> {
        let Nonzero { inputs, starts, values, channels, terms } = self;
        let (inputs, starts, values, channels) =
            (*inputs, starts.as_ptr(), values.as_ptr(), channels.as_ptr());
        let (to_values, to_rows, mut len, mut first_row) =
            (terms.0.as_mut_ptr(), terms.1.as_mut_ptr(), 0, 0);
        // SAFETY: each tap reads and writes at most the room that `of` left for it.
        let copy = |from: usize, to: usize, first_row: u16| unsafe {
            let rows = u16x8_add(v128_load(channels.add(from).cast()), u16x8_splat(first_row));
            v128_store(to_rows.add(to).cast(), rows);
            let (from, to) = (values.add(from).cast::<v128>(), to_values.add(to).cast::<v128>());
            v128_store(to, v128_load(from));
            v128_store(to.add(1), v128_load(from.add(1)));
        };
        // A narrow slot is copied whole, so that no branch depends on its count.
        taps.each(
            cell,
            #[inline(always)]
            |source| {
                // SAFETY: the taps name this field's cells, and `starts` has an entry for each slot and one more.
                let [start, end] = unsafe {
                    starts
                        .add(*slots.get_unchecked((source + 1).max(0) as usize) as usize)
                        .cast::<[usize; 2]>()
                        .read()
                };
                for block in 0..if BLOCKS == 0 { (end - start).div_ceil(BLOCK) } else { BLOCKS } {
                    copy(start + block * BLOCK, len + block * BLOCK, first_row);
                }
                (len, first_row) = (len + end - start, first_row + inputs as u16);
            },
        );
        terms.0[len..][..LANES].fill(0.0);
        terms.1[len..][..LANES].fill(0);
        let len = len.max(1).next_multiple_of(LANES);
        Terms { values: &terms.0[..len], rows: &terms.1[..len] }
    }
}
