//! Cells whose few terms have been summed before. On a board's planes most neighbourhoods are one
//! of a few, such as open land in sight, and the same terms give the same bits.

use crate::kernel::Terms;

const ENTRIES: usize = 256;
/// Longer lists hardly ever repeat.
const MOST_TERMS: usize = 32;

#[derive(Clone, Copy, Default)]
struct Entry {
    slot: usize,
    len: usize,
    /// Four terms to a pair: their values' bits, and their rows'.
    terms: [([u64; 2], u64); MOST_TERMS / 4],
}

pub struct Repeats(Vec<Entry>);

impl Default for Repeats {
    fn default() -> Self {
        Repeats(vec![Entry::default(); ENTRIES])
    }
}

impl Repeats {
    /// An earlier slot with these very terms. Otherwise they are noted as this slot's.
    #[inline(always)]
    pub fn find(&mut self, terms: Terms, slot: usize) -> Option<usize> {
        let len = Some(terms.rows.len() / 4).filter(|&len| len <= MOST_TERMS / 4)?;
        // SAFETY: both lists hold `4 * len` terms, and any bits are integers.
        let four = |index: usize| unsafe {
            let values = terms.values.as_ptr().cast::<[u64; 2]>().add(index).read_unaligned();
            (values, terms.rows.as_ptr().cast::<u64>().add(index).read_unaligned())
        };
        let hash = (0..len)
            .fold(0, |hash: u64, index| (hash ^ four(index).1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let (entry, mut differs) = (&mut self.0[(hash >> 56) as usize % ENTRIES], 0);
        for (index, kept) in entry.terms[..len].iter_mut().enumerate() {
            let (([a, b], c), ([x, y], z)) = (*kept, four(index));
            (differs, *kept) = (differs | a ^ x | b ^ y | c ^ z, ([x, y], z));
        }
        if differs == 0 && entry.len == len {
            return Some(entry.slot);
        }
        (entry.slot, entry.len) = (slot, len);
        None
    }
}
