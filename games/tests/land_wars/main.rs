//! The rules of Land Wars.

mod battles;
mod games;
mod results;
mod sheets;

use agon_games::land_wars::*;
use agon_games::{Dice, Seed};
use serde_json::{Value, json};

fn at(q: i8, r: i8) -> Hex {
    Hex::new(q, r).unwrap()
}

/// Seat 5 holds everything, with 1 troop a cell, but for these cells.
fn board_with(cells: &[(Hex, usize, u32)]) -> Board {
    let mut board = Board::default();
    for (cell, seat, troops) in Hex::all().map(|cell| (cell, 5, 1)).chain(cells.iter().copied()) {
        board[cell] = Land { owner: Some(seat), troops, resource: false };
    }
    board
}

/// A legal sheet that does nothing.
fn quiet(seat: usize) -> Value {
    let assess = |target| json!({"target": target, "stance": 0, "trust": 0, "threat": 0, "cooperate": 0, "attack": 0, "certainty": 0});
    let assessments = Vec::from_iter((0..SEATS).filter(|&other| other != seat).map(assess));
    json!({"objective": {"kind": "defend"}, "assessments": assessments, "strategy": "Wait."})
}

/// A legal sheet. Each choice is among the first `choices` options.
fn warlike(board: &Board, seat: usize, choices: usize, dice: &mut Dice) -> Sheet {
    let mut sheet = Sheet {
        objective: Objective { kind: Kind::Expand, target: None },
        reinforce: Vec::new(),
        attacks: Vec::new(),
        fortify: None,
        messages: Vec::new(),
        assessments: Vec::new(),
        strategy: String::new(),
        strategy_hidden: false,
    };
    let edges = board.cells_of(seat).flat_map(|from| from.neighbours().map(move |to| (from, to)));
    let (mut inner, mut outer): (Vec<_>, Vec<_>) = edges.partition(|&(_, to)| board.owns(seat, to));
    let mut planned = board.clone();
    let mut pick = |edges: &mut Vec<(Hex, Hex)>, planned: &Board| {
        edges.sort_by_key(|&(from, to)| planned[to].troops as i32 - planned[from].troops as i32);
        (!edges.is_empty()).then(|| edges.remove(dice.below(choices.min(edges.len()))))
    };
    for step in 0..4 {
        let Some((from, to)) = pick(if step < 3 { &mut outer } else { &mut inner }, &planned)
        else {
            continue;
        };
        if step == 0 {
            let troops = board.holdings()[seat].allowance();
            planned[from].troops += troops;
            sheet.reinforce.push(Reinforcement { cell: from, troops });
        }
        let order = Some(Move { from, to, troops: planned[from].troops - 1 })
            .filter(|order| order.troops > 0);
        planned[from].troops = 1;
        if step < 3 { sheet.attacks.extend(order) } else { sheet.fortify = order }
    }
    sheet
}

fn dice(seed: u64) -> Dice {
    Seed::from(seed).dice()
}
