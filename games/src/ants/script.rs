//! Games whose moves and food are written out, for checking the rules.

use super::map::Map;
use super::{Cell, Engine, MAX_TURNS, Order, turn_limit};
use crate::GameError;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::fmt;

/// Other keys are ignored, so that a recorded game with its expected states is a script too.
#[derive(Deserialize)]
pub struct Script {
    /// A map file's text, or a JSON map itself. It need not be symmetric.
    map: Box<RawValue>,
    max_turns: Option<u32>,
    start: Option<Start>,
    #[serde(deserialize_with = "Turns::read")]
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
struct Start {
    #[serde(default)]
    food: Vec<(usize, usize)>,
}

#[derive(Deserialize)]
struct Turn {
    #[serde(default)]
    moves: Vec<(usize, usize, String)>,
    #[serde(default)]
    new_food: Vec<(usize, usize)>,
}

/// Stops at the limit, since an empty turn takes 16 times the room of its text.
struct Turns;

impl Turns {
    fn read<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Turn>, D::Error> {
        json.deserialize_seq(Turns)
    }
}

impl<'de> Visitor<'de> for Turns {
    type Value = Vec<Turn>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of turns")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Turn>, A::Error> {
        let mut turns = Vec::new();
        while let Some(turn) = list.next_element()? {
            if turns.len() == MAX_TURNS as usize {
                return Err(A::Error::custom(format_args!("it has more than {MAX_TURNS} turns")));
            }
            turns.push(turn);
        }
        Ok(turns)
    }
}

/// Where a script stopped.
#[derive(Debug, Serialize)]
pub struct Finish {
    /// `None` if the script ran out before the game ended.
    pub end: Option<String>,
    pub scores: Vec<i64>,
    pub turn: u32,
}

impl Script {
    /// Plays until the game or the script ends, showing `each` the position after every turn.
    pub fn play(&self, mut each: impl FnMut(&Engine)) -> Result<Finish, GameError> {
        let source = serde_json::from_str::<String>(self.map.get());
        let source = source.as_deref().unwrap_or(self.map.get());
        let map = Map::parse(source).map_err(|error| GameError::Input(format!("map: {error}")))?;
        let mut engine = Engine::new(&map, &map.listed_homes(), turn_limit(self.max_turns)?);
        match &self.start {
            Some(start) => drop_all(&mut engine, &start.food)
                .map_err(|why| GameError::Input(format!("start.food{why}")))?,
            None => map.food.iter().flatten().for_each(|&at| _ = engine.drop_food(at)),
        }
        for (index, turn) in self.turns.iter().enumerate() {
            let within = |list: &str, why| GameError::Input(format!("turns[{index}].{list}{why}"));
            command_all(&mut engine, &turn.moves).map_err(|why| within("moves", why))?;
            let fed = engine.advance(|engine| drop_all(engine, &turn.new_food));
            fed.map_err(|why| within("new_food", why))?;
            each(&engine);
            if engine.outcome().is_some() {
                break;
            }
        }
        let (end, scores) = match engine.outcome() {
            Some(outcome) => (Some(outcome.end), outcome.scores),
            None => (None, engine.state().scores),
        };
        Ok(Finish { end, scores, turn: engine.turn() })
    }
}

fn drop_all(engine: &mut Engine, food: &[(usize, usize)]) -> Result<(), String> {
    for (index, &(row, col)) in food.iter().enumerate() {
        if !engine.size.get(row, col).is_some_and(|at| engine.drop_food(at)) {
            return Err(format!(
                "[{index}]: food cannot go on [{row}, {col}]; choose land on the board that is free of ants and food"
            ));
        }
    }
    Ok(())
}

fn command_all(engine: &mut Engine, moves: &[(usize, usize, String)]) -> Result<(), String> {
    let mut orders: Vec<Vec<Option<Order>>> =
        engine.seats().map(|seat| vec![None; engine.ants(seat).len()]).collect();
    let find = |at: Cell| {
        let seat = usize::from(engine.occupant[at].owner);
        let ant = engine.ants(seat).binary_search_by_key(&at, |ant| ant.at);
        Some((seat, ant.ok()?))
    };
    for (index, (row, col, letter)) in moves.iter().enumerate() {
        let order = Order::from_text(letter)
            .ok_or_else(|| format!("[{index}]: {letter:?} is no direction; use N, E, S or W"))?;
        let (seat, ant) = engine.size.get(*row, *col).and_then(find).ok_or_else(|| {
            format!("[{index}]: no ant stands on [{row}, {col}]; name an ant by its cell at the start of the turn")
        })?;
        if orders[seat][ant].replace(order).is_some() {
            return Err(format!(
                "[{index}]: the ant on [{row}, {col}] already has a move; keep one"
            ));
        }
    }
    for (seat, given) in orders.iter().enumerate() {
        let all: Vec<_> = given.iter().map(|order| order.unwrap_or(Order::Stay)).collect();
        engine.command(seat, &all);
    }
    Ok(())
}
