//! Many matches at once, in which a trainer takes the place of some agents' components.
//!
//! The referee, the adapters and the memory are the arena's own. This crate only drives them on
//! several threads, and stacks their values into arrays. Its tests are in `python/tests`.

mod actions;
mod array;
mod batch;
mod crew;
mod environment;
mod error;
mod layout;
mod lesson;
mod plan;
mod row;
mod step;

pub use actions::{Actions, Given, Item};
pub use array::{Array, View};
pub use batch::Batch;
pub use error::{Error, Result};
pub use lesson::{Example, Lesson};
pub use plan::{Boards, Plan};
pub use step::{Column, Seen, Step};
