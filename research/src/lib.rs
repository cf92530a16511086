//! The Land Wars research record. What a model declared, said and did are kept apart, and nothing
//! here weighs one against another.

mod game;
mod record;
mod table;

pub use game::Game;
pub use record::{By, Declared, Done, Key, Model, Pair, Record, Said};
pub use table::{TABLES, Table};
