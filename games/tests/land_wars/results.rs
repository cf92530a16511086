//! Ranking, the coverage gate and succession.

use crate::*;

#[test]
fn ranking_goes_by_cells_resources_captures_troops_and_the_draw() {
    let held = |cells, resources, troops| Holding { cells, resources, troops };
    let holdings = [
        held(20, 2, 9),
        held(20, 2, 9),
        held(20, 2, 10),
        held(20, 2, 1),
        held(20, 3, 1),
        held(21, 0, 1),
    ];
    assert_eq!(rank(holdings, [4, 4, 4, 5, 0, 0], [5, 6, 4, 3, 2, 1]), [6, 5, 4, 3, 2, 1]);
}

#[test]
fn ranks_tie_until_the_draw_settles_them() {
    let mut war = War::new(Seed::from(3));
    for _ in 0..ROUNDS {
        assert_eq!(war.ranks(), [1; SEATS]);
        war.advance(Default::default());
    }
    assert_eq!(war.ranks(), war.draw().map(|lot| 7 - lot as usize));
}

#[test]
fn the_gate() {
    let passes = |halves: [(u32, u32); SEATS]| {
        passes_gate(&halves.map(|(first_half, second_half)| Coverage { first_half, second_half }))
    };
    assert!(passes([(4, 4), (4, 4), (4, 3), (4, 3), (4, 3), (4, 3)]), "44");
    assert!(!passes([(4, 4), (4, 3), (4, 3), (4, 3), (4, 3), (4, 3)]), "43");
    for (one, expected) in [
        ((3, 3), true),
        ((3, 2), false),
        ((5, 1), true),
        ((1, 5), true),
        ((6, 0), false),
        ((0, 6), false),
    ] {
        assert_eq!(passes([(6, 6), (6, 6), one, (6, 6), (6, 6), (6, 6)]), expected, "{one:?}");
    }
    let mut halves = Coverage::default();
    [1, 6, 7].into_iter().for_each(|round| halves.count(round));
    assert_eq!(halves, Coverage { first_half: 2, second_half: 1 });
}

const ROSTER: [char; 6] = ['a', 'b', 'c', 'd', 'e', 'f'];
const RANKING: [char; 6] = ['c', 'a', 'f', 'd', 'e', 'b'];

fn after(
    ranking: Option<&[char]>,
    immune: Option<char>,
    pool: &str,
    seed: u64,
) -> Succession<char> {
    succeed(&ROSTER, ranking, immune.as_ref(), &Vec::from_iter(pool.chars()), Seed::from(seed))
}

#[test]
fn the_last_without_immunity_is_replaced_and_the_winner_is_immune() {
    for (immune, eliminated) in [(None, 'b'), (Some('d'), 'b'), (Some('c'), 'b'), (Some('b'), 'e')]
    {
        let next = after(Some(&RANKING), immune, "yx", 1);
        let joined = next.joined.unwrap();
        assert_eq!(
            next.roster,
            ROSTER.map(|model| if model == eliminated { joined } else { model })
        );
        assert_eq!(
            (next.eliminated, next.immune, next.paused, next.drawn_from),
            (Some(eliminated), Some('c'), false, vec!['x', 'y'])
        );
    }
}

#[test]
fn the_draw_follows_the_seed_and_not_the_pools_order() {
    let joined = |pool, seed| after(Some(&RANKING), None, pool, seed).joined.unwrap();
    assert!((0..20).all(|seed| joined("xyz", seed) == joined("zaxyx", seed)));
    assert_eq!(
        std::collections::BTreeSet::from_iter((0..20).map(|seed| joined("xyz", seed))).len(),
        3
    );
}

#[test]
fn with_fewer_than_two_candidates_nobody_leaves_but_immunity_passes() {
    for pool in ["", "x", "xx", "xb"] {
        let next = after(Some(&RANKING), Some('b'), pool, 1);
        assert_eq!(
            (next.roster, next.eliminated, next.joined, next.paused, next.immune),
            (ROSTER.into(), None, None, true, Some('c'))
        );
    }
}

#[test]
fn a_game_that_failed_the_gate_changes_nothing() {
    for immune in [None, Some('b')] {
        let next = after(None, immune, "xyz", 1);
        assert_eq!(
            (next.roster, next.eliminated, next.joined, next.paused, next.immune),
            (ROSTER.into(), None, None, false, immune)
        );
    }
}
