//! `agon eval`.

use crate::options::{self, Limits};
use crate::progress::Count;
use crate::venue::{GameOptions, Maps, locate_map};
use crate::{Output, Status, table};
use agon_games::{Seed, Setup};
use agon_kit::eval::{Conduct, Contestant, Duel, Eval, Placing};
use agon_ratings::{MAX_ELO, Tally, Test, Verdict};
use agon_runtime::{Agent, Match, Problem, Sandbox, Settings, files, games, printable};
use anyhow::Result;
use clap::value_parser;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  agon eval ants bot builtin:forager\n  \
                        agon eval ants new old --field builtin:raider builtin:raider builtin:forager\n  \
                        agon eval ants v1 v2 v3 builtin:raider --games 100")]
pub struct Arguments {
    /// ants, land-wars, or an organizer's own game: its folder or .wasm file
    game: PathBuf,
    /// A and B, or more for a round robin
    #[arg(required = true, num_args = 2.., value_name = "AGENT")]
    agents: Vec<PathBuf>,
    /// The other seats. A and B each play these on the same seeds, and their ranks are compared
    /// [default: none, or for Land Wars the built-in agents]
    #[arg(long, num_args = 1.., value_name = "AGENT")]
    field: Vec<PathBuf>,
    /// The most games for two agents, rounded up to a pair
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    games: u32,
    /// Play them all, even once the answer is known
    #[arg(long)]
    no_stop: bool,
    /// How often, at most, equal agents may be called different
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = between(0.0, 1.0))]
    alpha: f64,
    /// Stop as undecided once the difference is known to be smaller than this
    #[arg(long, value_name = "ELO", default_value_t = 20.0, value_parser = between(0.0, 1000.0))]
    margin: f64,
    /// Decides every game's seed [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    #[command(flatten)]
    maps: Maps,
    #[command(flatten)]
    options: GameOptions,
    /// The turn limit [default: the game's; 1000 for Ants]
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
    /// How many of A's worst losses to keep as replays
    #[arg(long, value_name = "N", default_value_t = 3)]
    keep: u16,
    /// Where to keep them
    #[arg(long, value_name = "DIR", default_value = "losses")]
    losses: PathBuf,
    #[command(flatten)]
    limits: Limits,
}

fn between(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|&number| low < number && number < high);
        number.ok_or_else(|| format!("give a number between {low} and {high}"))
    }
}

#[derive(Serialize)]
struct Report<'a, T> {
    #[serde(flatten)]
    result: T,
    seed: Seed,
    alpha: f64,
    field: Vec<&'a str>,
    replays: Vec<Kept>,
}

#[derive(Serialize)]
struct Kept {
    file: PathBuf,
    seat: usize,
}

#[derive(Serialize)]
struct RoundRobin {
    games: u32,
    standings: Vec<Placing>,
    duels: Vec<Duel>,
}

pub fn run(mut arguments: Arguments, out: &mut Output) -> Result<Status> {
    let (game, terms) = (games::find(&arguments.game)?, arguments.limits.terms()?);
    let (rules, maps, seed) =
        (game.rules(), arguments.maps.read(game)?, options::seed_or_fresh(arguments.seed)?);
    if arguments.field.is_empty() && *rules.seats.start() > 2 {
        arguments.field = options::scripted_builtins(rules.name)
            .into_iter()
            .cycle()
            .take(rules.seats.start() - 1)
            .collect();
    }
    if arguments.field.is_empty() && *rules.seats.start() > 2 {
        let help = format!("name {} agents with --field", rules.seats.start() - 1);
        return Err(Problem::new(rules.name, "it needs more seats than two", help).into());
    }
    let sandbox = Sandbox::new(Settings::default())?;
    let loaded = options::load_agents(
        &sandbox,
        &[&arguments.agents[..], &arguments.field].concat(),
        terms.class.size.0,
    )?;
    loaded.iter().try_for_each(|agent| agent.check_game(rules.name))?;
    if let Some(asker) = loaded.iter().find(|agent| agent.llm().is_some()) {
        let help = "play single games with `agon match --llms FILE`, which caps what each spends";
        return Err(Problem::new(
            asker.name(),
            "it needs a language model, and `eval` grants none",
            help,
        )
        .into());
    }
    let (agents, field) = loaded.split_at(arguments.agents.len());
    let contestant = |(agent, given): (&Arc<Agent>, &PathBuf)| {
        let is_unique = agents.iter().filter(|other| other.name() == agent.name()).count() == 1;
        let label = if is_unique { agent.name().to_owned() } else { given.display().to_string() };
        Contestant { label, agent: agent.clone() }
    };
    let agents = Vec::from_iter(agents.iter().zip(&arguments.agents).map(contestant));
    let eval = Eval {
        sandbox: &sandbox,
        game,
        terms: &terms,
        setup: Setup {
            turns: arguments.turns,
            options: arguments.options.by_key(),
            ..Setup::new(2, seed)
        },
        maps: &maps,
        field,
        max_pairs: arguments.games.div_ceil(2),
        test: Test { alpha: arguments.alpha, margin: arguments.margin },
        stops: !arguments.no_stop,
        losses: arguments.keep.into(),
    };
    // A setup that cannot be played shows now, and not when its map comes up.
    for pair in 0..maps.len().max(1) {
        let (setup, seated) = eval.arrange(2 * pair, [&agents[0], &agents[1]]);
        let opened =
            Match::new(game, &setup, &terms, seated.iter().map(|agent| agent.entrant()).collect());
        opened.map_err(|error| locate_map(error, arguments.maps.files.get(pair), &setup))?;
    }

    let mut progress = Count::up_to(2 * eval.max_pairs, "game");
    let mut tell = |[a, b]: [usize; 2], tally: Tally| {
        let (a, b) = (&agents[a].label, &agents[b].label);
        progress.tell(2 * tally.pairs(), || {
            format!("{a} scores {:.0}% against {b}", 100.0 * tally.score())
        });
    };
    let (standings, duels) = eval.round_robin(&agents, &mut tell)?;
    drop(progress);
    let replays = keep(&duels[..agents.len() - 1], seed, &arguments.losses)?;
    let field = Vec::from_iter(field.iter().map(|agent| agent.name()));
    let games = duels.iter().map(|duel| duel.games).sum();
    let report = Report {
        result: RoundRobin { games, standings, duels },
        seed,
        alpha: arguments.alpha,
        field,
        replays,
    };
    match (&report.result.duels[..], out.json) {
        ([result], true) => {
            let Report { seed, alpha, field, replays, .. } = report;
            out.value(&Report { result, seed, alpha, field, replays })?
        }
        (_, true) => out.value(&report)?,
        _ => report.print(&arguments, out)?,
    }
    Ok(Status::Done)
}

