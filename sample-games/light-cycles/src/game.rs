//! Light cycles. RULES.md has the rules, and game.wit says what each function must do.

use crate::exports::agon::game::rules::*;
use fastrand::Rng;
use serde_json::json;
use std::collections::BTreeSet; // not a HashSet, whose order would differ when a replay is verified

type Cell = [i32; 2];

const MOVES: [&str; 4] = [r#""N""#, r#""E""#, r#""S""#, r#""W""#];
const STEPS: [Cell; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

pub struct Game {
    side: i32,
    turns_left: u32,
    blocks: BTreeSet<Cell>,
    /// The blocks and every trail.
    walls: BTreeSet<Cell>,
    cycles: Vec<Cycle>,
}

struct Cycle {
    trail: Vec<Cell>,
    heading: usize,
    rides: bool,
}

impl Cycle {
    fn at(&self) -> Cell {
        self.trail[self.trail.len() - 1]
    }

    fn ahead(&self, heading: usize) -> Cell {
        [0, 1].map(|axis| self.at()[axis] + STEPS[heading][axis])
    }

    fn score(&self) -> i64 {
        self.trail.len() as i64 - 1
    }
}

pub fn describe() -> Description {
    let cell = json!({"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2});
    let cells = json!({"type": "array", "items": cell});
    let orders = json!({"enum": ["N", "E", "S", "W"]});
    let keys = json!({"size": cell, "you": cell, "heading": orders, "foes": cells, "walls": cells});
    let alone = r#"{"size": [9, 9], "you": [0, 0], "heading": "N", "foes": [], "walls": [[0, 0]]}"#;
    let cornered = vec![View { json: alone.into(), ids: vec![] }];
    Description {
        name: "light-cycles".into(),
        version: 1,
        manual: include_str!("../RULES.md").into(),
        fewest_seats: 2,
        most_seats: 4,
        repairs: 0,
        strikes: Some(5),
        shuffles_seats: false,
        options: vec!["size".into()],
        observation_schema: json!({"properties": keys, "additionalProperties": false}).to_string(),
        orders_schema: orders.to_string(),
        samples: vec![Sample { name: "a cycle in the corner".into(), views: cornered }],
        cells: 25 * 25,
        moves: MOVES.map(String::from).into(),
        events: vec![],
    }
}

/// Here no position makes a move illegal. A game with such moves needs the observation.
pub fn validate(
    _observation: impl FnOnce() -> String,
    orders: &str,
) -> Result<String, Vec<String>> {
    let plain = orders.to_uppercase();
    let fault =
        || vec![format!("the orders are {orders:.40}, but must be one of {}", MOVES.join(", "))];
    if MOVES.contains(&plain.as_str()) { Ok(plain) } else { Err(fault()) }
}

impl Game {
    pub fn start(setup: Setup, mut dice: Rng) -> Result<(Game, Opening), String> {
        let size = setup.options.first().map_or(Some(25), |(_, size)| size.parse().ok());
        let side: i32 =
            size.filter(|side| (9..=64).contains(side)).ok_or("give a `size` from 9 to 64")?;
        let (cells, seats) = ((side * side) as u32, setup.names.len());
        let turns = setup.turns.unwrap_or(cells);
        if setup.map.is_some() || !(1..=100_000).contains(&turns) {
            return Err("the game takes no map, and from 1 to 100,000 turns".into());
        }
        // Each quarter of the arena is the last one, turned.
        let turned =
            |cell: Cell, times| (0..times).fold(cell, |[row, col], _| [col, side - 1 - row]);
        let mut corners = [0, 1, 2, 3];
        dice.shuffle(&mut corners);
        let cycle = |&corner: &usize| Cycle {
            trail: vec![turned([2, 2], corner)],
            heading: (corner + 1) % 4,
            rides: true,
        };
        let cycles = Vec::from_iter(corners[..seats].iter().map(cycle));
        let picks = Vec::from_iter((0..side / 4).map(|_| [0; 2].map(|_| dice.i32(3..side - 3))));
        let blocks = BTreeSet::from_iter(
            picks.iter().flat_map(|&cell| corners.map(|times| turned(cell, times))),
        );
        let walls = blocks.iter().copied().chain(cycles.iter().map(Cycle::at)).collect();
        Ok((Game { side, turns_left: turns, blocks, walls, cycles }, Opening { turns, cells }))
    }

    pub fn standings(&self) -> Vec<Standing> {
        let standing = |it: &Cycle| Standing {
            to_move: it.rides,
            is_out: !it.rides,
            score: it.score(),
            events: vec![],
        };
        self.cycles.iter().map(standing).collect()
    }

    pub fn observe(&self, seat: usize) -> View {
        let (own, riders) = (&self.cycles[seat], self.cycles.iter().filter(|cycle| cycle.rides));
        let foes = BTreeSet::from_iter(riders.map(Cycle::at).filter(|&at| at != own.at()));
        let heading = MOVES[own.heading].trim_matches('"');
        let json = json!({"size": [self.side, self.side], "you": own.at(), "heading": heading, "foes": foes, "walls": self.walls});
        View { json: json.to_string(), ids: vec![] }
    }

    pub fn fallback(&self, seat: usize) -> String {
        MOVES[self.cycles[seat].heading].into()
    }

    /// Moves that do not crash at once make longer matches, which try more of the rules.
    pub fn random_orders(&self, seat: usize, mut dice: Rng) -> String {
        let safe = Vec::from_iter((0..4).filter(|&way| self.is_free(self.cycles[seat].ahead(way))));
        MOVES[dice.choice(safe).unwrap_or(0)].into()
    }

    pub fn advance(&mut self, orders: Vec<Option<String>>) {
        let ways = Vec::from_iter(
            orders.iter().map(|given| MOVES.iter().position(|&way| Some(way) == given.as_deref())),
        );
        let targets = Vec::from_iter(
            self.cycles.iter().zip(&ways).map(|(cycle, way)| way.map(|way| cycle.ahead(way))),
        );
        for (seat, (way, target)) in ways.iter().zip(&targets).enumerate() {
            let (Some(way), Some(cell)) = (*way, *target) else { continue };
            let rides =
                self.is_free(cell) && targets.iter().filter(|other| *other == target).count() == 1;
            let cycle = &mut self.cycles[seat];
            (cycle.heading, cycle.rides) = (way, rides);
            if rides {
                cycle.trail.push(cell);
                self.walls.insert(cell);
            }
        }
        self.turns_left -= 1;
    }

    pub fn outcome(&self) -> Option<Ending> {
        let reason = match self.cycles.iter().filter(|cycle| cycle.rides).count() {
            0 => "all_crashed",
            1 => "last_riding",
            _ if self.turns_left == 0 => "turn_limit",
            _ => return None,
        };
        let scores = Vec::from_iter(self.cycles.iter().map(Cycle::score));
        let rank = |own| 1 + scores.iter().filter(|other| *other > own).count() as u32;
        Some(Ending { reason: reason.into(), ranks: scores.iter().map(rank).collect(), scores })
    }

    pub fn state(&self) -> String {
        let cycle = |it: &Cycle| json!({"trail": it.trail, "rides": it.rides});
        json!({"blocks": self.blocks, "cycles": Vec::from_iter(self.cycles.iter().map(cycle))})
            .to_string()
    }

    /// Nothing is hidden, so every seat sees what the referee does.
    pub fn frame(&self, _seat: Option<usize>) -> Picture {
        let middle = |[row, col]: Cell| Point { x: col as f32 + 0.5, y: row as f32 + 0.5 };
        let square = |[row, col]: Cell, side, colour| {
            Shape::Rectangle(Rectangle {
                corner: Point { x: col as f32, y: row as f32 },
                width: side,
                height: side,
                colour,
            })
        };
        let (side, mut shapes) = (self.side as f32, Vec::new());
        shapes.push(square([0, 0], side, Colour::Faint));
        shapes.extend(self.blocks.iter().map(|&cell| square(cell, 1.0, Colour::Ink)));
        for (seat, cycle) in (0..).zip(&self.cycles) {
            let (colour, centre) = (Colour::Seat(seat), middle(cycle.at()));
            let points = cycle.trail.iter().copied().map(middle).collect();
            shapes.push(Shape::Line(Line { points, width: 0.45, colour }));
            shapes.push(Shape::Circle(Circle { centre, radius: 0.48, colour }));
            let crash = Label { centre, height: 1.0, text: "×".into(), colour: Colour::Ink };
            shapes.extend((!cycle.rides).then_some(Shape::Label(crash)));
        }
        Picture { width: side, height: side, shapes, caption: "A cross marks a crash.".into() }
    }

    fn is_free(&self, cell: Cell) -> bool {
        cell.iter().all(|axis| (0..self.side).contains(axis)) && !self.walls.contains(&cell)
    }
}
