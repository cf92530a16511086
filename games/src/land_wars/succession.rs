//! Who plays the next game.

use crate::Seed;
use serde::{Deserialize, Serialize};

/// With fewer candidates, there would be no draw to speak of.
const CANDIDATES_NEEDED: usize = 2;

/// What a game leads to. `M` names a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Succession<M> {
    /// A newcomer has the place of the one that left.
    pub roster: Vec<M>,
    /// Who holds immunity in the next game.
    pub immune: Option<M>,
    pub eliminated: Option<M>,
    pub joined: Option<M>,
    /// The game had a result, but there were too few candidates to rotate.
    pub paused: bool,
    /// What the newcomer was drawn from, sorted, so that the draw can be checked from the seed.
    pub drawn_from: Vec<M>,
}

/// `ranking` is the roster, best first, or `None` if the game failed the coverage gate. `pool` is
/// the candidates that are available, verified and compatible; its order does not matter.
pub fn succeed<M: Clone + Ord>(
    roster: &[M],
    ranking: Option<&[M]>,
    immune: Option<&M>,
    pool: &[M],
    seed: Seed,
) -> Succession<M> {
    let mut next = Succession {
        roster: roster.to_vec(),
        immune: ranking.map_or(immune, <[M]>::first).cloned(),
        eliminated: None,
        joined: None,
        paused: false,
        drawn_from: Vec::new(),
    };
    let Some(last) = ranking.into_iter().flatten().rfind(|&model| Some(model) != immune) else {
        return next;
    };
    let candidates =
        std::collections::BTreeSet::from_iter(pool.iter().filter(|model| !roster.contains(model)));
    next.paused = candidates.len() < CANDIDATES_NEEDED;
    if !next.paused {
        next.drawn_from = candidates.into_iter().cloned().collect();
        let drawn =
            &next.drawn_from[seed.derive("succession", &[]).dice().below(next.drawn_from.len())];
        next.roster
            .iter_mut()
            .filter(|model| *model == last)
            .for_each(|model| *model = drawn.clone());
        (next.eliminated, next.joined) = (Some(last.clone()), Some(drawn.clone()));
    }
    next
}
