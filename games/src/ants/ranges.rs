//! Sight and attack range, as row masks made once for each column.

use super::grid::{Bits, Cell, Row, Size};

/// The squared distance that an ant sees.
pub const SIGHT: usize = 77;
/// The squared distance within which ants fight.
pub const ATTACK: usize = 5;

const SIGHT_RADIUS: usize = SIGHT.isqrt();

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

    /// Adds what an ant at `from` sees.
    #[inline]
    pub fn reveal(&self, from: Cell, sight: &mut Bits) {
        self.each_row(from, SIGHT_DISC, |row, span| {
            let seen = &mut sight.rows[row];
            *seen = std::array::from_fn(|word| seen[word] | span[word]);
        });
    }

    /// Whether any of `ants` outside `friends` is in attack range of `from`.
    #[inline]
    pub fn in_battle(&self, from: Cell, ants: &Bits, friends: &Bits) -> bool {
        let mut foes = Row::default();
        self.each_row(from, ATTACK_DISC, |row, span| {
            let (ants, friends) = (ants.rows[row], friends.rows[row]);
            foes =
                std::array::from_fn(|word| foes[word] | ants[word] & !friends[word] & span[word]);
        });
        foes != Row::default()
    }

    /// The cells in attack range of `from`, its own included.
    pub fn attack_cells(&self, from: Cell) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        let top = -(ATTACK.isqrt() as i32);
        (top..).zip(ATTACK_DISC).flat_map(move |(rows, reach)| {
            (-(reach as i32)..=reach as i32).map(move |cols| size.step(from, (rows, cols)))
        })
    }

    #[inline]
    fn each_row<const N: usize>(
        &self,
        from: Cell,
        disc: [usize; N],
        mut visit: impl FnMut(usize, &Row),
    ) {
        let spans = &self.spans[usize::from(from.col)];
        let mut row = usize::from(self.size.step(from, (-(N as i32 / 2), 0)).row);
        for reach in disc {
            visit(row, &spans[reach]);
            row = if row + 1 == self.size.rows { 0 } else { row + 1 };
        }
    }
}
