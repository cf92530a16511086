//! Joins game.rs to Agon. An instance lasts for one match, and holds its position.
#![cfg(target_family = "wasm")]

mod game;

use exports::agon::game::rules::*;
use fastrand::Rng;
use game::Game;
use std::cell::RefCell;
use std::hash::{DefaultHasher, Hasher};

wit_bindgen::generate!({ path: "game.wit" });
export!(Exports);

thread_local!(static GAME: RefCell<Option<Game>> = const { RefCell::new(None) });

fn with<T>(work: impl FnOnce(&mut Game) -> T) -> T {
    GAME.with_borrow_mut(|game| work(game.as_mut().expect("`start` comes first")))
}

struct Exports;

impl Guest for Exports {
    fn describe() -> Description {
        game::describe()
    }

    fn start(setup: Setup) -> Result<Opening, String> {
        // 64 bits of fastrand can be guessed. A game with secrets needs all 256, as in rand_chacha.
        let mut seed = DefaultHasher::new();
        seed.write(&setup.seed);
        let (game, opening) = Game::start(setup, Rng::with_seed(seed.finish()))?;
        GAME.set(Some(game));
        Ok(opening)
    }

    fn standings() -> Vec<Standing> {
        with(|game| game.standings())
    }

    fn observe(seat: u32) -> View {
        with(|game| game.observe(seat as usize))
    }

    fn validate(seat: u32, orders: String) -> Result<String, Vec<String>> {
        game::validate(|| Self::observe(seat).json, &orders)
    }

    fn validate_alone(observation: String, orders: String) -> Vec<String> {
        game::validate(|| observation, &orders).err().unwrap_or_default()
    }

    fn fallback(seat: u32) -> String {
        with(|game| game.fallback(seat as usize))
    }

    fn random_orders(seat: u32, dice: u64) -> String {
        with(|game| game.random_orders(seat as usize, Rng::with_seed(dice)))
    }

    fn advance(orders: Vec<Option<String>>) {
        with(|game| game.advance(orders))
    }

    fn outcome() -> Option<Ending> {
        with(|game| game.outcome())
    }

    fn state() -> String {
        with(|game| game.state())
    }

    fn frame(seat: Option<u32>) -> Picture {
        with(|game| game.frame(seat.map(|seat| seat as usize)))
    }
}