/// `duels` are those of the first agent.
fn keep(duels: &[Duel], seed: Seed, folder: &Path) -> Result<Vec<Kept>> {
    let mut kept = Vec::new();
    for (number, duel) in (1..).zip(duels) {
        let [a, b] = duel.agents.each_ref().map(|agent| options::file_name(&agent.name));
        for loss in &duel.worst {
            let file = folder.join(format!(
                "{a:.40}-{b:.40}-{:.16}-{number}-{}.replay",
                seed.to_string(),
                loss.game
            ));
            files::write(&file, &loss.replay.to_bytes()[..])?;
            kept.push(Kept { file, seat: loss.seat });
        }
    }
    Ok(kept)
}

impl Report<'_, RoundRobin> {
    fn print(&self, arguments: &Arguments, out: &mut Output) -> Result<()> {
        let RoundRobin { games, standings, duels } = &self.result;
        writeln!(out, "{games} games from seed {}", self.seed)?;
        if !self.field.is_empty() {
            writeln!(out, "each against the field: {}", printable(&self.field.join(", ")))?;
        }
        let is_duel = duels.len() == 1;
        let row = |Placing { conduct, games, score, elo }: &Placing| {
            let mut row =
                vec![json!(conduct.name), json!(games), json!(score), json!(elo.round() as i64)];
            row.truncate(if is_duel { 1 } else { 4 });
            row.into_iter().chain(fallbacks(conduct)).collect()
        };
        let columns = ["agent", "games", "score_rate", "elo"];
        let columns =
            [&columns[..if is_duel { 1 } else { 4 }], &["fallback_rate", "fallbacks"]].concat();
        writeln!(out, "\n{}", table::draw(&columns, &Vec::from_iter(standings.iter().map(row))))?;
        let confidence = 100.0 * (1.0 - self.alpha);
        for duel in duels {
            let ([a, b], [low, high]) =
                (duel.agents.each_ref().map(|agent| printable(&agent.name)), duel.interval);
            let end = |end: f64| match end.abs() {
                ..10.0 => format!("{end:+.1}"),
                ..MAX_ELO => format!("{end:+.0}"),
                _ => format!("{:+}", end * f64::INFINITY),
            };
            writeln!(
                out,
                "{a} against {b}: won {}, drew {}, lost {}, a score of {:.1}%\n  Elo {}, and with {confidence}% confidence from {} to {}",
                duel.wins,
                duel.draws,
                duel.losses,
                100.0 * duel.score,
                end(duel.elo),
                end(low),
                end(high)
            )?;
            match duel.verdict {
                Verdict::A => writeln!(out, "  {a} is better")?,
                Verdict::B => writeln!(out, "  {b} is better")?,
                Verdict::Undecided if duel.close => {
                    writeln!(out, "  undecided: they are within {} Elo", arguments.margin)?
                }
                Verdict::Undecided => {
                    writeln!(out, "  undecided after {} games; `--games` allows more", duel.games)?
                }
            }
        }
        if !self.replays.is_empty() {
            writeln!(out, "\nthe worst losses:")?;
        }
        for Kept { file, seat } in &self.replays {
            writeln!(
                out,
                "  agon rerun {} --seat {seat} {}",
                options::quoted(file),
                options::quoted(&arguments.agents[0])
            )?;
        }
        Ok(())
    }
}

fn fallbacks(conduct: &Conduct) -> [Value; 2] {
    [json!(conduct.fallback_rate), json!(crate::summary::list_fallbacks(&conduct.fallbacks))]
}
