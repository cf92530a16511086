//! A worked example for each formula and each cancellation.

use crate::*;

const SOURCE: Hex = Hex::CENTRE;

/// Seat 0 attacks seat 1. Returns the battle, the source's troops and the target.
fn fight(
    source: u32,
    ordered: u32,
    defenders: u32,
    rolls: [u32; 2],
) -> (Battle, u32, (usize, u32)) {
    let (mut board, mut rolls) =
        (board_with(&[(SOURCE, 0, source), (at(1, 0), 1, defenders)]), rolls.into_iter());
    let battle = board
        .attack(0, Move { from: SOURCE, to: at(1, 0), troops: ordered }, || rolls.next().unwrap());
    (battle, board[SOURCE].troops, (board[at(1, 0)].owner.unwrap(), board[at(1, 0)].troops))
}

#[test]
fn income() {
    let allowance = |(cells, resources)| Holding { cells, resources, troops: 0 }.allowance();
    let holdings =
        [(0, 0), (19, 0), (20, 0), (21, 2), (39, 2), (40, 2), (60, 4), (60, 5), (127, 12)];
    assert_eq!(holdings.map(allowance), [3, 3, 4, 6, 6, 7, 10, 10, 10]);
}

#[test]
fn captures_and_repulses() {
    for (ordered, defenders, rolls, outcome, target) in [
        (8, 5, [1, 3], Fate::Captured, (0, 6)),
        (8, 5, [1, 4], Fate::Repelled, (1, 3)),
        (2, 6, [6, 1], Fate::Captured, (0, 1)),
        (6, 1, [1, 6], Fate::Repelled, (1, 1)),
        (2, 3, [1, 1], Fate::Repelled, (1, 3)),
        (1, 1, [2, 1], Fate::Captured, (0, 1)),
    ] {
        let (battle, left, held) = fight(10, ordered, defenders, rolls);
        assert_eq!((battle.outcome, left, held), (outcome, 10 - ordered, target));
        assert_eq!(
            (battle.committed, battle.rolls, battle.defender),
            (Some(ordered), Some(rolls), Some(1))
        );
    }
}

#[test]
fn a_weakened_source_commits_what_it_can() {
    let (battle, left, held) = fight(4, 8, 2, [6, 1]);
    assert_eq!((battle.committed, left, held), (Some(3), 1, (0, 2)));
}

#[test]
fn a_cancelled_attack_rolls_no_die_and_moves_no_troop() {
    for (source, target, outcome) in
        [((2, 1), 0, Fate::SourceLost), ((0, 1), 0, Fate::TargetOwned), ((0, 1), 1, Fate::NoTroops)]
    {
        let before = board_with(&[(SOURCE, source.0, source.1), (at(1, 0), target, 3)]);
        let mut board = before.clone();
        let battle =
            board.attack(0, Move { from: SOURCE, to: at(1, 0), troops: 4 }, || unreachable!());
        assert_eq!(
            (battle.outcome, battle.committed, battle.rolls, board),
            (outcome, None, None, before)
        );
    }
}

#[test]
fn a_captured_resource_stays_one() {
    let mut board = board_with(&[(SOURCE, 0, 20)]);
    board[at(1, 0)].resource = true;
    board.attack(0, Move { from: SOURCE, to: at(1, 0), troops: 19 }, || 1);
    assert_eq!(board.holdings()[0], Holding { cells: 2, resources: 1, troops: 20 });
}

#[test]
fn a_fortify_is_whole_or_cancelled() {
    for (source, target, after) in
        [((0, 4), 0, [1, 4]), ((0, 3), 0, [3, 1]), ((1, 4), 0, [4, 1]), ((0, 4), 1, [4, 1])]
    {
        let mut board = board_with(&[(SOURCE, source.0, source.1), (at(1, 0), target, 1)]);
        let done = board.fortify(0, Move { from: SOURCE, to: at(1, 0), troops: 3 });
        assert_eq!(
            (done.cancelled, [board[SOURCE].troops, board[at(1, 0)].troops]),
            (after[1] == 1, after)
        );
    }
}

#[test]
fn reinforcements_land_first_attacks_come_in_any_order_and_fortifies_last() {
    let (theirs, behind) = (at(1, 0), at(-1, 0));
    let attack = |from, to, troops| vec![Move { from, to, troops }];
    let orders = [
        Military {
            reinforce: vec![Reinforcement { cell: SOURCE, troops: 40 }],
            attacks: attack(SOURCE, theirs, 30),
            fortify: Some(Move { from: SOURCE, to: behind, troops: 10 }),
        },
        Military { attacks: attack(theirs, SOURCE, 3), ..Military::default() },
    ];
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let mut board = board_with(&[(SOURCE, 0, 1), (behind, 0, 1), (theirs, 1, 4)]);
        let (battles, fortifies) = board.resolve(&orders, &mut dice(seed));
        let fates = [battles[0].outcome, battles[1].outcome];
        // Struck first, the source loses a troop, and can no longer spare the fortify's ten.
        let struck = battles[0].seat == 1;
        assert_eq!(
            fates,
            if struck {
                [Fate::Repelled, Fate::Captured]
            } else {
                [Fate::Captured, Fate::SourceLost]
            }
        );
        assert_eq!(fortifies[0].cancelled, struck);
        seen.insert(struck);
    }
    assert_eq!(seen.len(), 2);
}

#[test]
fn the_fallback_reinforces_a_weakest_border_cell() {
    let ring = Vec::from_iter(SOURCE.neighbours());
    let mut cells = Vec::from_iter(ring.iter().map(|&cell| (cell, 0, 5)));
    cells.extend([(SOURCE, 0, 1), (ring[1], 0, 2), (ring[4], 0, 2)]);
    let board = board_with(&cells);
    let chosen = std::collections::BTreeSet::from_iter((0..20).map(|seed| {
        let Military { reinforce, attacks, fortify } = board.fallback(0, &mut dice(seed));
        assert!(
            reinforce.len() == 1
                && reinforce[0].troops == 3
                && attacks.is_empty()
                && fortify.is_none()
        );
        reinforce[0].cell
    }));
    assert_eq!(chosen, [ring[1], ring[4]].into());
    assert_eq!(board.fallback(3, &mut dice(0)), Military::default());
    assert_eq!(board_with(&[]).fallback(5, &mut dice(0)).reinforce[0].troops, 9);
}
