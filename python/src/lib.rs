//! `agon._native`: conversions between Python's values and those of `agon_training`.
//! `agon/_native.pyi` has its types.

mod actions;
mod arrays;
mod batch;
mod host;
mod replay;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use crate::host::raise;
    use agon_games::ants::map::Map;
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::replay::{Lesson, Replay};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| agon::run(arguments))
    }

    #[pyfunction]
    fn compile_through(command: Vec<OsString>) {
        agon::compile_through(command);
    }

    /// A game's own name, its fewest seats and its moves as JSON.
    #[pyfunction]
    fn rules(
        py: Python,
        game: std::path::PathBuf,
    ) -> PyResult<(&'static str, usize, Vec<&'static str>)> {
        let game = py.detach(|| agon_runtime::games::find(&game)).map_err(raise)?;
        Ok((game.rules().name, *game.rules().seats.start(), game.moves().to_vec()))
    }

    #[pyfunction]
    fn draw_ants(map: &str, state: &str) -> PyResult<String> {
        let state = serde_json::from_str(state).map_err(crate::host::unusable)?;
        Ok(agon::board::draw(&Map::parse(map).map_err(raise)?, Some(&state)))
    }

    #[pyfunction]
    fn draw_land_wars(state: &str) -> PyResult<String> {
        Ok(agon::board::draw_hexes(&serde_json::from_str(state).map_err(crate::host::unusable)?))
    }
}
