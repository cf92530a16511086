//! Checking a whole sheet against the round's snapshot.

use super::SEATS;
use super::board::Board;
use super::form::{Faults, Part, whole};
use super::hex::{Hex, Hexes};
use super::sheet::*;
use crate::Rejection;

/// More than a game can ever hold.
const MAX_TROOPS: i32 = 9999;

/// The sheet, or every fault in it.
pub fn validate(
    board: &Board,
    seat: usize,
    allowance: u32,
    json: &str,
) -> Result<Sheet, Rejection> {
    let faults = Faults::default();
    let mut clerk = Clerk { board, seat, added: Hexes::default(), sent: Hexes::default() };
    let sheet = clerk.sheet(Part::root(json, &faults), allowance);
    let faults = faults.into_inner();
    sheet.filter(|_| faults.is_empty()).ok_or(Rejection(faults))
}

struct Clerk<'a> {
    board: &'a Board,
    seat: usize,
    /// The troops that this sheet adds to each cell, and sends from it.
    added: Hexes<u32>,
    sent: Hexes<u32>,
}

impl Clerk<'_> {
    /// Every part is read before any `?`, so that one fault does not hide the next.
    fn sheet(&mut self, sheet: Part, allowance: u32) -> Option<Sheet> {
        let keys =
            ["objective", "reinforce", "attacks", "fortify", "messages", "assessments", "strategy"];
        let [objective, reinforce, attacks, fortify, messages, assessments, strategy] =
            sheet.fields(keys)?;
        let objective = self.objective(objective);
        let reinforce = self.reinforcements(reinforce, allowance);
        let mut edges = Vec::new();
        let attacks = attacks.list(MAX_ATTACKS, |attack| self.march(attack, false, &mut edges));
        let fortify = fortify.if_given().and_then(|fortify| self.march(fortify, true, &mut edges));
        let mut written_to = Vec::new();
        let messages =
            messages.list(MAX_MESSAGES, |message| self.message(message, &mut written_to));
        let assessments = self.assessments(assessments);
        let (strategy, objective) = (text(strategy)?, objective?);
        Some(Sheet {
            objective,
            reinforce,
            attacks,
            fortify,
            messages,
            assessments,
            strategy,
            strategy_hidden: false,
        })
    }

    fn objective(&self, objective: Part) -> Option<Objective> {
        let [kind, target] = objective.fields(["kind", "target"])?;
        let kind = kind.name("expand, economy, defend, pressure, coordinate or survive");
        let needed = matches!(kind, Some(Kind::Pressure | Kind::Coordinate));
        let target = if needed { Some(target) } else { target.if_given() };
        let target = target.and_then(|target| self.opponent(target, &mut Vec::new()));
        Some(Objective { kind: kind?, target })
    }

    fn reinforcements(&mut self, list: Part, allowance: u32) -> Vec<Reinforcement> {
        let (mut total, mut cells) = (0, Vec::new());
        let placed = list.list(MAX_REINFORCEMENTS, |entry| {
            let [place, troops] = entry.fields(["cell", "troops"])?;
            let cell = hex(place).and_then(|at| self.held(place, at, true));
            let cell = cell.and_then(|at| once(place, at, at, &mut cells));
            let troops = troops.whole(1..=MAX_TROOPS)? as u32;
            total += troops;
            self.added[cell?] += troops;
            Some(Reinforcement { cell: cell?, troops })
        });
        list.require(
            (),
            total <= allowance,
            format_args!("it places {total} troops, but the allowance is {allowance}"),
        );
        placed
    }

    /// An attack, or with `to_own` a fortify.
    fn march(&mut self, entry: Part, to_own: bool, edges: &mut Vec<(Hex, Hex)>) -> Option<Move> {
        let [source, target, count] = entry.fields(["from", "to", "troops"])?;
        let ends = [hex(source), hex(target)];
        let from = ends[0].and_then(|at| self.held(source, at, true));
        let to = ends[1].and_then(|at| self.held(target, at, to_own));
        if let [Some(a), Some(b)] = ends {
            target.require((), a.touches(b), format_args!("{b} is not adjacent to {a}"));
            once(entry, (a, b), format_args!("the edge from {a} to {b}"), edges);
        }
        let (troops, from) = (count.whole(1..=MAX_TROOPS)? as u32, from?);
        self.sent[from] += troops;
        let (sent, spare) =
            (self.sent[from], (self.board[from].troops + self.added[from]).saturating_sub(1));
        count.require((), sent <= spare, format_args!(
            "the sheet sends {sent} troops from {from}, which can spare {spare}, its reinforcement included"
        ));
        Some(Move { from, to: to?, troops })
    }

    fn message(&self, entry: Part, written_to: &mut Vec<usize>) -> Option<Message> {
        let [to, tone, words] = entry.fields(["to", "tone", "text"])?;
        let (to, tone, text) =
            (self.opponent(to, written_to), tone.name("friendly, neutral or hostile"), text(words));
        Some(Message { to: to?, tone: tone?, text: text?, hidden: false })
    }

    fn assessments(&self, list: Part) -> Vec<Assessment> {
        let mut assessed = Vec::new();
        let assessments = list.list(SEATS - 1, |entry| {
            let [a, b, c, d, e, f] = AXES;
            let [target, stance, rest @ ..] = entry.fields(["target", a, b, c, d, e, f])?;
            let (target, stance) = (self.opponent(target, &mut assessed), stance.whole(-100..=100));
            let [trust, threat, cooperate, attack, certainty] =
                rest.map(|axis| Some(axis.whole(0..=100)? as i8));
            Some(Assessment {
                target: target?,
                stance: stance? as i8,
                trust: trust?,
                threat: threat?,
                cooperate: cooperate?,
                attack: attack?,
                certainty: certainty?,
            })
        });
        let missing = Vec::from_iter(
            (0..SEATS).filter(|seat| *seat != self.seat && !assessed.contains(seat)),
        );
        list.require(
            (),
            missing.is_empty(),
            format_args!("it needs one for each opponent, and lacks the seats {missing:?}"),
        );
        assessments
    }

    fn opponent(&self, part: Part, named: &mut Vec<usize>) -> Option<usize> {
        let wanted = format_args!("an opponent's seat: 0 to 5, but not your own, {}", self.seat);
        let is_opponent = |seat: &usize| *seat < SEATS && *seat != self.seat;
        let seat =
            part.read(wanted, |number| whole(number)?.try_into().ok().filter(is_opponent))?;
        once(part, seat, format_args!("seat {seat}"), named)
    }

    fn held(&self, part: Part, at: Hex, own: bool) -> Option<Hex> {
        let is =
            if own { "is not your cell" } else { "is your own cell, which cannot be attacked" };
        part.require(at, self.board.owns(self.seat, at) == own, format_args!("{at} {is}"))
    }
}

fn hex(part: Part) -> Option<Hex> {
    let axis = |number| i8::try_from(whole(number)?).ok();
    part.read("a cell [q, r] of the board", |[q, r]: [f64; 2]| Hex::new(axis(q)?, axis(r)?))
}

fn text(part: Part) -> Option<String> {
    let text: String = part.read("a string", Some)?;
    let length = text.chars().count();
    part.require(
        text,
        length <= MAX_TEXT,
        format_args!("it has {length} characters, but may have {MAX_TEXT}"),
    )
}

fn once<T: PartialEq + Copy>(
    part: Part,
    value: T,
    shown: impl std::fmt::Display,
    seen: &mut Vec<T>,
) -> Option<T> {
    let is_new = !seen.contains(&value);
    seen.push(value);
    part.require(value, is_new, format_args!("{shown} is in this list twice"))
}
