//! An organizer's game, behind the same trait as the built-in ones.

use super::line::Line;
use super::position::Position;
use super::{checks, wit};
use crate::sandbox::GameCode;
use agon_games::{
    Boards, Game, GameError, Manual, Observation, Options, Play, Rejection, Rules, Sample, Seed,
    Setup, Trial,
};
use serde::Deserialize;

/// How long admission's match is.
const TRIAL_TURNS: u32 = 40;

pub struct Component {
    pub(super) code: GameCode,
    rules: Rules<'static>,
    manual: Manual,
    samples: Vec<Sample>,
    cells: usize,
    moves: &'static [&'static str],
    events: &'static [&'static str],
}

/// A game stays loaded for the life of the process.
fn lasting(words: Vec<String>) -> &'static [&'static str] {
    Vec::from_iter(words.into_iter().map(|word| &*word.leak())).leak()
}

impl Component {
    pub fn describe(code: GameCode, hash: &str) -> Result<Component, GameError> {
        let mut line = Line::open(&code, Seed::from(0))?;
        line.ask(|it| it.describe, (), |(given,)| Component::of(code, hash, given))
    }

    fn of(code: GameCode, hash: &str, given: wit::Description) -> Result<Component, String> {
        checks::description(&given)?;
        let cells = given.cells as usize;
        let sample = |wit::Sample { name, views }| {
            let views =
                views.into_iter().map(|view| checks::view(view, cells)).collect::<Result<_, _>>();
            let views = views.map_err(|why| format!("the sample \"{name:.60}\": {why}"))?;
            Ok(Sample { name: format!("{name:.100}"), round: 2, views })
        };
        let schema = |field: &str, text: &str| {
            serde_json::from_str(text).map_err(|why| format!("`{field}` is not JSON: {why}"))
        };
        let moves = given.moves.into_iter().map(|one| checks::json("`moves`", one));
        Ok(Component {
            code,
            cells,
            manual: Manual {
                text: Some(given.manual),
                observation_schema: schema("observation-schema", &given.observation_schema)?,
                orders_schema: schema("orders-schema", &given.orders_schema)?,
            },
            samples: given.samples.into_iter().map(sample).collect::<Result<_, String>>()?,
            moves: lasting(moves.collect::<Result<_, _>>()?),
            events: lasting(given.events),
            rules: Rules {
                name: given.name.leak(),
                component: Some(hash.to_owned().leak()),
                version: given.version,
                seats: given.fewest_seats as usize..=given.most_seats as usize,
                repairs: given.repairs,
                strikes: given.strikes,
                shuffles_seats: given.shuffles_seats,
                turns_per_round: 1,
                options: lasting(given.options),
            },
        })
    }

    /// The first and the last views of one seat in a random match.
    fn watch(&self, setup: &Setup) -> Result<[Sample; 2], GameError> {
        let (mut play, dice) = (self.start(setup)?, &mut setup.seed.derive("trial", &[]).dice());
        let named = |what| Sample {
            name: format!("{what} for {} seats", setup.seats),
            round: 1,
            views: Vec::new(),
        };
        let [mut first, mut last] = ["the opening", "the end of a random match"].map(named);
        while play.outcome().is_none() {
            for seat in 0..setup.seats {
                if !play.to_move(seat) {
                    continue;
                } else if seat == 0 {
                    let mut view = Observation::default();
                    play.observe(seat, &mut view)?;
                    if first.views.len() < 2 { &mut first } else { &mut last }.views.push(view);
                    last.round +=
                        last.views.drain(..last.views.len().saturating_sub(3)).len() as u32;
                }
                let orders = play.random_orders(seat, dice)?;
                // A refusal is for `agon game check` to report. Here it leaves the fallback.
                _ = play.submit(seat, &orders)?;
            }
            play.advance()?;
        }
        last.round += 2;
        Ok([first, last])
    }
}

impl Game for Component {
    fn rules(&self) -> Rules<'_> {
        self.rules.clone()
    }

    fn seat(&self, setup: &Setup, names: &[String]) -> Result<Box<dyn Play>, GameError> {
        Ok(Box::new(Position::open(self, setup, names)?))
    }

    fn read_observation(&self, json: String) -> Result<Observation, GameError> {
        #[derive(Deserialize)]
        struct Saved {
            #[serde(default)]
            ids: serde_json::Value,
        }
        let Saved { ids } = serde_json::from_str(&json)
            .map_err(|why| GameError::not_an_observation(self.rules.name, why))?;
        Ok(Observation {
            json,
            cells: self.cells,
            ids: serde_json::from_value(ids).unwrap_or_default(),
        })
    }

    fn manual(&self) -> Manual {
        self.manual.clone()
    }

    fn trial(&self, boards: Boards, options: &Options) -> Result<Trial, GameError> {
        let usual = |seats| Setup { options: options.clone(), ..Setup::new(seats, Seed::from(0)) };
        let on_map =
            |map: &String| Ok(Setup { map: Some(map.clone()), ..usual(self.seats_on(map)?) });
        let mut setups: Vec<Setup> = match boards {
            Boards::Any => {
                [self.rules.seats.start(), self.rules.seats.end()].map(|seats| usual(*seats)).into()
            }
            Boards::Maps(maps) => maps.iter().map(on_map).collect::<Result<_, _>>()?,
            Boards::Sides(_) => {
                return Err(GameError::Input("the game chooses its own boards".to_owned()));
            }
        };
        setups.dedup();
        let mut samples = Vec::new();
        for setup in &setups {
            samples.extend(self.watch(setup)?);
        }
        samples.extend(self.samples.iter().cloned());
        let whole = setups.swap_remove(0);
        let rounds = self.start(&whole)?.setup().turns.unwrap_or(1);
        let short = Setup { turns: Some(TRIAL_TURNS.min(rounds)), ..whole.clone() };
        Ok(Trial { samples, setup: if self.start(&short).is_ok() { short } else { whole }, rounds })
    }

    fn check_alone(
        &self,
        view: &Observation,
        orders: &str,
    ) -> Result<Result<(), Rejection>, GameError> {
        if let Err(too_long) = super::position::check_length(orders) {
            return Ok(Err(too_long));
        }
        let arguments = (view.json.clone(), orders.to_owned());
        Line::open(&self.code, Seed::from(0))?.ask(
            |it| it.validate_alone,
            arguments,
            |(faults,)| {
                if faults.is_empty() { Ok(Ok(())) } else { checks::rejection(faults).map(Err) }
            },
        )
    }

    fn moves(&self) -> &[&str] {
        self.moves
    }

    fn events(&self) -> &[&str] {
        self.events
    }
}
