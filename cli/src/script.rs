//! `agon script`.

use crate::options::MAX_FILE;
use crate::{Output, Status};
use agon_games::ants::script::Script;
use agon_runtime::{Problem, files};
use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use std::fs::File;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon script ants position.json")]
pub struct Arguments {
    #[arg(value_parser = ["ants"], ignore_case = true)]
    game: String,
    /// JSON with `map`, `max_turns`, `start.food` and `turns`; gzipped if its name ends in .gz
    file: PathBuf,
}

pub fn run(Arguments { file, .. }: Arguments, out: &mut Output) -> Result<Status> {
    let bytes = match file.extension() {
        Some(extension) if extension == "gz" => {
            files::read_from(&file, File::open(&file).map(GzDecoder::new), MAX_FILE)?
        }
        _ => files::read(&file, MAX_FILE)?,
    };
    let help = r#"a script is {"map": "...", "max_turns": N, "start": {"food": []}, "turns": [{"moves": [[row, col, "N"]], "new_food": []}]}"#;
    let script: Script = serde_json::from_str(&files::decode(&file, &bytes)?)
        .map_err(|error| Problem::new(file.display(), error, help))?;
    // Played once unseen, so that a script with a mistake prints nothing.
    script.play(|_| ()).with_context(|| file.display().to_string())?;
    let mut written = Ok(());
    let finish = script.play(|engine| {
        if written.is_ok() {
            written = serde_json::to_string(&engine.state())
                .map_err(Into::into)
                .and_then(|state| out.line(&state));
        }
    })?;
    written?;
    out.line(&serde_json::to_string(&finish)?)?;
    out.end_lines()?;
    Ok(Status::Done)
}
