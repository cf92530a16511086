//! Fair boards from a seed.

use super::terrain::{Landscape, Terrain};
use super::{Hill, MAX_HILLS_PER_SEAT, Map, PLAYERS, SIDE, check_range, check_size};
use crate::ants::grid::{Cell, Size};
use crate::ants::ranges::SIGHT;
use crate::{Dice, GameError, Seed};

/// Up to here a class's limits need no scaling.
const USUAL_AREA: usize = 16_384;
/// The squared radius of land around a hill.
const CLEARING: usize = 10;

/// What to generate. The seed chooses whatever is left open.
#[derive(Clone, Debug)]
pub struct Blueprint {
    pub players: usize,
    pub terrain: Option<Terrain>,
    pub rows: Option<usize>,
    pub cols: Option<usize>,
    /// For each seat.
    pub hills: Option<usize>,
}

impl Blueprint {
    pub fn for_players(players: usize) -> Self {
        Blueprint { players, terrain: None, rows: None, cols: None, hills: None }
    }

    pub fn generate(&self, seed: Seed) -> Result<Map, GameError> {
        self.draw(&mut seed.derive("map", &[]).dice()).map_err(GameError::Input)
    }

    fn draw(&self, dice: &mut Dice) -> Result<Map, String> {
        let players = check_range("players", self.players, PLAYERS)?;
        let size = self.draw_size(dice)?;
        let (shift, gap2) = draw_shift(size, players, dice)?;
        let terrain = Terrain::ALL[dice.below(Terrain::ALL.len())];
        let mut landscape = Landscape::new(size, shift, players);
        landscape.flood(self.terrain.unwrap_or(terrain), dice);

        let wanted =
            check_range("hills", self.hills.unwrap_or(dice.within(1..=2)), 1..=MAX_HILLS_PER_SEAT)?;
        let hills = draw_hills(&landscape, wanted, gap2, dice);
        if self.hills.is_some() && hills.len() < wanted * players {
            return Err(format!(
                "{wanted} hills each do not fit out of each other's sight; choose fewer, or a larger board"
            ));
        }
        for hill in hills.iter().step_by(players) {
            landscape.paint_disc(hill.at, CLEARING, false);
        }
        Ok(Map {
            size,
            players,
            water: landscape.connect(hills[0].at),
            hills,
            food: None,
            shift: Some(shift),
        })
    }

    /// Drawn sides are multiples of the seat count, which always leaves a shift to choose.
    fn draw_size(&self, dice: &mut Dice) -> Result<Size, String> {
        let area = (dice.within(2000..=3600) * self.players).min(USUAL_AREA);
        let fit = |side: usize| {
            side.clamp(SIDE.start() + self.players, *SIDE.end()) / self.players * self.players
        };
        let squarish = area.isqrt() * dice.within(80..=100) / 100;
        let rows =
            self.rows.unwrap_or_else(|| fit(self.cols.map_or(squarish, |cols| area / cols.max(1))));
        check_size(rows, self.cols.unwrap_or_else(|| fit(area / rows.max(1))))
    }
}

/// A shift that visits every seat and returns, among those that spread the seats best, and the
/// squared distance between the nearest two.
fn draw_shift(size: Size, players: usize, dice: &mut Dice) -> Result<(Cell, usize), String> {
    let Size { rows, cols } = size;
    let returns = |shift: &Cell| {
        (usize::from(shift.row) * players).is_multiple_of(rows)
            && (usize::from(shift.col) * players).is_multiple_of(cols)
    };
    let with_gap = |shift: Cell| {
        let seat =
            |k: usize| size.wrap(i32::from(shift.row) * k as i32, i32::from(shift.col) * k as i32);
        (shift, (1..players).map(|k| size.distance2(seat(0), seat(k))).min().unwrap_or(0))
    };
    let mut shifts: Vec<_> = size.cells().filter(returns).map(with_gap).collect();
    let widest = shifts.iter().map(|&(_, gap2)| gap2).max().unwrap_or(0);
    shifts.retain(|&(_, gap2)| gap2 > SIGHT && 4 * gap2 >= 3 * widest);
    if shifts.is_empty() {
        return Err(format!(
            "{players} seats cannot be spaced evenly and out of each other's sight on {rows}x{cols} cells; choose larger sides that are multiples of {players}"
        ));
    }
    Ok(shifts[dice.below(shifts.len())])
}

/// Up to `wanted` hills for each seat, and at least one, listed seat after seat.
fn draw_hills(landscape: &Landscape, wanted: usize, gap2: usize, dice: &mut Dice) -> Vec<Hill> {
    let size = landscape.size;
    let from_foes = SIGHT.max(gap2 / (2 * wanted));
    let mut hills: Vec<Hill> = Vec::new();
    let mut placed = 0;
    for _ in 0..200 * wanted {
        let at = landscape.draw_cell(dice);
        let has_room = |hill: &Hill| {
            size.distance2(at, hill.at) > if hill.owner == 0 { 4 * CLEARING } else { from_foes }
        };
        if placed < wanted && hills.iter().all(has_room) {
            hills.extend(landscape.images(at).enumerate().map(|(owner, at)| Hill { at, owner }));
            placed += 1;
        }
    }
    hills
}
