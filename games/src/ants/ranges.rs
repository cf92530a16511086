//! Sight and attack range, as row masks made once for each column.

use super::grid::{Bits, Cell, Row, Size};

/// The squared distance that an ant sees.
pub const SIGHT: usize = 77;
/// The squared distance within which ants fight.
pub const ATTACK: usize = 5;

const SIGHT_RADIUS: usize = SIGHT.isqrt();

/// Of a row: one vector on any machine.
type Half = [u64; 2];

pub struct Ranges {
    size: Size,
    /// For each column and reach, the columns that near to it.
    spans: Vec<[Row; SIGHT_RADIUS + 1]>,
}

/// How far a disc reaches sideways on each of its `N` rows.
const fn disc<const N: usize>(radius2: usize) -> [usize; N] {
    let mut reach = [0; N];
    let mut row = 0;
    while row < N {
        reach[row] = (radius2 - row.abs_diff(N / 2).pow(2)).isqrt();
        row += 1;
    }
    reach
}

const SIGHT_DISC: [usize; 2 * SIGHT_RADIUS + 1] = disc(SIGHT);
const ATTACK_DISC: [usize; 2 * ATTACK.isqrt() + 1] = disc(ATTACK);

impl Ranges {
    pub fn new(size: Size) -> Self {
        let spans_around = |col: i32| {
            let mut span = Row::default();
            std::array::from_fn(|reach| {
                for end in [col - reach as i32, col + reach as i32] {
                    let end = size.wrap(0, end).col;
                    span[usize::from(end / 64)] |= 1 << (end % 64);
                }
                span
            })
        };
        let spans = (0..size.cols as i32).map(spans_around).collect();
        Ranges { size, spans }
    }

    /// Overwrites `sight` with what ants on these cells see.
    pub fn survey(&self, ants: impl IntoIterator<Item = Cell>, sight: &mut Bits) {
        sight.clear();
        for from in ants {
            self.each_half_row(from, SIGHT_DISC, |row, half, span| {
                let seen = &mut sight.rows[row].as_chunks_mut().0[half];
                *seen = [seen[0] | span[0], seen[1] | span[1]];
            });
        }
    }

    /// Whether any of `ants` outside `friends` is in attack range of `from`.
    #[inline]
    pub fn in_battle(&self, from: Cell, ants: &Bits, friends: &Bits) -> bool {
        let mut foes = [0; 2];
        self.each_half_row(from, ATTACK_DISC, |row, half, span| {
            let of = |cells: &Bits| -> Half { cells.rows[row].as_chunks().0[half] };
            let (ants, friends) = (of(ants), of(friends));
            foes =
                std::array::from_fn(|word| foes[word] | ants[word] & !friends[word] & span[word]);
        });
        foes != [0; 2]
    }

    /// The cells in attack range of `from`, its own included.
    pub fn attack_cells(&self, from: Cell) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        let top = -(ATTACK.isqrt() as i32);
        (top..).zip(ATTACK_DISC).flat_map(move |(rows, reach)| {
            (-(reach as i32)..=reach as i32).map(move |cols| size.step(from, (rows, cols)))
        })
    }

    /// Skips a half that the disc does not reach, as it seldom reaches both.
    #[inline(always)]
    fn each_half_row<const N: usize>(
        &self,
        from: Cell,
        disc: [usize; N],
        mut visit: impl FnMut(usize, usize, Half),
    ) {
        let (spans, rows) = (&self.spans[usize::from(from.col)], self.size.rows);
        let top = usize::from(self.size.step(from, (-(N as i32 / 2), 0)).row);
        for half in 0..2 {
            let span = |line: usize| -> Half { spans[disc[line]].as_chunks().0[half] };
            if span(N / 2) == [0; 2] {
                continue;
            } else if top + N <= rows {
                (0..N).for_each(|line| visit(top + line, half, span(line)));
            } else {
                (0..N).for_each(|line| visit((top + line) % rows, half, span(line)));
            }
        }
    }
}
