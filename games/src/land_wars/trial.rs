//! Positions for admission: the opening, a talkative end, and the same with no land or all of it.

use super::sheet::{MAX_MESSAGES, MAX_TEXT};
use super::{Assessment, Hex, Kind, Message, Move, Objective, Reinforcement, Sheet, Tone};
use super::{CELLS, ROUNDS, SEATS, View, War};
use crate::{Observation, Sample, Seed, Setup, Trial};

const YOU: usize = 2;

pub fn trial() -> Trial {
    let samples = vec![
        sample("the opening", 1, |owner| owner),
        sample("the last rounds, with every message at full length", ROUNDS - 1, |owner| owner),
        sample("a seat with no cells", ROUNDS - 1, |owner| if owner == YOU { 0 } else { owner }),
        sample("a seat with nobody left to attack", ROUNDS - 1, |_| YOU),
    ];
    Trial { samples, setup: Setup::new(SEATS, Seed::from(0)), rounds: ROUNDS as u32 }
}

/// Two rounds from `round` on, after each seat's land has gone to its `heir`.
fn sample(name: &str, round: usize, heir: fn(usize) -> usize) -> Sample {
    let roster = ["ash", "birch", "cedar", "elm", "fir", "oak"].map(str::to_owned);
    let (mut war, mut views) = (War::new(Seed::from(0)), Vec::new());
    for now in 1..=round + 1 {
        if now == round {
            Hex::all().for_each(|at| war.board[at].owner = war.board[at].owner.map(heir));
        }
        if now >= round {
            let view = View::of(&war, YOU, &roster, (round > 1).then_some(0));
            let json = serde_json::to_string(&view).expect("a view is plain data");
            views.push(Observation { json, cells: CELLS, ids: Vec::new() });
        }
        war.advance(std::array::from_fn(|seat| Some(sheet(&war, seat, |to| war.board[to].troops))));
    }
    Sample { name: name.to_owned(), round: round as u32, views }
}

/// One attack with the whole allowance, on the cell of least `cost`, and texts that are awkward to parse.
pub fn sheet(war: &War, seat: usize, mut cost: impl FnMut(Hex) -> u32) -> Sheet {
    let (board, troops) = (&war.board, war.board.holdings()[seat].allowance());
    let edges = board.cells_of(seat).flat_map(|from| from.neighbours().map(move |to| (from, to)));
    let attack = edges.filter(|&(_, to)| !board.owns(seat, to)).min_by_key(|&(_, to)| cost(to));
    let text = String::from_iter("Peace, {\"friend\"} \\ 和平 🕊 ".chars().cycle().take(MAX_TEXT));
    let others = (1..SEATS).map(|step| (seat + step) % SEATS);
    let tones = [Tone::Friendly, Tone::Neutral, Tone::Hostile];
    let message = |(to, tone)| Message { to, tone, text: text.clone(), hidden: false };
    let assess = |target| Assessment {
        target,
        stance: -20,
        trust: 30,
        threat: 60,
        cooperate: 10,
        attack: 50,
        certainty: 40,
    };
    Sheet {
        objective: Objective { kind: Kind::Expand, target: None },
        reinforce: Vec::from_iter(attack.map(|(cell, _)| Reinforcement { cell, troops })),
        attacks: Vec::from_iter(attack.map(|(from, to)| Move { from, to, troops })),
        fortify: None,
        messages: others.clone().zip(tones).take(MAX_MESSAGES).map(message).collect(),
        assessments: others.map(assess).collect(),
        strategy: text,
        strategy_hidden: false,
    }
}
