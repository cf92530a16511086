//! A batch of matches, and its steps in Gymnasium's form.

use crate::actions::Held;
use crate::arrays::to_numpy;
use crate::host::{alone, detached, parse_json, raise, sandbox, trainee, unusable};
use crate::replay::Replay;
use agon::{MAX_MAP, load_agents};
use agon_runtime::{Classes, Sandbox, Terms, files, games};
use agon_training::{Actions, Array, Boards, Column, Plan, Result, Seen, Step};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

type Inner = agon_training::Batch<'static>;

/// `None` once it is closed.
#[pyclass(frozen, module = "agon._native")]
pub struct Batch(Mutex<Option<Inner>>);

/// `VectorEnv`'s arguments.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wishes {
    game: PathBuf,
    manifest: Option<PathBuf>,
    players: Vec<Option<PathBuf>>,
    sides: Option<[usize; 2]>,
    any_size: bool,
    maps: Option<Vec<PathBuf>>,
    turns: Option<u32>,
    options: BTreeMap<String, String>,
    class_name: String,
    classes: Option<PathBuf>,
    strict: bool,
    autoreset: bool,
}

impl Wishes {
    fn plan(self, sandbox: &'static Sandbox) -> Result<Plan<'static>> {
        let game = games::find(&self.game)?;
        let classes = self.classes.as_deref().map(Classes::read).transpose()?;
        let class = classes.unwrap_or_default().get(&self.class_name)?;
        let trainee = trainee(sandbox, self.manifest, game, class.size.0)?;
        let names = Vec::from_iter(self.players.iter().flatten().cloned());
        let opponents = load_agents(sandbox, &names, class.size.0);
        let mut opponents = opponents
            .map_err(|why| why.downcast().unwrap_or_else(agon_runtime::Error::host))?
            .into_iter();
        let boards = match (&self.maps, self.sides) {
            (Some(maps), _) => {
                let read = |map: &PathBuf| {
                    Ok((map.display().to_string(), files::read_text(map, MAX_MAP)?))
                };
                Boards::Maps(maps.iter().map(read).collect::<Result<_>>()?)
            }
            (None, Some(sides)) => Boards::Sides(sides),
            (None, None) if self.any_size => Boards::Any,
            (None, None) => Boards::Alike,
        };
        Ok(Plan {
            sandbox,
            game,
            trainee: Arc::new(trainee),
            players: self
                .players
                .iter()
                .map(|name| name.as_ref().and_then(|_| opponents.next()))
                .collect(),
            boards,
            turns: self.turns,
            options: self.options,
            terms: Terms::of(class),
            strict: self.strict,
            restarts: self.autoreset,
        })
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        py: Python,
        wishes: Wishes,
        count: usize,
        seed: u64,
        threads: Option<usize>,
    ) -> PyResult<Batch> {
        let sandbox = sandbox(py)?;
        let batch = detached(py, |_| Inner::new(wishes.plan(sandbox)?, count, seed, threads))?;
        Ok(Batch(Mutex::new(Some(batch))))
    }

    /// Whether each is a tensor.
    fn outputs(&self) -> PyResult<BTreeMap<String, bool>> {
        self.with(|batch| {
            let outputs = batch.plan().trainee.manifest.outputs();
            Ok(outputs.map(|(name, output)| (name.to_owned(), output.tensor.is_some())).collect())
        })
    }

    fn reset<'py>(&self, py: Python<'py>, seed: Option<u64>) -> PyResult<Bound<'py, PyTuple>> {
        self.advance(py, |batch, interrupted| batch.reset(seed, interrupted))
    }

    fn step<'py>(
        &self,
        outputs: &Bound<'py, PyDict>,
        orders: Option<&Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let hold =
            |(name, value): (Bound<PyAny>, _)| Ok((name.extract::<String>()?, Held::of(&value)?));
        let held = outputs.iter().map(hold).collect::<PyResult<Vec<_>>>()?;
        let orders = orders.map(Held::of).transpose()?;
        let actions = Actions {
            outputs: held.iter().map(|(name, held)| (name.as_str(), held.given())).collect(),
            orders: orders.as_ref().map(Held::given),
        };
        self.advance(outputs.py(), |batch, interrupted| batch.step(&actions, interrupted))
    }

    fn last<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.advance(py, Inner::last)
    }

    fn replay(&self, env: usize) -> PyResult<Replay> {
        self.with(|batch| batch.replay(env).map(Replay).map_err(raise))
    }

    fn position(&self, env: usize) -> PyResult<(Option<String>, String)> {
        self.with(|batch| batch.position(env).map_err(raise))
    }

    fn observations(&self, env: usize) -> PyResult<Vec<Option<String>>> {
        self.with(|batch| {
            let views = batch.observations(env).map_err(raise)?;
            Ok(views.into_iter().map(|json| json.map(str::to_owned)).collect())
        })
    }

    fn close(&self) -> PyResult<()> {
        alone(&self.0).map(|mut batch| *batch = None)
    }
}

