//! The rules of Agon's games. Nothing here does I/O or knows how an agent is run.

pub mod ants;
mod game;
pub mod land_wars;
pub mod record;
mod seed;

pub use game::{
    Boards, Game, GameError, Manual, Observation, Options, Outcome, Play, Provenance, Rejection,
    Rules, Sample, Setup, Tally, Trial, rank_by,
};
pub use seed::{Dice, Seed};

/// Every built-in game.
pub const GAMES: &[&dyn Game] = &[&ants::Ants, &land_wars::LandWars];

/// The built-in game of this name, in any letter case.
pub fn find(name: &str) -> Result<&'static dyn Game, GameError> {
    let names = || GAMES.iter().map(|game| game.rules().name);
    let index = names().position(|known| known.eq_ignore_ascii_case(name));
    index.map(|index| GAMES[index]).ok_or_else(|| {
        let known = names().collect::<Vec<_>>().join(", ");
        GameError::Input(format!("there is no game {name:?}; choose from: {known}"))
    })
}
