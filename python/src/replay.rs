//! Replays, and their turns as examples.

use crate::arrays::to_numpy;
use crate::host::{alone, detached, parse_json, raise, sandbox, trainee, unusable};
use agon_runtime::{Value, files, games};
use agon_training::Example;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// A finished match.
#[pyclass(frozen, module = "agon")]
pub struct Replay(pub Arc<agon_runtime::Replay>);

#[pymethods]
impl Replay {
    /// Reads a replay file. `game` is an organizer's own, if this machine has not seen it.
    #[staticmethod]
    #[pyo3(signature = (path, game=None))]
    fn load(py: Python, path: PathBuf, game: Option<PathBuf>) -> PyResult<Replay> {
        detached(py, |_| {
            game.as_deref().map(games::find).transpose()?;
            Ok(Replay(Arc::new(agon_runtime::Replay::read(&path)?)))
        })
    }

    /// Writes a file that `agon verify` and `agon inspect` read.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        detached(py, |_| Ok(files::write(&path, &self.0.to_bytes()[..])?))
    }

    /// The result, as `agon match --json` prints it.
    #[getter]
    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let game = games::of_replay(&self.0.header, "the replay").map_err(raise)?;
        let summary = agon::summary::Summary::of(&self.0, &game.rules());
        parse_json(py, &serde_json::to_string(&summary).map_err(unusable)?)
    }

    fn __repr__(&self) -> String {
        let agon_runtime::Replay { header, summary, .. } = &*self.0;
        format!("<Replay of {}, seed {}: {}>", header.game, header.setup.seed, summary.end)
    }
}

#[pyclass(frozen, module = "agon._native")]
pub struct Lesson(Mutex<agon_training::Lesson<'static>>);

#[pymethods]
impl Lesson {
    #[new]
    fn new(
        py: Python,
        replay: &Replay,
        seat: usize,
        manifest: Option<PathBuf>,
    ) -> PyResult<Lesson> {
        let (sandbox, header) = (sandbox(py)?, &replay.0.header);
        detached(py, |_| {
            let game = games::of_replay(header, "the replay")?;
            let pupil = Arc::new(trainee(sandbox, manifest, game, header.limits.size)?);
            Ok(Lesson(Mutex::new(agon_training::Lesson::new(
                sandbox, game, &replay.0, seat, pupil,
            )?)))
        })
    }

    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let lesson = &mut *alone(&self.0)?;
        let Some(example) = detached(py, |_| lesson.next().transpose())? else { return Ok(None) };
        let (Example { turn, inputs, orders, ids, previous }, named) = (example, PyDict::new(py));
        for (name, value) in inputs {
            match value {
                Value::Tensor(tensor) => named.set_item(name, to_numpy(py, (&tensor).into())?),
                Value::Json(json) => named.set_item(name, parse_json(py, &json)?),
            }?;
        }
        let orders = orders.map(|json| parse_json(py, &json)).transpose()?;
        (turn, named, orders, to_numpy(py, ids)?, to_numpy(py, previous)?)
            .into_pyobject(py)
            .map(Some)
    }
}
