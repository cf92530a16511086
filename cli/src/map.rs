//! `agon map`.

use crate::options::{self, MAX_MAP};
use crate::{Output, Status, board};
use agon_games::ants::map::{Blueprint, Map, Terrain};
use agon_games::{GameError, Seed};
use agon_runtime::{Problem, files, printable};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Generate a fair map. The seed chooses whatever is left out
    New(New),
    /// Say whether maps are fair to play on, and if not, why
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Draw a map
    Show { file: PathBuf },
}

#[derive(clap::Args)]
pub struct New {
    #[arg(long, visible_alias = "seats", value_name = "N", default_value_t = 2)]
    players: usize,
    #[arg(long, ignore_case = true, value_parser = terrains())]
    terrain: Option<Terrain>,
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    #[arg(long, value_name = "N")]
    cols: Option<usize>,
    /// For each player
    #[arg(long, value_name = "N")]
    hills: Option<usize>,
    /// [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// Write the map here: as JSON if the name ends in .json, or else as text
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn terrains() -> impl TypedValueParser<Value = Terrain> {
    let named = |name: String| {
        Terrain::ALL.into_iter().find(|terrain| terrain.name().eq_ignore_ascii_case(&name))
    };
    PossibleValuesParser::new(Terrain::ALL.map(Terrain::name))
        .try_map(move |name| named(name).ok_or("there is no such terrain"))
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    match arguments {
        Arguments::New(arguments) => new(arguments, out)?,
        Arguments::Check { files } => return check(&files, out),
        Arguments::Show { file } => {
            let text = files::read_text(&file, MAX_MAP)?;
            let map = Map::parse(&text).map_err(|error| locate(&error, &file, &text))?;
            if out.json {
                let mut facts = facts(&map);
                facts["grid"] =
                    map.to_text().lines().filter_map(|line| line.strip_prefix("m ")).collect();
                out.value(&facts)?;
            } else {
                writeln!(out, "{}{}", board::draw(&map, None), describe(&map))?;
            }
        }
    }
    Ok(Status::Done)
}

fn new(
    New { players, terrain, rows, cols, hills, seed, out: file }: New,
    out: &mut Output,
) -> Result<()> {
    let seed = options::seed_or_fresh(seed)?;
    let map = Blueprint { players, terrain, rows, cols, hills }.generate(seed)?;
    let as_json = file.as_ref().map_or(out.json, |file| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    });
    let source = if as_json {
        map.to_source()
    } else {
        format!("# agon map new, seed {seed}\n{}", map.to_text())
    };
    let Some(file) = file else {
        return Ok(write!(out, "{source}")?);
    };
    files::write(&file, source.as_bytes())?;
    if out.json {
        let mut facts = facts(&map);
        facts["seed"] = json!(seed);
        return Ok(out.value(&facts)?);
    }
    Ok(writeln!(out, "{}: {}; seed {seed}", printable(&file.to_string_lossy()), describe(&map))?)
}

fn check(paths: &[PathBuf], out: &mut Output) -> Result<Status> {
    let texts: Vec<_> =
        paths.iter().map(|path| files::read_text(path, MAX_MAP)).collect::<Result<_, _>>()?;
    let (mut status, mut reports) = (Status::Done, Vec::new());
    for (path, text) in paths.iter().zip(&texts) {
        let (mut report, line) = match Map::parse(text).and_then(|map| map.symmetry().map(|_| map))
        {
            Ok(map) => (
                facts(&map),
                format!("{}: playable: {}", printable(&path.to_string_lossy()), describe(&map)),
            ),
            Err(error) => {
                status = Status::CheckFailed;
                (
                    json!({"playable": false, "reason": error.to_string()}),
                    format!("refused: {}", locate(&error, path, text)),
                )
            }
        };
        report["file"] = json!(path.to_string_lossy());
        reports.push(report);
        if !out.json {
            writeln!(out, "{line}")?;
        }
    }
    match &reports[..] {
        _ if !out.json => {}
        [only] => out.value(only)?,
        all => out.value(&all)?,
    }
    Ok(status)
}

fn facts(map: &Map) -> Value {
    let symmetry = map.symmetry().ok().map(|symmetry| symmetry.kinds());
    json!({
        "playable": symmetry.is_some(),
        "rows": map.size.rows,
        "cols": map.size.cols,
        "players": map.players,
        "hills": map.hills.len(),
        "water": map.water.count(),
        "symmetry": symmetry,
    })
}

fn describe(map: &Map) -> String {
    let symmetry = map.symmetry().map_or("not symmetric".to_owned(), |symmetry| {
        format!("symmetric by {}", symmetry.kinds().join(" and "))
    });
    let (size, water) = (map.size, 100 * map.water.count() / map.size.area());
    format!(
        "{}x{}, {} players, {} hills, {water}% water, {symmetry}",
        size.rows,
        size.cols,
        map.players,
        map.hills.len()
    )
}

/// A map's refusal, pointing into its file.
pub fn locate(error: &GameError, path: &Path, text: &str) -> Problem {
    let (line, message) = match error {
        GameError::Map { line, problem } => (*line, problem),
        GameError::Input(message) | GameError::Failed(message) => (None, message),
    };
    let (cause, help) = message
        .split_once("; ")
        .unwrap_or((message, "correct the map; SPEC.md describes both formats"));
    let excerpt = line.map(|line| {
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        (text.into(), start..start + text[start..].lines().next().unwrap_or_default().len())
    });
    Problem { excerpt, ..Problem::new(path.display(), cause, help) }
}
