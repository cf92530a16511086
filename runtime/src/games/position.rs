//! One match of an organizer's game. Orders wait here until the turn is played, so no view can show them.

use super::component::Component;
use super::line::Line;
use super::{checks, wit};
use agon_games::{
    Dice, Game, GameError, Observation, Outcome, Play, Provenance, Rejection, Setup, Tally,
};
use serde_json::{Map, Value, json};

/// Longer orders are refused before the game sees them, so that no seat can void a match by sheer size.
const MAX_ORDERS: usize = 128 << 10;
/// Of all orders together. With more, the replay would be too large to read.
const MAX_RECORD: usize = 256 << 20;

pub struct Position {
    line: Line,
    setup: Setup,
    cells: usize,
    events: usize,
    /// Turns played so far.
    turn: u32,
    standings: Vec<wit::Standing>,
    outcome: Option<Outcome>,
    orders: Vec<Option<String>>,
    recorded: usize,
}

pub fn check_length(orders: &str) -> Result<(), Rejection> {
    match orders.len() {
        ..=MAX_ORDERS => Ok(()),
        length => Err(Rejection(vec![format!(
            "the orders take {length} bytes, past the limit of {MAX_ORDERS}"
        )])),
    }
}

impl Position {
    pub fn open(game: &Component, setup: &Setup, names: &[String]) -> Result<Position, GameError> {
        let mut line = Line::open(&game.code, setup.seed)?;
        line.moment = Some((setup.seed, 1));
        let given = wit::Setup {
            seed: setup.seed.0.into(),
            names: names.into(),
            turns: setup.turns,
            map: setup.map.clone(),
            options: setup.options.clone().into_iter().collect(),
        };
        let opened = line.ask(
            |it| it.start,
            (given,),
            |(opened,)| match opened {
                Ok(wit::Opening { turns, cells }) => {
                    checks::opening(turns, cells, setup.turns).map(|()| Ok((turns, cells)))
                }
                Err(refusal) => Ok(Err(GameError::Input(format!("{refusal:.2000}")))),
            },
        );
        let (turns, cells) = opened??;
        let mut position = Position {
            line,
            setup: Setup { turns: Some(turns), ..setup.clone() },
            cells: cells as usize,
            events: game.events().len(),
            turn: 0,
            standings: Vec::new(),
            outcome: None,
            orders: vec![None; setup.seats],
            recorded: 0,
        };
        position.take_stock()?;
        Ok(position)
    }

    fn take_stock(&mut self) -> Result<(), GameError> {
        let (seats, events, turn) = (self.setup.seats, self.events, self.turn);
        self.standings = self.line.ask(
            |it| it.standings,
            (),
            |(standings,)| checks::standings(&standings, seats, events).map(|()| standings),
        )?;
        self.outcome = self.line.ask(
            |it| it.outcome,
            (),
            |(ending,)| match ending {
                None if Some(turn) == self.setup.turns => {
                    Err(format!("the match is not over after its {turn} turns"))
                }
                Some(_) if turn == 0 => Err("the match is over before it has begun".to_owned()),
                ending => ending.map(|ending| checks::ending(ending, seats)).transpose(),
            },
        )?;
        self.line.moment = Some((self.setup.seed, turn + 1));
        Ok(())
    }

    fn validate(
        &mut self,
        seat: usize,
        orders: &str,
    ) -> Result<Result<String, Rejection>, GameError> {
        if let Err(too_long) = check_length(orders) {
            return Ok(Err(too_long));
        }
        self.line.ask(
            |it| it.validate,
            (seat as u32, orders.to_owned()),
            |(verdict,)| match verdict {
                Ok(plain) if plain.len() > MAX_ORDERS => {
                    Err(format!("its orders are over {MAX_ORDERS} bytes"))
                }
                Ok(plain) => checks::json("its orders", plain).map(Ok),
                Err(faults) => checks::rejection(faults).map(Err),
            },
        )
    }

