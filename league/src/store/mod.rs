//! Where a league keeps things: SQLite, and files that are named by their content.

mod database;
mod files;
mod sql;

pub use database::{DATABASE, Database};
pub use files::{Files, sync_folder};
pub use sql::{Json, Page, Sql, Word};
