//! The Bradley-Terry fit: the strengths under which a whole set of results is likeliest. The order
//! of the games does not matter to it.

use crate::ELO;
use std::collections::BTreeMap;

/// The points that each player took from each other. Players count from 0.
pub struct Meetings(Vec<BTreeMap<usize, [f64; 2]>>);

/// In Elo points, with the field's mean at 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    pub elo: f64,
    /// One standard error, with the others' strengths taken as known.
    pub error: f64,
}

impl Meetings {
    pub fn among(players: usize) -> Meetings {
        Meetings(vec![BTreeMap::new(); players])
    }

    /// `a` took `won` points from `b`, and `b` took `lost`.
    pub fn add(&mut self, a: usize, b: usize, [won, lost]: [f64; 2]) {
        for (player, other, points) in [(a, b, [won, lost]), (b, a, [lost, won])] {
            let sums = self.0[player].entry(other).or_default();
            *sums = [sums[0] + points[0], sums[1] + points[1]];
        }
    }

    /// Each player also has one draw with a player of strength 1, which keeps a clean sweep finite.
    pub fn fit(&self) -> Vec<Strength> {
        let mut strengths = vec![1.0_f64; self.0.len()];
        let games = |player: usize, strengths: &[f64]| {
            let played = self.0[player].iter().map(|(&other, &points)| (strengths[other], points));
            Vec::from_iter(played.chain([(1.0, [0.5; 2])]))
        };
        for _ in 0..2000 {
            let mut change = 0.0_f64;
            for player in 0..strengths.len() {
                let (own, mut gained, mut given) = (strengths[player], 0.0, 0.0);
                for (other, [won, lost]) in games(player, &strengths) {
                    gained += won * other / (own + other);
                    given += lost / (own + other);
                }
                strengths[player] = gained / given;
                change = change.max((strengths[player] / own - 1.0).abs());
            }
            // Only those draws set the common scale, which would take a thousand rounds to drift there.
            let expected: f64 = strengths.iter().map(|own| own / (own + 1.0)).sum();
            let scale = strengths.len() as f64 / expected - 1.0;
            strengths.iter_mut().for_each(|own| *own *= scale);
            if change < 1e-7 {
                break;
            }
        }
        let mean = strengths.iter().map(|own| own.ln()).sum::<f64>() / strengths.len() as f64;
        let strength = |(player, &own): (usize, &f64)| {
            let each = |(other, [won, lost]): (f64, [f64; 2])| {
                (won + lost) * own * other / (own + other).powi(2)
            };
            let information: f64 = games(player, &strengths).into_iter().map(each).sum();
            Strength { elo: ELO * (own.ln() - mean), error: ELO / information.sqrt() }
        };
        strengths.iter().enumerate().map(strength).collect()
    }
}

#[test]
fn it_recovers_the_differences_that_made_the_results() {
    let (truth, mut meetings) = ([200.0, 0.0, -50.0, -150.0], Meetings::among(4));
    for (a, b) in [(0, 1), (1, 2), (2, 3), (0, 3)] {
        let score = 1.0 / (1.0 + 10_f64.powf((truth[b] - truth[a]) / 400.0));
        meetings.add(a, b, [score * 1000.0, (1.0 - score) * 1000.0]);
    }
    for (Strength { elo, error }, truth) in meetings.fit().into_iter().zip(truth) {
        assert!((elo - truth).abs() < 1.0 && (7.0..12.0).contains(&error), "{elo} ± {error}");
    }
}
