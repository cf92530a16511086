//! What stops a call. None of it spoils the batch.

use agon_games::GameError;
use agon_runtime::{Fault, Problem};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What would be a fallback in the arena.
    #[error("environment {environment}, seat {seat}, turn {turn}: {fault}")]
    Seat { environment: usize, seat: usize, turn: u32, fault: Fault },
    #[error("{0}")]
    Usage(String),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Runtime(#[from] agon_runtime::Error),
}

impl From<GameError> for Error {
    fn from(error: GameError) -> Self {
        Error::Runtime(error.into())
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Error::Runtime(problem.into())
    }
}
