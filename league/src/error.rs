//! What stops a request to a league.

use agon_runtime::Problem;
use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request's own fault.
    #[error("{1}")]
    Refused(Refusal, Box<Problem>),
    #[error(transparent)]
    Runtime(#[from] agon_runtime::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Invalid,
    /// It needs a token, or the token is no good.
    Unauthorized,
    Forbidden,
    NotFound,
    Conflict,
    /// Another process is running the league.
    Busy,
    /// The season does not take it at this time.
    Closed,
    Quota,
}

impl Refusal {
    pub fn of(self, what: impl Display, cause: impl Display, help: impl Display) -> Error {
        Error::Refused(self, Box::new(Problem::new(what, cause, help)))
    }
}

impl Error {
    pub fn host(cause: impl Display) -> Error {
        agon_runtime::Error::host(cause).into()
    }

    /// The cause, if an organizer's game broke.
    pub fn of_the_game(&self) -> Option<&str> {
        match self {
            Error::Runtime(agon_runtime::Error::Game(agon_games::GameError::Failed(cause))) => {
                Some(cause)
            }
            _ => None,
        }
    }

    pub(crate) fn no_such(kind: &str, id: impl Display) -> Error {
        Refusal::NotFound.of(format!("{kind} {id}"), "there is none", "check the number")
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Error {
        Error::Runtime(problem.into())
    }
}

impl From<agon_games::GameError> for Error {
    fn from(error: agon_games::GameError) -> Error {
        Error::Runtime(error.into())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        Error::host(format_args!("the league's database: {error}"))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::host(format_args!("the league's files: {error}"))
    }
}
