//! The process's one sandbox, work without the GIL, and errors as exceptions.

use agon_games::Game;
use agon_runtime::{Agent, Sandbox, Settings};
use agon_training::Error;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

mod exceptions {
    pyo3::import_exception!(agon.errors, Error);
    pyo3::import_exception!(agon.errors, SeatError);
}

pub fn sandbox(py: Python) -> PyResult<&'static Sandbox> {
    static SANDBOX: PyOnceLock<Sandbox> = PyOnceLock::new();
    SANDBOX.get_or_try_init(py, || Sandbox::new(Settings::default()).map_err(raise))
}

/// Without a manifest, it is given the observation as it is.
pub fn trainee(
    sandbox: &Sandbox,
    manifest: Option<PathBuf>,
    game: &dyn Game,
    max_size: u64,
) -> Result<Agent, Error> {
    Ok(match manifest {
        Some(manifest) => Agent::without_component(sandbox, &manifest, max_size),
        None => Agent::plain(game.rules().name),
    }?)
}

/// Releases the GIL. `work` is given a way to ask whether a signal's handler has raised.
pub fn detached<T: Send>(
    py: Python,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let mut raised = None;
    let result = py.detach(|| {
        work(&mut || {
            raised = Python::attach(|py| py.check_signals()).err();
            raised.is_some()
        })
    });
    // Ctrl-C also ends the compiler's process, which is then not the error to show.
    result.map_err(|error| {
        raised.or_else(|| py.check_signals().err()).unwrap_or_else(|| raise(error))
    })
}

/// Waiting here could hold the GIL that the other thread needs.
pub fn alone<T>(shared: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    shared
        .try_lock()
        .map_err(|_| unusable("another thread is using this; give each thread its own"))
}

pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match &error {
        Error::Seat { environment, seat, fault, .. } => exceptions::SeatError::new_err((
            error.to_string(),
            *environment,
            *seat,
            fault.label.to_string(),
        )),
        Error::Runtime(agon_runtime::Error::Host(_)) => PyRuntimeError::new_err(error.to_string()),
        _ => unusable(error),
    }
}

pub fn unusable(why: impl ToString) -> PyErr {
    exceptions::Error::new_err(why.to_string())
}

pub fn parse_json<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    LOADS.import(py, "json", "loads")?.call1((json,))
}
