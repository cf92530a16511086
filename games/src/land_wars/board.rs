//! Who holds each cell, and what that is worth.

use super::SEATS;
use super::hex::{Hex, Hexes};
use crate::Dice;

const OPENING_TROOPS: u32 = 3;
const CENTRE_TROOPS: u32 = 2;
const RESOURCES_EACH: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Land {
    /// `None` only for the centre, until it is captured.
    pub owner: Option<usize>,
    pub troops: u32,
    pub resource: bool,
}

pub type Board = Hexes<Land>;

/// What one seat holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Holding {
    pub cells: u32,
    pub resources: u32,
    pub troops: u32,
}

impl Holding {
    pub fn allowance(self) -> u32 {
        (3 + self.cells / 20 + self.resources).min(10)
    }
}

impl Board {
    /// Seat 0 grows outward from beside the centre, and each other seat takes the images of its
    /// cells. So all are connected and alike, and no seat's number says where it lies.
    pub fn generate(dice: &mut Dice) -> Board {
        let (mut board, mut grown) = (Board::default(), Vec::new());
        board[Hex::CENTRE].troops = CENTRE_TROOPS;
        // A cell is listed once for each grown neighbour, which favours compact shapes.
        let mut frontier = Vec::from_iter(Hex::CENTRE.neighbours());
        while !frontier.is_empty() {
            let next = frontier[dice.below(frontier.len())];
            for (seat, at) in next.images().enumerate() {
                board[at] = Land { owner: Some(seat), troops: OPENING_TROOPS, resource: false };
            }
            grown.push(next);
            frontier.extend(next.neighbours());
            frontier.retain(|&at| board[at].troops == 0);
        }
        dice.shuffle(&mut grown);
        let resources = grown[..RESOURCES_EACH].iter().flat_map(|at| at.images());
        resources.for_each(|at| board[at].resource = true);
        board
    }

    pub fn owns(&self, seat: usize, at: Hex) -> bool {
        self[at].owner == Some(seat)
    }

    pub fn cells_of(&self, seat: usize) -> impl Iterator<Item = Hex> {
        Hex::all().filter(move |&at| self.owns(seat, at))
    }

    pub fn holdings(&self) -> [Holding; SEATS] {
        let mut holdings = [Holding::default(); SEATS];
        for Land { owner, troops, resource } in Hex::all().map(|at| self[at]) {
            if let Some(holding) = owner.map(|seat| &mut holdings[seat]) {
                holding.cells += 1;
                holding.resources += u32::from(resource);
                holding.troops += troops;
            }
        }
        holdings
    }
}
