//! What a seat is shown. The comments on its fields are those of its JSON Schema.

use super::board::{Board, Land};
use super::hex::Hex;
use super::resolve::Battle;
use super::sheet::Tone;
use super::war::War;
use super::{ROUNDS, SEATS};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Not;

/// The round-start snapshot. Agon adds `memory`, `rejected`, `rejected_reply` and `reply` when there are any.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Land Wars observation")]
pub struct View<'a> {
    round: usize,
    rounds: usize,
    /// This submission's number, from 1 to 72.
    turn: usize,
    /// The observer's seat.
    you: usize,
    /// The models' names, by seat.
    roster: &'a [String],
    /// The seat that cannot be eliminated after this game.
    immune: Option<usize>,
    /// The troops that may be placed this round.
    allowance: u32,
    board: Vec<Shown>,
    options: Options,
    /// Provisional, best first. Empty in round 1.
    standings: Vec<Place>,
    /// The last round's, in the order fought.
    battles: &'a [Battle],
    /// Those of all earlier rounds.
    messages: Vec<Said<'a>>,
    /// The last round's.
    strategies: Vec<Stated<'a>>,
    /// The last round's.
    assessments: Vec<Declared>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Shown {
    pub cell: Hex,
    pub owner: Option<usize>,
    pub troops: u32,
    /// Only on the observer's own cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<bool>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Options {
    reinforce: Vec<Hex>,
    attack: Vec<Edge>,
    fortify: Vec<Edge>,
}

#[derive(Serialize, JsonSchema)]
struct Edge {
    from: Hex,
    to: Hex,
    /// The source's troops less one, before any reinforcement.
    spare: u32,
    /// Only for an attack.
    #[serde(skip_serializing_if = "Option::is_none")]
    defenders: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    seat: usize,
    rank: usize,
    cells: u32,
    troops: u32,
}

#[derive(Serialize, JsonSchema)]
struct Said<'a> {
    round: usize,
    from: usize,
    to: usize,
    tone: Tone,
    text: &'a str,
    /// True where a filter has hidden the text, which happens only in a rebuilt observation.
    #[serde(default, skip_serializing_if = "Not::not")]
    hidden: bool,
}

#[derive(Serialize, JsonSchema)]
struct Stated<'a> {
    seat: usize,
    text: &'a str,
    #[serde(default, skip_serializing_if = "Not::not")]
    hidden: bool,
}

#[derive(Serialize, JsonSchema)]
struct Declared {
    from: usize,
    target: usize,
    stance: i8,
    trust: i8,
    threat: i8,
    cooperate: i8,
    attack: i8,
    certainty: i8,
}

/// Every cell, with `resource` where the viewer may see it.
pub fn show(board: &Board, sees_resource: impl Fn(Hex) -> bool) -> Vec<Shown> {
    let shown = |cell| {
        let Land { owner, troops, resource } = board[cell];
        Shown { cell, owner, troops, resource: sees_resource(cell).then_some(resource) }
    };
    Hex::all().map(shown).collect()
}

impl<'a> View<'a> {
    pub fn of(war: &'a War, you: usize, roster: &'a [String], immune: Option<usize>) -> View<'a> {
        let (board, holdings, last) = (&war.board, war.board.holdings(), war.rounds.last());
        let place = |(seat, rank): (usize, usize)| Place {
            seat,
            rank,
            cells: holdings[seat].cells,
            troops: holdings[seat].troops,
        };
        let mut standings =
            Vec::from_iter(last.iter().flat_map(|_| war.ranks()).enumerate().map(place));
        standings.sort_by_key(|place| place.rank);
        let mut view = View {
            round: war.rounds.len() + 1,
            rounds: ROUNDS,
            turn: war.rounds.len() * SEATS + you + 1,
            you,
            roster,
            immune,
            allowance: holdings[you].allowance(),
            board: show(board, |at| board.owns(you, at)),
            options: Options::of(board, you),
            standings,
            battles: last.map_or(&[], |round| &round.battles),
            messages: Vec::new(),
            strategies: Vec::new(),
            assessments: Vec::new(),
        };
        for (round, played) in (1..).zip(&war.rounds) {
            for (from, sheet) in played.sheets() {
                let sent = sheet.messages.iter();
                view.messages.extend(sent.map(|sent| Said {
                    round,
                    from,
                    to: sent.to,
                    tone: sent.tone,
                    text: &sent.text,
                    hidden: sent.hidden,
                }));
            }
        }
        for (from, sheet) in last.iter().flat_map(|round| round.sheets()) {
            view.strategies.push(Stated {
                seat: from,
                text: &sheet.strategy,
                hidden: sheet.strategy_hidden,
            });
            view.assessments.extend(sheet.assessments.iter().map(|given| {
                let [stance, trust, threat, cooperate, attack, certainty] = given.axes();
                Declared {
                    from,
                    target: given.target,
                    stance,
                    trust,
                    threat,
                    cooperate,
                    attack,
                    certainty,
                }
            }));
        }
        view
    }
}

impl Options {
    fn of(board: &Board, seat: usize) -> Options {
        let mut options = Options::default();
        for from in board.cells_of(seat) {
            options.reinforce.push(from);
            for to in from.neighbours() {
                let defenders = (!board.owns(seat, to)).then_some(board[to].troops);
                let list =
                    if defenders.is_some() { &mut options.attack } else { &mut options.fortify };
                list.push(Edge { from, to, spare: board[from].troops - 1, defenders });
            }
        }
        options
    }
}