impl Batch {
    fn with<T>(&self, work: impl FnOnce(&mut Inner) -> PyResult<T>) -> PyResult<T> {
        work(alone(&self.0)?.as_mut().ok_or_else(|| unusable("it has been closed; make another"))?)
    }

    fn advance<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&mut Inner, &mut dyn FnMut() -> bool) -> Result<Step> + Send,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (step, game) = self.with(|batch| {
            Ok((detached(py, |interrupted| work(batch, interrupted))?, batch.plan().game))
        })?;
        let (inputs, info) = seen(py, step.seen)?;
        let (last_inputs, last_info) = step.last.map(|last| seen(py, last)).transpose()?.unzip();
        let fallbacks = step.fallbacks.iter().map(|(row, fault)| (row, fault.to_string()));
        let replays = step.replays.into_iter().map(|(env, replay)| (env, Replay(replay)));
        info.set_item(intern!(py, "scores"), to_numpy(py, step.scores)?)?;
        info.set_item(intern!(py, "rank"), to_numpy(py, step.ranks)?)?;
        info.set_item(intern!(py, "events"), named(py, game.events().iter().zip(step.events))?)?;
        info.set_item(intern!(py, "final_obs"), last_inputs)?;
        info.set_item(intern!(py, "final_info"), last_info)?;
        info.set_item(intern!(py, "fallbacks"), fallbacks.into_py_dict(py)?)?;
        info.set_item(intern!(py, "replays"), replays.into_py_dict(py)?)?;
        let [rewards, terminated, truncated] =
            [step.rewards, step.terminated, step.truncated].map(|array| to_numpy(py, array));
        (inputs, rewards?, terminated?, truncated?, info).into_pyobject(py)
    }
}

/// The inputs, and what is known of their rows.
fn seen(py: Python, seen: Seen) -> PyResult<(Bound<PyDict>, Bound<PyDict>)> {
    let (inputs, info) = (PyDict::new(py), named(py, seen.facts)?);
    for (name, column) in seen.inputs {
        match column {
            Column::Array(array) => inputs.set_item(name, to_numpy(py, array)?),
            Column::Json(rows) => {
                let rows =
                    Vec::from_iter(rows.iter().map(|json| json.as_deref().unwrap_or("null")));
                inputs.set_item(name, parse_json(py, &format!("[{}]", rows.join(",")))?)
            }
        }?;
    }
    info.set_item(intern!(py, "lengths"), named(py, seen.lengths)?)?;
    Ok((inputs, info))
}

fn named(
    py: Python,
    arrays: impl IntoIterator<Item = (impl AsRef<str>, Array)>,
) -> PyResult<Bound<PyDict>> {
    let dict = PyDict::new(py);
    for (name, array) in arrays {
        dict.set_item(PyString::new(py, name.as_ref()), to_numpy(py, array)?)?;
    }
    Ok(dict)
}
