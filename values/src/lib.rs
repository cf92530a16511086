//! The values that pass between a game, the jq engine and an agent.
//!
//! The host and the jq engine both build on this crate, so they agree on what fits a tensor.

mod dtype;
mod json;
mod nested;
mod packed;
mod tensor;

pub use dtype::{Dtype, Number, Wide};
pub use packed::{Items, MAX_DEPTH, Node, Packer, Rows};
pub use tensor::{BLOCK, MAX_RANK, Tensor};

/// The error is a sentence for an agent's author.
pub type Result<T> = std::result::Result<T, String>;
