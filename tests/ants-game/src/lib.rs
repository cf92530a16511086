//! The built-in Ants behind wit/game.wit, as an organizer would bring it.
#![cfg(target_family = "wasm")]

use agon_games::ants::{Ants, State};
use agon_games::{Game, Observation, Play, Seed};
use exports::agon::game::rules::*;
use std::cell::RefCell;

wit_bindgen::generate!({ path: "../../wit/game.wit" });
export!(Exports);

thread_local!(static PLAY: RefCell<Option<(Box<dyn Play>, usize)>> = const { RefCell::new(None) });

/// `work` is also told the number of seats.
fn with<T>(work: impl FnOnce(&mut dyn Play, usize) -> T) -> T {
    PLAY.with_borrow_mut(|play| play.as_mut().map(|(play, seats)| work(&mut **play, *seats)))
        .unwrap()
}

/// A letter for each ant, as JSON.
fn spell(letters: &[u8]) -> String {
    let mut json = letters
        .iter()
        .map(|&letter| [b',', b'"', letter, b'"'])
        .collect::<Vec<_>>()
        .into_flattened();
    json.splice(..json.len().min(1), *b"[");
    json.push(b']');
    String::from_utf8(json).unwrap()
}

struct Exports;

impl Guest for Exports {
    fn describe() -> Description {
        let (rules, manual) = (Ants.rules(), Ants.manual());
        let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        Description {
            name: rules.name.to_owned(),
            version: rules.version,
            manual: "See the specification.".to_owned(),
            fewest_seats: *rules.seats.start() as u32,
            most_seats: *rules.seats.end() as u32,
            repairs: rules.repairs,
            strikes: rules.strikes,
            shuffles_seats: rules.shuffles_seats,
            options: owned(rules.options),
            observation_schema: manual.observation_schema.to_string(),
            orders_schema: manual.orders_schema.to_string(),
            samples: Vec::new(),
            cells: 128 * 128,
            moves: owned(Ants.moves()),
            events: owned(Ants.events()),
        }
    }

    fn start(Setup { seed, names, turns, map, .. }: Setup) -> Result<Opening, String> {
        let setup = agon_games::Setup::new(names.len(), Seed(seed.try_into().unwrap()));
        let play = Ants
            .seat(&agon_games::Setup { turns, map, ..setup }, &names)
            .map_err(|why| why.to_string())?;
        let opening = Opening { turns: play.setup().turns.unwrap(), cells: play.cells() as u32 };
        PLAY.set(Some((play, names.len())));
        Ok(opening)
    }

    fn standings() -> Vec<Standing> {
        with(|play, seats| {
            let standing = |seat| {
                let agon_games::Tally { score, events, is_out } = play.tally(seat).unwrap();
                Standing { to_move: play.to_move(seat), is_out, score, events }
            };
            (0..seats).map(standing).collect()
        })
    }

    fn observe(seat: u32) -> View {
        let mut view =
            Observation { json: String::with_capacity(16 << 10), ..Observation::default() };
        with(|play, _| play.observe(seat as usize, &mut view)).unwrap();
        View { json: view.json, ids: view.ids }
    }

    fn validate(seat: u32, orders: String) -> Result<String, Vec<String>> {
        with(|play, _| {
            let verdict = play
                .submit(seat as usize, &orders)
                .unwrap()
                .map(|letters| spell(letters.as_bytes()));
            play.withdraw(seat as usize).unwrap();
            verdict.map_err(|rejection| rejection.0)
        })
    }

    fn validate_alone(observation: String, orders: String) -> Vec<String> {
        let verdict = Ants.check_alone(&Ants.read_observation(observation).unwrap(), &orders);
        verdict.unwrap().err().map(|rejection| rejection.0).unwrap_or_default()
    }

    fn fallback(seat: u32) -> String {
        spell(&vec![b'-'; Self::observe(seat).ids.len()])
    }

    fn random_orders(seat: u32, dice: u64) -> String {
        with(|play, _| play.random_orders(seat as usize, &mut Seed::from(dice).dice())).unwrap()
    }

    fn advance(orders: Vec<Option<String>>) {
        with(|play, _| {
            for (seat, orders) in orders.iter().enumerate() {
                orders.iter().for_each(|orders| _ = play.submit(seat, orders).unwrap().unwrap());
            }
            play.advance().unwrap()
        })
    }

    fn outcome() -> Option<Ending> {
        let outcome = with(|play, _| play.outcome())?;
        let ranks = outcome.ranks.into_iter().map(|rank| rank as u32).collect();
        Some(Ending { reason: outcome.end, scores: outcome.scores, ranks })
    }

    fn state() -> String {
        with(|play, _| play.state(Vec::new())).unwrap()
    }

    /// A seat's own ants, or everyone's.
    fn frame(seat: Option<u32>) -> Picture {
        let State { ants, .. } = serde_json::from_str(&Self::state()).unwrap();
        let seen: serde_json::Value = serde_json::from_str(&Self::observe(0).json).unwrap();
        let [height, width] = [0, 1].map(|axis| seen["size"][axis].as_f64().unwrap() as f32);
        let shown = ants.into_iter().filter(|ant| seat.is_none_or(|seat| ant.2 == seat as usize));
        let dot = |(row, col, owner): (u8, u8, usize)| {
            let centre = Point { x: f32::from(col) + 0.5, y: f32::from(row) + 0.5 };
            Shape::Circle(Circle { centre, radius: 0.5, colour: Colour::Seat(owner as u32) })
        };
        Picture { width, height, shapes: shown.map(dot).collect(), caption: String::new() }
    }
}
