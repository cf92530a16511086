//! Agon's jq dialect: jaq's interpreter over values that include tensors.
//!
//! Programs are untrusted and nothing here bounds them, so outside tests this crate runs only
//! inside wasm, as the guest in `guest/`.

mod builtins;
mod compile;
mod rewrite;
mod tensors;
mod val;

pub use compile::{Compiled, Library, Mistake, Parsed, Turn};
pub use val::Val;
