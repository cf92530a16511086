//! Builds the military part of a sheet, and keeps it legal.

use agon_agent::land_wars::{Cell, Edge, Move, Observation, Reinforcement, Sheet};

const MAX_REINFORCEMENTS: usize = 5;
const MAX_ATTACKS: usize = 3;

pub struct Campaign<'a, M> {
    seen: &'a Observation<M>,
    pub sheet: Sheet,
    unplaced: u32,
}

impl<'a, M> Campaign<'a, M> {
    pub fn new(seen: &'a Observation<M>) -> Self {
        Campaign { seen, sheet: Sheet::default(), unplaced: seen.allowance }
    }

    pub fn owner(&self, cell: Cell) -> Option<usize> {
        self.seen.land(cell)?.owner
    }

    /// From 0 to 100: the troops that an opponent has on the shared border.
    pub fn threat(&self, seat: usize) -> i32 {
        let facing =
            self.seen.options.attack.iter().filter(|edge| self.owner(edge.to) == Some(seat));
        facing.map(|edge| edge.defenders as i32).sum::<i32>().min(100)
    }

    pub fn is_attacking(&self, seat: usize) -> bool {
        self.sheet.attacks.iter().any(|attack| self.owner(attack.to) == Some(seat))
    }

    /// What an edge's source can still send.
    fn spare(&self, edge: &Edge) -> u32 {
        let added = self.sheet.reinforce.iter().filter(|placed| placed.cell == edge.from);
        let sent = self.sheet.attacks.iter().filter(|attack| attack.from == edge.from);
        edge.spare + added.map(|placed| placed.troops).sum::<u32>()
            - sent.map(|attack| attack.troops).sum::<u32>()
    }

    fn place(&mut self, cell: Cell, troops: u32) {
        self.unplaced -= troops;
        match self.sheet.reinforce.iter_mut().find(|placed| placed.cell == cell) {
            Some(placed) => placed.troops += troops,
            None if troops > 0 => self.sheet.reinforce.push(Reinforcement { cell, troops }),
            None => {}
        }
    }

    /// Makes the cheapest attacks that outnumber their defenders by `margin`. `reluctance` adds to
    /// the cost of attacking an owner, or forbids it.
    pub fn attack(&mut self, margin: u32, reluctance: impl Fn(Option<usize>) -> Option<u32>) {
        while self.sheet.attacks.len() < MAX_ATTACKS {
            let costed = |edge: &'a Edge| {
                let needed = (edge.defenders + margin).saturating_sub(self.spare(edge));
                let is_new = self.sheet.attacks.iter().all(|attack| attack.to != edge.to);
                (is_new && needed <= self.unplaced).then_some(())?;
                Some((needed + reluctance(self.owner(edge.to))?, needed, edge))
            };
            let options = self.seen.options.attack.iter().filter_map(costed);
            let Some((_, needed, edge)) = options.min_by_key(|option| option.0) else { break };
            self.place(edge.from, needed);
            self.sheet.attacks.push(Move {
                from: edge.from,
                to: edge.to,
                troops: self.spare(edge),
            });
        }
    }

    /// Puts what is left of the allowance on the most outnumbered border cells, and brings idle
    /// troops up to the border.
    pub fn finish(mut self) -> Sheet {
        let options = &self.seen.options;
        while self.unplaced > 0 {
            let placed = &self.sheet.reinforce;
            let open = |edge: &&Edge| {
                placed.len() < MAX_REINFORCEMENTS
                    || placed.iter().any(|placed| placed.cell == edge.from)
            };
            let lead = |edge: &&Edge| self.spare(edge) as i32 - edge.defenders as i32;
            let Some(weakest) = options.attack.iter().filter(open).min_by_key(lead) else { break };
            self.place(weakest.from, 1);
        }
        let is_border = |cell: Cell| options.attack.iter().any(|edge| edge.from == cell);
        let inward = options
            .fortify
            .iter()
            .filter(|edge| edge.spare > 0 && !is_border(edge.from) && is_border(edge.to));
        let largest = inward.max_by_key(|edge| edge.spare);
        self.sheet.fortify =
            largest.map(|&Edge { from, to, spare, .. }| Move { from, to, troops: spare });
        self.sheet
    }
}
