//! `agon match`.

use crate::logs::Logs;
use crate::options::{self, Hiding, Limits, MAX_MAP};
use crate::progress::Count;
use crate::summary::Summary;
use crate::venue::{GameOptions, locate_map};
use crate::{Output, Status};
use agon_games::{Game, Seed, Setup};
use agon_runtime::files::{self, Draft};
use agon_runtime::llm::{Grants, Journal, Models};
use agon_runtime::{
    Agent, Fault, Label, Match, Pace, Problem, Replay, Sandbox, Settings, Table, Terms, games,
    printable,
};
use anyhow::Result;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  agon match ants bot builtin:raider --seed 7 --out m.replay --logs logs\n  \
                        agon match land-wars bot builtin:{turtle,expander,diplomat,turtle,expander}"
)]
pub struct Arguments {
    /// ants, land-wars, or an organizer's own game: its folder or .wasm file
    pub game: PathBuf,
    /// One for each seat. Ants seats them in order, and Land Wars by the seed
    #[arg(required = true, value_name = "AGENT")]
    pub agents: Vec<PathBuf>,
    /// A map file [default: a board made from the seed]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// A whole number, or 64 hexadecimal digits [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<Seed>,
    /// The turn limit [default: the game's; 1000 for Ants]
    #[arg(long, value_name = "N")]
    pub turns: Option<u32>,
    /// The fallback that forfeits a seat [default: the game's; 5 for Ants]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub strikes: Option<u32>,
    #[command(flatten)]
    pub options: GameOptions,
    /// A YAML file of language models, for agents that name one
    #[arg(long, value_name = "FILE")]
    pub llms: Option<PathBuf>,
    /// Write the replay here
    #[arg(long, value_name = "REPLAY")]
    pub out: Option<PathBuf>,
    /// Write each seat's private log to DIR/seat-N.jsonl, and keep the models' replies there
    #[arg(long, value_name = "DIR")]
    pub logs: Option<PathBuf>,
    #[command(flatten)]
    pub hiding: Hiding,
    #[command(flatten)]
    pub limits: Limits,
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    let played = arguments.play()?;
    if out.json {
        out.value(&played.summary())?;
    } else {
        played.print(out, arguments.logs.is_some())?;
    }
    Ok(Status::Done)
}

pub struct Played {
    pub game: &'static dyn Game,
    pub replay: Replay,
    /// Each seat's first fault under each label, with its turn.
    faults: Vec<(usize, u32, Fault)>,
}

impl Arguments {
    pub fn play(&self) -> Result<Played> {
        let (game, filter) = (games::find(&self.game)?, self.hiding.filter()?);
        let (rules, terms) =
            (game.rules(), Terms { strikes: self.strikes, ..self.limits.terms()? });
        let mut setup = Setup {
            turns: self.turns,
            map: self.map.as_deref().map(|path| files::read_text(path, MAX_MAP)).transpose()?,
            options: self.options.by_key(),
            ..Setup::new(self.agents.len(), options::seed_or_fresh(self.seed)?)
        };
        let sandbox = Sandbox::new(Settings::default())?;
        let mut agents = options::load_agents(&sandbox, &self.agents, terms.class.size.0)?;
        agents.iter().try_for_each(|agent| agent.check_game(rules.name))?;
        let mut referee = self.open(game, &setup, &terms, &agents)?;
        let replay_file = self.out.as_deref().map(Draft::new).transpose()?;
        let granted = self.grant(&agents, &referee)?;
        if rules.shuffles_seats || granted.is_some() {
            setup.seed = granted.as_ref().map_or(setup.seed, |(_, journal)| journal.seed);
            rules.seat(&mut agents, setup.seed);
            referee = self.open(game, &setup, &terms, &agents)?;
        }

        let (mut logs, mut faults) = (Logs::open(self.logs.as_deref(), agents.len())?, Vec::new());
        let mut progress =
            Count::up_to(referee.header().setup.turns.unwrap_or_default(), rules.round_name());
        let models = granted.as_ref().map(|(grants, journal)| Models::new(grants, journal));
        let table = Table::new(&sandbox, &referee, &agents, Pace::SideBySide)?.with_models(models);
        let mut replay = table.play(referee, |called| {
            progress.reach(called.round);
            let is_new = |fault: &&Fault| {
                !faults.iter().any(|(seat, _, seen): &(_, _, Fault)| {
                    *seat == called.seat && seen.label == fault.label
                })
            };
            if let Some(fault) = called.fault.filter(is_new) {
                // Said at once, since the other models are being paid meanwhile.
                if fault.label == Label::Unavailable {
                    progress.say(&format!(
                        "{} is unavailable: {}",
                        agents[called.seat].name(),
                        fault.cause
                    ));
                }
                faults.push((called.seat, rules.turn_of(called.round, called.seat), fault.clone()));
            }
            Ok(logs.add(&called, &rules)?)
        })?;

        if let Some(filter) = filter {
            replay.hide(&filter);
        }
        if let Some(mut file) = replay_file {
            file.append(&replay.to_bytes())?;
            file.finish()?;
        }
        logs.finish()?;
        if let Some((_, journal)) = granted {
            journal.finish(self.logs.as_ref().map(|_| replay.summary.digest.as_str()))?;
        }
        faults.sort_by_key(|&(seat, turn, _)| (turn, seat));
        Ok(Played { game, replay, faults })
    }

