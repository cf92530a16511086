//! One round's military part: reinforcements, battles and fortifies.

use super::board::{Board, Land};
use super::hex::Hex;
use super::sheet::{Move, Reinforcement};
use crate::Dice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The military part of a sheet, which is all that a fallback has.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Military {
    pub reinforce: Vec<Reinforcement>,
    pub attacks: Vec<Move>,
    pub fortify: Option<Move>,
}

/// One attack, as it was fought or cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Battle {
    pub seat: usize,
    pub from: Hex,
    pub to: Hex,
    pub outcome: Fate,
    /// Null for a cancelled attack, as are the rest.
    pub committed: Option<u32>,
    /// The attacker's, then the defender's.
    pub rolls: Option<[u32; 2]>,
    pub defenders: Option<u32>,
    /// The seat that held the target. Null for the neutral centre too.
    pub defender: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Captured,
    Repelled,
    SourceLost,
    TargetOwned,
    NoTroops,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fortification {
    pub seat: usize,
    #[serde(flatten)]
    pub order: Move,
    pub cancelled: bool,
}

impl Board {
    /// The whole allowance on the weakest border cell. A seat that holds everything has no border,
    /// and takes its weakest cell.
    pub fn fallback(&self, seat: usize, dice: &mut Dice) -> Military {
        let key = |at: &Hex| (at.neighbours().all(|next| self.owns(seat, next)), self[*at].troops);
        let least = self.cells_of(seat).map(|at| key(&at)).min();
        let weakest = Vec::from_iter(self.cells_of(seat).filter(|at| Some(key(at)) == least));
        let troops = self.holdings()[seat].allowance();
        let chosen =
            weakest.get(dice.below(weakest.len())).map(|&cell| Reinforcement { cell, troops });
        Military { reinforce: Vec::from_iter(chosen), ..Military::default() }
    }

    /// Takes legal orders, by seat.
    pub fn resolve(
        &mut self,
        orders: &[Military],
        dice: &mut Dice,
    ) -> (Vec<Battle>, Vec<Fortification>) {
        for placed in orders.iter().flat_map(|orders| &orders.reinforce) {
            self[placed.cell].troops += placed.troops;
        }
        let by_seat = || orders.iter().enumerate();
        let mut attacks = Vec::from_iter(
            by_seat().flat_map(|(seat, own)| own.attacks.iter().map(move |&attack| (seat, attack))),
        );
        dice.shuffle(&mut attacks);
        let mut fight = |(seat, attack)| self.attack(seat, attack, || dice.within(1..=6) as u32);
        let battles = attacks.into_iter().map(&mut fight).collect();
        (
            battles,
            by_seat().filter_map(|(seat, own)| Some(self.fortify(seat, own.fortify?))).collect(),
        )
    }

    pub fn attack(&mut self, seat: usize, order: Move, mut roll: impl FnMut() -> u32) -> Battle {
        let Move { from, to, troops } = order;
        let cancelled = |outcome| Battle {
            seat,
            from,
            to,
            outcome,
            committed: None,
            rolls: None,
            defenders: None,
            defender: None,
        };
        let committed = troops.min(self[from].troops - 1);
        if !self.owns(seat, from) {
            return cancelled(Fate::SourceLost);
        } else if self.owns(seat, to) {
            return cancelled(Fate::TargetOwned);
        } else if committed == 0 {
            return cancelled(Fate::NoTroops);
        }
        self[from].troops -= committed;
        let (Land { owner, troops: defenders, .. }, rolls) = (self[to], [roll(), roll()]);
        let (outcome, holder, left) = if committed + rolls[0] > defenders + rolls[1] {
            (Fate::Captured, Some(seat), committed.saturating_sub(defenders / 2))
        } else {
            (Fate::Repelled, owner, defenders.saturating_sub(committed / 3))
        };
        (self[to].owner, self[to].troops) = (holder, left.max(1));
        Battle {
            committed: Some(committed),
            rolls: Some(rolls),
            defenders: Some(defenders),
            defender: owner,
            ..cancelled(outcome)
        }
    }

    pub fn fortify(&mut self, seat: usize, order: Move) -> Fortification {
        let Move { from, to, troops } = order;
        let legal = self.owns(seat, from) && self.owns(seat, to) && self[from].troops > troops;
        if legal {
            self[from].troops -= troops;
            self[to].troops += troops;
        }
        Fortification { seat, order, cancelled: !legal }
    }
}
