//! Is A better than B? A sequential probability ratio test, mixed over the alternatives.
//!
//! If the true score is `m`, then the product of `1 + λ(x - m)` over the results `x` has mean 1 for
//! any stake `λ`, and so has its average over several stakes. By Ville's inequality it ever reaches
//! `1/α` with a chance of at most `α`. That needs no normal approximation, and holds however often
//! one looks. The interval is all `m` that are not rejected so.

use crate::elo;
use serde::Serialize;

/// As parts of the largest stake that cannot lose everything. Small ones find small differences.
const STAKES: [f64; 7] = [0.04, 0.08, 0.16, 0.3, 0.5, 0.7, 0.9];

/// How many pairs of games gave A each score: 0, a quarter, a half, three quarters and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally(pub [u32; 5]);

#[derive(Clone, Copy, Debug)]
pub struct Test {
    /// The chance, at most, that the interval misses, and so that equal agents are called different.
    pub alpha: f64,
    /// An Elo difference too small to be worth more games.
    pub margin: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    A,
    B,
    Undecided,
}

impl Tally {
    pub fn add(&mut self, score: f64) {
        self.0[(score * 4.0).round() as usize] += 1;
    }

    pub fn pairs(&self) -> u32 {
        self.0.iter().sum()
    }

    pub fn score(&self) -> f64 {
        let total: f64 = self.results().map(|(score, count)| score * count).sum();
        if self.pairs() == 0 { 0.5 } else { total / f64::from(self.pairs()) }
    }

    fn results(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..5).zip(self.0).map(|(quarters, count)| (f64::from(quarters) / 4.0, f64::from(count)))
    }

    fn mirrored(mut self) -> Tally {
        self.0.reverse();
        self
    }

    /// Whether the true score is shown to be above `mean`, with a chance `alpha` of being wrong.
    fn exceeds(&self, mean: f64, alpha: f64) -> bool {
        let ratio = |stake: &f64| {
            let gains = self.results().map(|(x, count)| count * (stake * (x / mean - 1.0)).ln_1p());
            gains.sum::<f64>().exp()
        };
        STAKES.iter().map(ratio).sum::<f64>() * alpha >= STAKES.len() as f64
    }

    fn lower_bound(&self, alpha: f64) -> f64 {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            *(if self.exceeds(middle, alpha) { &mut low } else { &mut high }) = middle;
        }
        low
    }
}

impl Test {
    /// Of the score.
    pub fn interval(&self, tally: Tally) -> [f64; 2] {
        [tally.lower_bound(self.alpha / 2.0), 1.0 - tally.mirrored().lower_bound(self.alpha / 2.0)]
    }

    pub fn verdict(&self, tally: Tally) -> Verdict {
        match [tally, tally.mirrored()].map(|side| side.exceeds(0.5, self.alpha / 2.0)) {
            [true, _] => Verdict::A,
            [_, true] => Verdict::B,
            _ => Verdict::Undecided,
        }
    }

    /// Whether the whole interval is within the margin.
    pub fn is_close(&self, tally: Tally) -> bool {
        self.interval(tally).iter().all(|&end| elo(end).abs() <= self.margin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use agon_games::{Dice, Seed};

    const TEST: Test = Test { alpha: 0.05, margin: 20.0 };

    /// Looks after every pair, as `agon eval` does. `odds` are each score's, out of 100.
    fn run(odds: [usize; 5], pairs: u32, dice: &mut Dice) -> Tally {
        let mut tally = Tally::default();
        while tally.pairs() < pairs && TEST.verdict(tally) == Verdict::Undecided {
            let roll = dice.below(100);
            tally.0[(0..5).find(|&last| odds[..=last].iter().sum::<usize>() > roll).unwrap()] += 1;
        }
        tally
    }

    #[test]
    fn equal_agents_are_called_different_no_more_often_than_alpha() {
        let dice = &mut Seed::from(1).dice();
        // Coin flips in pairs, single flips, mostly draws, and a lopsided spread with the same mean.
        for odds in [[25, 0, 50, 0, 25], [50, 0, 0, 0, 50], [2, 3, 90, 3, 2], [30, 0, 10, 60, 0]] {
            let runs = (0..1000).map(|_| TEST.verdict(run(odds, 500, dice)));
            let wrong = runs.filter(|&verdict| verdict != Verdict::Undecided).count();
            println!("{odds:?}: {wrong} of 1000");
            assert!((1..=50).contains(&wrong), "{odds:?}: {wrong} of 1000");
        }
    }

    #[test]
    fn a_real_difference_is_found_and_its_interval_holds_after_stopping() {
        let dice = &mut Seed::from(2).dice();
        let runs = Vec::from_iter((0..400).map(|_| run([16, 0, 48, 0, 36], 500, dice)));
        let found = runs.iter().filter(|&&tally| TEST.verdict(tally) == Verdict::A).count();
        let covered = runs.iter().map(|&tally| TEST.interval(tally));
        let covered = covered.filter(|&[low, high]| (low..=high).contains(&0.6)).count();
        println!("mean pairs: {}", runs.iter().map(Tally::pairs).sum::<u32>() / 400);
        assert!(found >= 390 && covered >= 380, "{found} found, {covered} covered");
    }

    #[test]
    fn nothing_but_draws_is_close_and_a_sweep_is_quick() {
        assert!(!TEST.is_close(Tally([0, 0, 50, 0, 0])) && TEST.is_close(Tally([0, 0, 110, 0, 0])));
        assert_eq!(TEST.verdict(Tally([0, 0, 0, 0, 5])), Verdict::Undecided);
        assert_eq!(TEST.verdict(Tally([9, 0, 0, 0, 0])), Verdict::B);
    }
}
