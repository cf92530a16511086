//! A game's position and history, round by round.

use super::board::{Board, Holding};
use super::coverage::Coverage;
use super::resolve::{Battle, Fate, Fortification, Military};
use super::sheet::Sheet;
use super::{ROUNDS, SEATS};
use crate::{Seed, rank_by};
use serde::Serialize;

pub struct War {
    seed: Seed,
    pub board: Board,
    pub rounds: Vec<Round>,
}

/// A round that has been resolved.
pub struct Round {
    /// By seat.
    pub played: [Played; SEATS],
    pub battles: Vec<Battle>,
    pub fortifies: Vec<Fortification>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Played {
    Model(Sheet),
    Fallback(Military),
}

impl Round {
    /// The sheets that models gave, with their seats.
    pub fn sheets(&self) -> impl Iterator<Item = (usize, &Sheet)> {
        self.played.iter().enumerate().filter_map(|(seat, played)| match played {
            Played::Model(sheet) => Some((seat, sheet)),
            Played::Fallback(_) => None,
        })
    }
}

impl War {
    pub fn new(seed: Seed) -> War {
        War {
            seed,
            board: Board::generate(&mut seed.derive("board", &[]).dice()),
            rounds: Vec::new(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.rounds.len() == ROUNDS
    }

    /// Takes each seat's legal sheet, or `None` for its fallback.
    pub fn advance(&mut self, mut sheets: [Option<Sheet>; SEATS]) {
        let round = self.rounds.len() as u32 + 1;
        let played = std::array::from_fn(|seat| match sheets[seat].take() {
            Some(sheet) => Played::Model(sheet),
            None => {
                let mut dice = self.seed.derive("fallback", &[round, seat as u32]).dice();
                Played::Fallback(self.board.fallback(seat, &mut dice))
            }
        });
        let orders = played.each_ref().map(|played| match played {
            Played::Model(Sheet { reinforce, attacks, fortify, .. }) => Military {
                reinforce: reinforce.clone(),
                attacks: attacks.clone(),
                fortify: *fortify,
            },
            Played::Fallback(orders) => orders.clone(),
        });
        let (battles, fortifies) =
            self.board.resolve(&orders, &mut self.seed.derive("battles", &[round]).dice());
        self.rounds.push(Round { played, battles, fortifies });
    }

    /// Each seat's successful attacks.
    pub fn captures(&self) -> [u32; SEATS] {
        let mut captures = [0; SEATS];
        for battle in self.rounds.iter().flat_map(|round| &round.battles) {
            captures[battle.seat] += u32::from(battle.outcome == Fate::Captured);
        }
        captures
    }

    /// Each seat's lot, from 1 to 6. It settles what nothing else does, for the higher.
    pub fn draw(&self) -> [u32; SEATS] {
        let mut lots = [1, 2, 3, 4, 5, 6];
        self.seed.derive("draw", &[]).dice().shuffle(&mut lots);
        lots
    }

    /// Until the end they are provisional: they leave out successful attacks, and may tie.
    pub fn ranks(&self) -> Vec<usize> {
        let (captures, lots) =
            if self.is_over() { (self.captures(), self.draw()) } else { Default::default() };
        rank(self.board.holdings(), captures, lots)
    }

    pub fn coverage(&self) -> [Coverage; SEATS] {
        let mut coverage = [Coverage::default(); SEATS];
        for (number, round) in (1..).zip(&self.rounds) {
            round.sheets().for_each(|(seat, _)| coverage[seat].count(number));
        }
        coverage
    }
}

pub fn rank(holdings: [Holding; SEATS], captures: [u32; SEATS], lots: [u32; SEATS]) -> Vec<usize> {
    rank_by(&std::array::from_fn::<_, SEATS, _>(|seat| {
        let Holding { cells, resources, troops } = holdings[seat];
        (cells, resources, captures[seat], troops, lots[seat])
    }))
}
