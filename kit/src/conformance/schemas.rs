//! A game's own JSON Schemas, compiled.

use super::{Breach, Promise};
use agon_games::Game;
use serde_json::Value;

pub struct Schemas {
    all: boon::Schemas,
    observation: boon::SchemaIndex,
    orders: boon::SchemaIndex,
}

impl Schemas {
    pub fn of(game: &dyn Game) -> Result<Schemas, String> {
        let (manual, mut all, mut compiler) =
            (game.manual(), boon::Schemas::new(), boon::Compiler::new());
        // The usual loader would read whatever file a schema refers to.
        compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
        let mut compile = |field: &str, schema| {
            let url = format!("agon:/{field}");
            let refuse =
                |why| format!("`{field}` is no JSON Schema: {}", one_line(format!("{why:#}")));
            compiler.add_resource(&url, schema).map_err(refuse)?;
            compiler.compile(&url, &mut all).map_err(refuse)
        };
        let observation = compile("observation-schema", manual.observation_schema)?;
        let orders = compile("orders-schema", manual.orders_schema)?;
        Ok(Schemas { all, observation, orders })
    }

    pub(super) fn check_observation(&self, json: &str) -> Result<(), Breach> {
        self.check(self.observation, "an observation", json)
    }

    pub(super) fn check_orders(&self, json: &str) -> Result<(), Breach> {
        self.check(self.orders, "the result of `random-orders`", json)
    }

    fn check(&self, schema: boon::SchemaIndex, what: &str, json: &str) -> Result<(), Breach> {
        let value: Value = serde_json::from_str(json).unwrap_or_default();
        let misfit = |why: boon::ValidationError| {
            (Promise::Schema, format!("{what} does not fit: {}", one_line(why.to_string())))
        };
        self.all.validate(&value, schema).map_err(misfit)
    }
}

fn one_line(text: String) -> String {
    format!("{:.400}", Vec::from_iter(text.split_whitespace()).join(" "))
}
