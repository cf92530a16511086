//! The explored map, one byte a cell, which is the colony's `memory`.

use crate::Paths;
use agon_agent::ants::{Cell, Observation, Size};

/// The low bits count the turns since a cell was seen.
const AGE: u8 = 0b0011_1111;
const NEVER_SEEN: u8 = AGE;
const STALE: u8 = 12;
const OWN_HILL: u8 = 0b0100_0000;
const ENEMY_HILL: u8 = 0b1000_0000;

pub struct Chart {
    size: Size,
    cells: Vec<u8>,
}

impl Chart {
    pub fn update(remembered: Option<Vec<u8>>, seen: &Observation) -> Chart {
        let size = seen.size;
        let mut cells = remembered.unwrap_or_else(|| vec![NEVER_SEEN; size.area()]);
        cells.iter_mut().for_each(|cell| *cell += u8::from(*cell & AGE < NEVER_SEEN - 1));
        seen.vis.runs().for_each(|run| cells[run].fill(0));
        for hill in &seen.hills {
            cells[size.index(hill.cell())] = if hill.owner == 0 { OWN_HILL } else { ENEMY_HILL };
        }
        Chart { size, cells }
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub fn is_stale(&self, at: Cell) -> bool {
        self.cells[self.size.index(at)] & AGE >= STALE
    }

    /// Land that was never seen, or failing that, the land that was seen longest ago.
    pub fn stalest(&self, paths: &Paths) -> Vec<Cell> {
        let ages = || {
            self.cells
                .iter()
                .zip(paths.water())
                .map(|(cell, &wet)| if wet { 0 } else { cell & AGE })
        };
        let oldest = ages().max().unwrap_or(0);
        ages()
            .enumerate()
            .filter(|&(_, age)| age == oldest)
            .map(|(index, _)| self.size.cell(index))
            .collect()
    }

    /// Own hills, then enemy hills, as they stood when last seen.
    pub fn hills(&self) -> (Vec<Cell>, Vec<Cell>) {
        let marked = self.cells.iter().enumerate().filter(|&(_, &cell)| cell > AGE);
        marked
            .map(|(index, _)| self.size.cell(index))
            .partition(|&at| self.cells[self.size.index(at)] & OWN_HILL != 0)
    }
}
