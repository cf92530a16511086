//! `agon game`.

use crate::progress::Count;
use crate::venue::{GameOptions, Maps};
use crate::{Output, Status, table};
use agon_games::{Seed, Setup};
use agon_kit::build::{Language, SAMPLE_AGENT, quoted};
use agon_kit::conformance::{self, Finding, Report, SeatScore};
use agon_runtime::{games, printable};
use anyhow::Result;
use serde_json::json;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
#[command(
    after_help = "Examples:\n  agon game new cycles\n  agon build cycles\n  agon game check cycles\n  \
                        agon match cycles cycles/bot cycles/bot"
)]
pub enum Arguments {
    /// Write a small, whole game in Rust, with an agent for it
    New {
        /// The folder, which names the game. No file in it is overwritten
        dir: PathBuf,
    },
    /// Play random matches, and say where a game breaks its contract or favours a seat
    Check(Check),
    /// Print a game's facts, rules and schemas
    Show {
        #[arg(default_value = ".")]
        game: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Check {
    /// Its folder or .wasm file, or a built-in game
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Random matches for the fewest seats and for the most, or for each map. More show a smaller bias
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    matches: u32,
    /// Decides every match's seed
    #[arg(long, value_name = "N", default_value = "0")]
    seed: Seed,
    /// The turn limit [default: the game's]
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
    #[command(flatten)]
    maps: Maps,
    #[command(flatten)]
    options: GameOptions,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    match arguments {
        Arguments::New { dir } => new(&dir, out),
        Arguments::Check(arguments) => check(&arguments, out),
        Arguments::Show { game } => show(&game, out),
    }
}

fn new(dir: &Path, out: &mut Output) -> Result<Status> {
    let (name, files) = agon_kit::starter::create_game(dir)?;
    // A folder named after a built-in game needs its path.
    let game = if agon_games::find(&dir.to_string_lossy()).is_ok() {
        Path::new(".").join(dir)
    } else {
        dir.to_owned()
    };
    let (game, bot) = (quoted(&game), quoted(&dir.join(SAMPLE_AGENT)));
    let mut next = Vec::from_iter(Language::Rust.missing_tool(dir).map(|missing| missing.install));
    next.extend([
        format!("agon build {game}"),
        format!("agon game check {game}"),
        format!("agon match {game} {bot} {bot} --out first.replay"),
        "agon view first.replay".to_owned(),
    ]);
    out.either(&json!({"name": name, "files": files, "next": next}), |out| {
        writeln!(
            out,
            "wrote the game {name} in {}, with an agent in {}",
            printable(&game),
            printable(&bot)
        )?;
        writeln!(out, "its rules are in {}\n\nnext:", files[0])?;
        next.iter().try_for_each(|command| writeln!(out, "  {}", printable(command)))
    })
}

fn check(arguments: &Check, out: &mut Output) -> Result<Status> {
    let game = games::find(&arguments.game)?;
    let maps = arguments.maps.read(game)?;
    let setup = Setup {
        turns: arguments.turns,
        options: arguments.options.by_key(),
        ..Setup::new(0, arguments.seed)
    };
    let mut progress = Count::up_to(conformance::planned(game, &maps, arguments.matches), "match");
    let report =
        conformance::check(game, &setup, &maps, arguments.matches, |done| progress.reach(done))?;
    drop(progress);
    out.either(&report, |out| print(&report, out))?;
    Ok(if report.passed { Status::Done } else { Status::CheckFailed })
}

fn print(report: &Report, out: &mut Output) -> io::Result<()> {
    let Report { game, matches, turns, nonsense, .. } = report;
    let endings =
        Vec::from_iter(report.endings.iter().map(|(end, count)| format!("{count} {end}")));
    writeln!(out, "{matches} matches of {turns} turns in all, and {nonsense} nonsense orders")?;
    writeln!(
        out,
        "endings: {}\n",
        if endings.is_empty() { "none".to_owned() } else { endings.join(", ") }
    )?;
    for bias in &report.bias {
        let row = |(seat, SeatScore { score, interval: [low, high] }): (usize, &SeatScore)| {
            vec![
                json!(seat),
                json!(score),
                json!(format!("{:.0}% to {:.0}%", 100.0 * low, 100.0 * high)),
            ]
        };
        let verdict = if bias.biased {
            "BIASED, so leagues need many matches from each seat"
        } else {
            "no seat is shown to be favoured"
        };
        writeln!(out, "{} seats, in {} random matches: {verdict}", bias.seats.len(), bias.matches)?;
        writeln!(
            out,
            "{}",
            table::draw(
                &["seat", "score_rate", "interval"],
                &Vec::from_iter(bias.seats.iter().enumerate().map(row))
            )
        )?;
    }
    for Finding { code, place, cause, fix } in &report.problems {
        writeln!(out, "{}\n  fix: {fix}\n", printable(&format!("error[{code}] {place}: {cause}")))?;
    }
    match report.passed {
        true => writeln!(
            out,
            "{game} passes: matches end, fallbacks are legal, seeds repeat, nonsense is refused and replays verify"
        ),
        false => writeln!(out, "{game} does NOT pass"),
    }
}

fn show(name: &Path, out: &mut Output) -> Result<Status> {
    let game = games::find(name)?;
    let (rules, manual) = (game.rules(), game.manual());
    let facts = json!({
        "name": rules.name, "version": rules.version, "component": rules.component,
        "seats": [rules.seats.start(), rules.seats.end()], "repairs": rules.repairs, "strikes": rules.strikes,
        "options": rules.options, "events": game.events(), "manual": manual.text,
        "observation_schema": manual.observation_schema, "orders_schema": manual.orders_schema,
    });
    out.either(&facts, |out| {
        let (fewest, most) = rules.seats.clone().into_inner();
        writeln!(out, "{}, version {}, for {fewest} to {most} seats", rules.name, rules.version)?;
        rules.component.iter().try_for_each(|hash| writeln!(out, "component {hash}"))?;
        let text = format!(
            "\n{}\n\nThe observation:\n{:#}\n\nThe orders:\n{:#}",
            manual.text.as_deref().unwrap_or("SPEC.md has its rules.").trim(),
            manual.observation_schema,
            manual.orders_schema
        );
        text.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))
    })
}
