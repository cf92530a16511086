//! One upload to try, here or on a worker. It needs no database.

use crate::Result;
use crate::store::Shelf;
use agon_runtime::admission::{Conditions, Report, admit};
use agon_runtime::{Package, Sandbox, Terms, suggest};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Serialize, Deserialize)]
pub struct Exam {
    /// Its [id](agon_games::Rules::id).
    pub game: String,
    pub options: agon_games::Options,
    /// Hashes, as is `bundle`.
    pub maps: Vec<String>,
    pub bundle: String,
    pub terms: Terms,
    pub rounds: Option<u32>,
    /// The names of the language models that it may ask.
    pub granted: Vec<String>,
}

impl Exam {
    /// By the function that `agon check` calls.
    pub fn run(&self, sandbox: &Sandbox, shelf: &dyn Shelf) -> Result<Report> {
        let (bundle, game) = (shelf.get(&self.bundle)?, shelf.game(&self.game)?);
        let maps: Vec<_> = self.maps.iter().map(|hash| shelf.text(hash)).collect::<Result<_>>()?;
        let conditions = Conditions {
            game: Some(game),
            terms: &self.terms,
            maps: &maps,
            rounds: self.rounds,
            options: &self.options,
        };
        Ok(admit(sandbox, conditions, |max_size, found| {
            let package = Package::from_bundle(&bundle, Path::new("bundle"), max_size, found)?;
            if let Some(name) =
                package.manifest.llm.as_ref().filter(|name| !self.granted.contains(name))
            {
                let help = if self.granted.is_empty() {
                    "remove `llm`".to_owned()
                } else {
                    suggest(name, self.granted.iter().map(String::as_str))
                };
                found.push(package.problem_at(
                    name,
                    "this league does not grant that language model",
                    help,
                ));
            }
            Ok(package)
        })?)
    }
}
