//! Cells that share a slot, since they hold the same. A board's planes have few kinds of cell, and
//! most neighbourhoods are one of a few, such as open land in sight. A convolution gives the same
//! bits wherever it reads the same slots, so it computes each of those once.

use crate::field::Field;
use crate::view::Taps;

const MOST_ENTRIES: usize = 1024;
/// Words in the key of a neighbourhood.
const WORDS: usize = 3;

impl Field {
    /// For a field that has been computed. Wide ones hardly ever repeat.
    pub fn share_equals(&mut self, worst_case: bool) {
        fn of_width<const N: usize>(field: &mut Field, worst_case: bool) {
            let data = std::mem::take(&mut field.data);
            let words = data.as_chunks().0.as_chunks::<N>().0;
            let word =
                |[low, high]: [f32; 2]| u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32;
            let key = |slot: usize, _| std::array::from_fn::<_, N, _>(|at| word(words[slot][at]));
            let kept = field.share(worst_case, key);
            for ((_, floats), slot) in field.open().zip(kept) {
                floats[..2 * N].copy_from_slice(&data[slot as usize * 2 * N..][..2 * N]);
            }
        }
        match self.size.stride() {
            _ if self.repeats.is_some() => {}
            4 => of_width::<2>(self, worst_case),
            8 => of_width::<4>(self, worst_case),
            12 => of_width::<6>(self, worst_case),
            16 => of_width::<8>(self, worst_case),
            _ => {}
        }
    }

    /// For the output of a convolution, before it is computed.
    pub fn share_readers(&mut self, input: &Field, taps: &Taps, count: usize, worst_case: bool) {
        let bits = usize::BITS - input.cells.len().leading_zeros();
        let fits = count.div_ceil(WORDS) * bits as usize <= 64;
        self.repeats = Some(false);
        if worst_case || fits && input.repeats == Some(true) {
            self.share(worst_case, |_, cell| {
                let mut key = [0; WORDS];
                taps.each(
                    cell,
                    #[inline(always)]
                    |source| key = [key[1], key[2], key[0] << bits | input.slot(source) as u64],
                );
                key
            });
        }
    }

    /// Gives a cell the slot of an earlier one with its key, if that is still in a small table.
    /// `key` takes a slot and its cell. Returns the former slots of the cells that are left.
    #[inline(never)]
    fn share<const N: usize>(
        &mut self,
        worst_case: bool,
        key: impl Fn(usize, u32) -> [u64; N],
    ) -> Vec<u32> {
        let count = self.cells.len();
        let mut table = vec![([0; N], 0); (count / 4).next_power_of_two().min(MOST_ENTRIES)];
        let (mut kept, last) = (Vec::with_capacity(count), table.len() - 1);
        for slot in 1..=count {
            let cell = self.cells[slot - 1];
            let key = key(slot, cell);
            let mix = |hash: u64, word: &u64| {
                (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            let entry = &mut table[(key.iter().fold(0, mix) >> 54) as usize & last];
            let differs = (0..N).fold(0, |bits, word| bits | key[word] ^ entry.0[word]);
            if differs != 0 || entry.1 == 0 || worst_case {
                self.cells[kept.len()] = cell;
                kept.push(slot as u32);
                *entry = (key, kept.len() as u32);
            }
            self.slots[cell as usize + 1] = entry.1;
        }
        self.cells.truncate(kept.len());
        self.repeats = Some(4 * kept.len() <= 3 * count);
        kept
    }
}
