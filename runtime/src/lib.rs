//! Hosts untrusted agents and referees their matches.
//!
//! An [`Agent`] is loaded into a [`Sandbox`]. A [`Seat`] calls it and keeps its memory. A [`Match`]
//! takes the seats' answers and ends as a [`Replay`]; a [`Table`] drives one with sandboxed seats.

pub mod admission;
mod agent;
pub mod batch;
mod bundle;
mod class;
mod error;
mod fault;
pub mod files;
pub mod games;
mod guests;
pub mod http;
pub mod llm;
mod log;
pub mod manifest;
mod package;
mod play;
mod purse;
mod referee;
pub mod replay;
mod sandbox;
mod seat;
mod sheet;
pub mod yaml;

pub use agent::Agent;
pub use bundle::max_bundle_size;
pub use class::{Class, Classes, Limits, Size, Terms};
pub use error::{Error, Problem, Result, printable, suggest};
pub use fault::{Fault, Label, Stage};
pub use guests::builtins;
pub use package::Package;
pub use play::{Called, Pace, Table, play};
pub use referee::{Answer, Match, Verdict};
pub use replay::Replay;
pub use sandbox::{Allocator, Compiler, Sandbox, Settings, Value};
pub use seat::{Call, Prompt, Response, Seat, Usage, previous_rows};
pub use sheet::Sheet;
