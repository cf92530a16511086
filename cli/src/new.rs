//! `agon new`.

use crate::{Output, Status};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: Arguments, _: &mut Output) -> Result<Status> {
    todo!()
}
