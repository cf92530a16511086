//! Ladder ratings, by Weng and Lin's Bayesian approximation.

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

/// The gap at which the stronger wins about two games in three.
pub(crate) const BETA: f64 = 25.0 / 6.0;
/// Added to the uncertainty before each game, so that a rating can follow a field that improves.
const DRIFT: f64 = 25.0 / 300.0;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Skill {
    pub mean: f64,
    /// One standard deviation.
    pub uncertainty: f64,
}

impl Default for Skill {
    fn default() -> Skill {
        Skill { mean: 25.0, uncertainty: 25.0 / 3.0 }
    }
}

impl Skill {
    /// What it is almost surely worth, so that one lucky game tops no ladder.
    pub fn rating(self) -> f64 {
        self.mean - 3.0 * self.uncertainty
    }

    /// For a new version: likely as good as the last, but unproven.
    pub fn renewed(self) -> Skill {
        Skill { mean: self.mean, ..Skill::default() }
    }
}

/// Each seat's skill after a match. Equal ranks are ties.
pub fn rate(seats: &[(Skill, usize)]) -> Vec<Skill> {
    let drifted = |(skill, _): &(Skill, usize)| {
        [WengLinRating { rating: skill.mean, uncertainty: skill.uncertainty.hypot(DRIFT) }]
    };
    let teams = Vec::from_iter(seats.iter().map(drifted));
    let placed =
        teams.iter().zip(seats).map(|(team, seat)| (&team[..], MultiTeamOutcome::new(seat.1)));
    let config = WengLinConfig { beta: BETA, ..WengLinConfig::new() };
    let rated = weng_lin_multi_team(&Vec::from_iter(placed), &config);
    rated
        .iter()
        .map(|team| Skill { mean: team[0].rating, uncertainty: team[0].uncertainty })
        .collect()
}

#[test]
fn ties_move_nobody_apart_and_drift_keeps_a_rating_able_to_move() {
    let new = Skill::default();
    let after = rate(&[(new, 1), (new, 1), (new, 3)]);
    assert!(after[0] == after[1] && after[0].mean > 25.0 && after[2].mean < 25.0);
    let mut pair = vec![new; 2];
    for _ in 0..20_000 {
        pair = rate(&[(pair[0], 1), (pair[1], 1)]);
    }
    assert!((1.0..2.0).contains(&pair[0].uncertainty), "{pair:?}");
}
