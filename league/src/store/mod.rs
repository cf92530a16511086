//! Where a league keeps things: SQLite, and files that are named by their content.

mod database;
mod files;
mod shelf;
mod sql;

pub use database::{DATABASE, Database};
pub use files::{Files, sync_folder};
pub use shelf::Shelf;
pub use sql::{Json, Page, Sql, Word};
