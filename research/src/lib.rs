//! The Land Wars research record. What a model declared, said and did are kept apart, and nothing
//! here weighs one against another.

mod codebook;
mod dataset;
mod game;
mod record;
mod rows;
mod table;

pub use dataset::{DataSet, Rows};
pub use game::Game;
pub use record::{By, Declared, Done, Key, Model, Pair, Record, Said};
pub use rows::Occasion;
pub use table::{TABLES, Table};