    fn open(
        &self,
        game: &dyn Game,
        setup: &Setup,
        terms: &Terms,
        agents: &[Arc<Agent>],
    ) -> Result<Match> {
        let entrants = agents.iter().map(|agent| agent.entrant()).collect();
        Match::new(game, setup, terms, entrants)
            .map_err(|error| locate_map(error, self.map.as_ref(), setup))
    }

    /// The models that the agents name, and the journal of this game or of an interrupted one like it.
    fn grant(&self, agents: &[Arc<Agent>], referee: &Match) -> Result<Option<(Grants, Journal)>> {
        let Some(asker) = agents.iter().find(|agent| agent.llm().is_some()) else {
            return Ok(None);
        };
        let file = self.llms.as_deref().ok_or_else(|| {
            let cause = format!(
                "it needs the language model `{}`, and none is granted",
                asker.llm().unwrap_or_default()
            );
            Problem::new(
                asker.name(),
                cause,
                "describe the model in a YAML file, and pass that as --llms FILE",
            )
        })?;
        let (grants, header) = (Grants::read(file, agents)?, referee.header());
        let given = (
            self.seed,
            self.map.as_ref().and(header.setup.map.as_ref()),
            header.setup.turns,
            &self.options.options,
        );
        let plan = serde_json::json!([
            header.game_id(),
            header.entrants,
            header.limits,
            header.strikes,
            given,
            grants.describe()
        ]);
        let spare =
            || Settings::default().cache.unwrap_or_else(std::env::temp_dir).join("journals");
        let journal =
            Journal::begin(&self.logs.clone().unwrap_or_else(spare), &plan, header.setup.seed)?;
        if journal.kept() > 0 {
            let (kept, path) = (journal.kept(), printable(&journal.path.to_string_lossy()));
            eprintln!(
                "going on with an interrupted game and its {kept} replies; to start afresh, delete {path}"
            );
        }
        Ok(Some((grants, journal)))
    }
}

impl Played {
    pub fn summary(&self) -> Summary<'_> {
        Summary::of(&self.replay, &self.game.rules())
    }

    pub fn print(&self, out: &mut Output, logged: bool) -> Result<()> {
        self.summary().print(out)?;
        for (seat, turn, fault) in &self.faults {
            writeln!(
                out,
                "seat {seat}, turn {turn}: {}",
                printable(&format!("{:.400}", fault.to_string()))
            )?;
        }
        if !self.faults.is_empty() && !logged {
            writeln!(out, "`--logs DIR` keeps every cause, and what each agent printed.")?;
        }
        Ok(())
    }
}