    fn fallback(&mut self, seat: usize) -> Result<String, GameError> {
        let orders = self.line.ask(
            |it| it.fallback,
            (seat as u32,),
            |(orders,)| checks::json("its orders", orders),
        )?;
        self.validate(seat, &orders)?.map_err(|Rejection(faults)| {
            self.line
                .blame("fallback", format_args!("`validate` refuses {orders:.80}: {}", faults[0]))
        })
    }
}

impl Play for Position {
    fn setup(&self) -> Setup {
        self.setup.clone()
    }

    fn cells(&self) -> usize {
        self.cells
    }

    fn to_move(&self, seat: usize) -> bool {
        self.standings[seat].to_move
    }

    fn observe(&mut self, seat: usize, view: &mut Observation) -> Result<(), GameError> {
        *view = self.line.ask(
            |it| it.observe,
            (seat as u32,),
            |(view,)| checks::view(view, self.cells),
        )?;
        Ok(())
    }

    fn submit(&mut self, seat: usize, orders: &str) -> Result<Result<&str, Rejection>, GameError> {
        Ok(self.validate(seat, orders)?.map(|plain| self.orders[seat].insert(plain).as_str()))
    }

    fn resubmit(&mut self, seat: usize, record: &str) -> Result<(), GameError> {
        let illegal = |why: &str| GameError::Input(format!("its orders are illegal: {why}"));
        let orders = checks::json("they", record.to_owned()).map_err(|why| illegal(&why))?;
        match self.submit(seat, &orders)? {
            Ok(plain) if plain == record => Ok(()),
            Ok(plain) => Err(illegal(&format!("the game writes {record:.80} as {plain:.80}"))),
            Err(Rejection(faults)) => Err(illegal(&faults.join("; "))),
        }
    }

    fn withdraw(&mut self, seat: usize) -> Result<(), GameError> {
        self.orders[seat] = None;
        Ok(())
    }

    fn random_orders(&mut self, seat: usize, dice: &mut Dice) -> Result<String, GameError> {
        let mut roll = [0; 8];
        dice.fill(&mut roll);
        let arguments = (seat as u32, u64::from_le_bytes(roll));
        self.line.ask(
            |it| it.random_orders,
            arguments,
            |(orders,)| checks::json("its orders", orders),
        )
    }

    fn advance(&mut self) -> Result<(), GameError> {
        let mut orders = std::mem::replace(&mut self.orders, vec![None; self.setup.seats]);
        self.recorded += orders.iter().flatten().map(String::len).sum::<usize>();
        if self.recorded > MAX_RECORD {
            return Err(self.line.blame(
                "validate",
                format_args!("the match's orders are over {MAX_RECORD} bytes"),
            ));
        }
        for (seat, orders) in orders.iter_mut().enumerate() {
            if orders.is_none() && self.to_move(seat) {
                *orders = Some(self.fallback(seat)?);
            }
        }
        self.line.ask(|it| it.advance, (orders,), Ok)?;
        self.turn += 1;
        self.take_stock()
    }

    fn tally(&self, seat: usize) -> Result<Tally, GameError> {
        let wit::Standing { score, ref events, is_out, .. } = self.standings[seat];
        Ok(Tally { score, events: events.clone(), is_out })
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome.clone()
    }

    fn state(&mut self, calls: Vec<Provenance>) -> Result<String, GameError> {
        let mut state: Map<String, Value> = self.line.ask(
            |it| it.state,
            (),
            |(state,)| {
                serde_json::from_str(&state).map_err(|why| format!("it is no JSON object: {why}"))
            },
        )?;
        state.extend([("turn".to_owned(), json!(self.turn)), ("calls".to_owned(), json!(calls))]);
        Ok(Value::Object(state).to_string())
    }

    fn picture(&mut self, seat: Option<usize>) -> Result<Option<String>, GameError> {
        self.line.ask(
            |it| it.frame,
            (seat.map(|seat| seat as u32),),
            |(picture,)| {
                checks::picture(&picture, self.setup.seats)?;
                Ok(serde_json::to_string(&picture).ok())
            },
        )
    }
}
