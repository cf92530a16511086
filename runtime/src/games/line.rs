//! The line to one instance of a game. Whatever goes wrong on it is put down to a function.

use super::wit::{Function, Functions};
use crate::sandbox::{GameCode, GameInstance};
use agon_games::{GameError, Seed};
use std::fmt::Display;
use wasmtime::component::{ComponentNamedList, Lift, Lower};

pub struct Line {
    instance: GameInstance,
    functions: Functions,
    /// After one, the position is not to be trusted, so every call gives it again.
    failure: Option<GameError>,
    /// In a match: its seed, and the turn that is being played.
    pub moment: Option<(Seed, u32)>,
}

impl Line {
    pub fn open(code: &GameCode, seed: Seed) -> Result<Line, GameError> {
        let instance = code.instantiate(seed.derive("game", &[]));
        let mut instance =
            instance.map_err(|why| GameError::Failed(format!("the game failed: {why}")))?;
        let functions = Functions::of(&mut instance).map_err(GameError::Failed)?;
        Ok(Line { instance, functions, failure: None, moment: None })
    }

    /// Calls the function that `choose` picks. An error from `check` is a mismatch in its result.
    pub fn ask<P, R, T>(
        &mut self,
        choose: impl FnOnce(&Functions) -> Function<P, R>,
        arguments: P,
        check: impl FnOnce(R) -> Result<T, String>,
    ) -> Result<T, GameError>
    where
        P: ComponentNamedList + Lower,
        R: ComponentNamedList + Lift + 'static,
    {
        self.failure.clone().map_or(Ok(()), Err)?;
        let (name, function) = choose(&self.functions);
        let result = self.instance.call(function, arguments).map_err(|stop| stop.to_string());
        result.and_then(check).map_err(|cause| self.blame(name, cause))
    }

    pub fn blame(&mut self, function: &str, cause: impl Display) -> GameError {
        let when = self.moment.map(|(seed, turn)| format!(", on turn {turn} of seed {seed}"));
        let cause = format!("the game failed in `{function}`{}: {cause}", when.unwrap_or_default());
        self.failure.insert(GameError::Failed(cause)).clone()
    }
}
