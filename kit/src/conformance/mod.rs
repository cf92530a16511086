//! What every game must keep to, tried by random play. No agent is run.

mod bias;
mod nonsense;
mod schemas;
mod trial;

pub use bias::{Bias, SeatScore};

use agon_games::{Boards, Game, GameError, Setup};
use agon_runtime::{Error, Result, batch};
use schemas::Schemas;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use trial::{Style, Trial};

/// So many matches are played in each of the harder styles, for each number of seats.
const THOROUGH: u32 = 3;
const HARD: [Style; 3] = [Style::Hostile, Style::Flaky, Style::Idle];

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub game: String,
    pub passed: bool,
    pub matches: u32,
    pub turns: u64,
    /// How many matches ended in each way.
    pub endings: BTreeMap<String, u32>,
    /// How many pieces of nonsense were tried.
    pub nonsense: u64,
    /// The first under each code.
    pub problems: Vec<Finding>,
    /// For the fewest seats and for the most, or for each number that the maps have.
    pub bias: Vec<Bias>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub code: &'static str,
    pub place: String,
    pub cause: String,
    pub fix: &'static str,
}

/// A promise that a game has broken, and how.
type Breach = (Promise, String);

#[derive(Clone, Copy)]
enum Promise {
    Runs,
    Schema,
    Legal,
    Refuses,
    Repeats,
    Verifies,
}

impl Promise {
    fn finding(self, place: String, cause: String) -> Finding {
        let (code, fix) = match self {
            Promise::Runs => ("failure", "correct that function; game.wit says what it must do"),
            Promise::Schema => ("schema", "make the schemas in `describe` agree with the game"),
            Promise::Legal => (
                "legal_orders",
                "`validate` and `validate-alone` must both accept what `random-orders` gives",
            ),
            Promise::Refuses => ("nonsense", "have `validate` return an error for it"),
            Promise::Repeats => (
                "repeat",
                "draw only on the seed, and let only `start` and `advance` change the position",
            ),
            Promise::Verifies => (
                "replay",
                "`validate` must accept its own result unchanged, and only `advance` may change the position",
            ),
        };
        Finding { code, place, cause, fix }
    }
}

/// How many matches [`check`] plays in all.
pub fn planned(game: &dyn Game, maps: &[String], matches: u32) -> u32 {
    let tables = if maps.is_empty() { game.rules().seats.count().min(2) } else { maps.len() };
    tables as u32 * (HARD.len() as u32 * THOROUGH + matches)
}

/// `setup` gives the seed, the turn limit and the options. `matches` are played for each number of
/// seats or each map. An error is a setup that the game refuses, or the host's.
pub fn check(
    game: &dyn Game,
    setup: &Setup,
    maps: &[String],
    matches: u32,
    mut progress: impl FnMut(u32),
) -> Result<Report> {
    let (rules, mut report) = (game.rules(), Report::default());
    report.game = rules.name.to_owned();
    agon_runtime::games::check_options(&rules, &setup.options)?;
    let mut tables = Vec::from_iter(
        [rules.seats.start(), rules.seats.end()].map(|&seats| Setup { seats, ..setup.clone() }),
    );
    tables.dedup();
    if !maps.is_empty() {
        let on = |map: &String| {
            Ok(Setup { seats: game.seats_on(map)?, map: Some(map.clone()), ..setup.clone() })
        };
        tables = maps.iter().map(on).collect::<Result<_>>()?;
    }
    let schemas = match Schemas::of(game) {
        Ok(schemas) => schemas,
        Err(cause) => {
            report.problems.push(Promise::Schema.finding("the description".to_owned(), cause));
            return Ok(report);
        }
    };
    let boards = if maps.is_empty() { Boards::Any } else { Boards::Maps(maps) };
    match breach_of(game.trial(boards, &setup.options).map_err(Error::from))? {
        Err(breach) => report.note("admission's positions", breach),
        Ok(admission) => {
            for sample in &admission.samples {
                let fits =
                    sample.views.iter().try_for_each(|view| schemas.check_observation(&view.json));
                fits.err().into_iter().for_each(|breach| report.note(&sample.name, breach));
            }
        }
    }
    let hard = HARD.repeat(THOROUGH as usize);
    let each = hard.len() + matches as usize;
    let play = |number: usize, _: &batch::Halt| {
        let (table, index) = (&tables[number / each], number % each);
        // Short enough to type again.
        let seed =
            (setup.seed.derive("check", &[number as u32]).dice().below(1 << 30) as u64).into();
        let style = hard.get(index).copied().unwrap_or(Style::Random);
        let trial =
            Trial { game, schemas: &schemas, setup: Setup { seed, ..table.clone() }, style };
        Ok((trial.place(), style, breach_of(trial.run())?.flatten()))
    };
    let mut ranks = BTreeMap::<usize, Vec<Vec<usize>>>::new();
    batch::in_order(tables.len() * each, play, |(place, style, played)| {
        match played {
            Err(breach) => report.note(&place, breach),
            Ok(trial::Played { summary, nonsense }) => {
                (report.turns, report.nonsense) =
                    (report.turns + u64::from(summary.rounds), report.nonsense + nonsense);
                *report.endings.entry(summary.end).or_default() += 1;
                let own = summary.seats.iter().map(|seat| seat.rank).collect();
                ranks
                    .entry(summary.seats.len())
                    .or_default()
                    .extend((style == Style::Random).then_some(own));
            }
        }
        report.matches += 1;
        progress(report.matches);
        // A game that hangs would do so in every match, and one problem is enough to go on with.
        if report.problems.iter().any(|problem| problem.code == "failure") {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    report.bias = ranks.values().filter_map(|ranks| Bias::of(ranks)).collect();
    Ok(Report { passed: report.problems.is_empty(), ..report })
}

fn breach_of<T>(result: Result<T>) -> Result<Result<T, Breach>> {
    match result {
        Err(Error::Game(GameError::Failed(cause))) => Ok(Err((Promise::Runs, cause))),
        Err(Error::Difference(cause)) => Ok(Err((Promise::Verifies, cause))),
        other => other.map(Ok),
    }
}

impl Report {
    fn note(&mut self, place: &str, (promise, cause): Breach) {
        let finding = promise.finding(place.to_owned(), cause);
        if self.problems.iter().all(|known| known.code != finding.code) {
            self.problems.push(finding);
        }
    }
}
