//! Environments that step together.
//!
//! A step first judges every answer, which changes nothing, and only then plays. If playing is
//! stopped, the next call finishes it.

use crate::actions::{Actions, Padding};
use crate::array::Spares;
use crate::crew::Crew;
use crate::environment::Environment;
use crate::layout::Layout;
use crate::row::Sight;
use crate::step::{Stacker, Step};
use crate::{Error, Plan, Result};
use agon_games::Seed;
use agon_runtime::Replay;
use std::sync::Arc;

/// Says whether to stop. It is asked now and then, on the caller's thread.
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

pub struct Batch<'a> {
    plan: Plan<'a>,
    environments: Vec<Environment<'a>>,
    stacker: Stacker,
    padding: Padding,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unstarted,
    Playing,
    /// An input adapter's fault was returned in place of the step.
    Told,
    Reported,
}

impl<'a> Batch<'a> {
    /// Environment `i` first plays the seed `seed + i`. Each later seed is derived from the last.
    pub fn new(
        plan: Plan<'a>,
        count: usize,
        seed: u64,
        threads: Option<usize>,
    ) -> Result<Batch<'a>> {
        plan.check()?;
        if count == 0 {
            return Err(Error::Usage("a batch needs at least one environment".to_owned()));
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = threads.unwrap_or_else(cores);
        let layout = Layout::of(&plan.trainee.manifest);
        let spares = Spares::up_to(2 * layout.inputs.len());
        let environment = |number| Environment::new(number, nth(seed, number), plan.rows_each());
        Ok(Batch {
            environments: (0..count).map(environment).collect(),
            stacker: Stacker { layout, spares, crew: Crew::new(threads.min(count))? },
            padding: Padding::default(),
            progress: Progress::Unstarted,
            plan,
        })
    }

    pub fn plan(&self) -> &Plan<'a> {
        &self.plan
    }

    /// Starts a new match everywhere. Without a seed, each environment goes on to its next.
    pub fn reset(&mut self, seed: Option<u64>, interrupted: Interrupt) -> Result<Step> {
        for (number, environment) in self.environments.iter_mut().enumerate() {
            environment.reset(seed.map(|seed| nth(seed, number)));
        }
        self.progress = Progress::Playing;
        self.last(interrupted)
    }

    /// If the last step is unfinished, this finishes that one, and the actions are not used.
    pub fn step(&mut self, actions: &Actions, interrupted: Interrupt) -> Result<Step> {
        if self.progress == Progress::Reported {
            let rows = self.environments.len() * self.plan.rows_each();
            actions.check_rows(rows).map_err(|(row, fault)| self.sight(row).blame(fault))?;
            let (plan, padding, Stacker { layout, crew, .. }) =
                (&self.plan, &self.padding, &self.stacker);
            crew.each(&mut self.environments, interrupted, |environment, _| {
                environment.judge(plan, layout, padding, actions)
            })?;
            self.environments.iter_mut().for_each(Environment::accept);
            self.progress = Progress::Playing;
        }
        self.last(interrupted)
    }

    /// The last step or reset, which is finished first if need be.
    pub fn last(&mut self, interrupted: Interrupt) -> Result<Step> {
        if self.progress == Progress::Unstarted {
            return Err(Error::Usage("no match has begun; call `reset` first".to_owned()));
        }
        let plan = &self.plan;
        self.stacker.crew.each(&mut self.environments, interrupted, |environment, check| {
            environment.catch_up(plan, check)
        })?;
        let each = || self.environments.iter();
        let sights = Vec::from_iter(each().flat_map(|one| &one.rows).map(|row| &row.sight));
        let failure =
            |sight: &&Sight| Some(sight.blame(sight.prompt.as_ref()?.as_ref().err()?.clone()));
        if plan.strict
            && self.progress == Progress::Playing
            && let Some(error) = sights.iter().find_map(failure)
        {
            self.progress = Progress::Told;
            return Err(error);
        }

        let prompts = || sights.iter().filter_map(|sight| sight.inputs());
        let axes = self.stacker.layout.axes.iter();
        self.padding = Padding {
            axes: axes
                .map(|axis| prompts().map(|prompt| axis.length(prompt)).max().unwrap_or(0))
                .collect(),
            ants: sights.iter().map(|sight| sight.ids().len()).max().unwrap_or(0),
        };
        let changes = Vec::from_iter(each().flat_map(|one| &one.changes));
        let ended = each().enumerate().filter(|(_, one)| one.has_just_ended);
        let replays =
            ended.filter_map(|(number, one)| Some((number, one.replay.clone()?))).collect();
        let step = self.stacker.step(&sights, &changes, plan.game.events().len(), replays)?;
        self.progress = Progress::Reported;
        Ok(step)
    }

    /// The last match that ended in an environment.
    pub fn replay(&mut self, environment: usize) -> Result<Arc<Replay>> {
        self.environment(environment)?.replay.clone().ok_or_else(|| {
            Error::Usage(format!(
                "no match has ended in environment {environment}; step until one has"
            ))
        })
    }

    /// An environment's map, and the referee's view of it as JSON.
    pub fn position(&mut self, environment: usize) -> Result<(Option<String>, String)> {
        self.environment(environment)?.position()
    }

    /// The JSON that each of an environment's rows was last sent, less its memory.
    pub fn observations(&mut self, environment: usize) -> Result<Vec<Option<&str>>> {
        let sights = self.environment(environment)?.rows.iter().map(|row| &row.sight);
        Ok(sights.map(|sight| sight.prompt.as_ref().map(|_| sight.view.json.as_str())).collect())
    }

    fn environment(&mut self, number: usize) -> Result<&mut Environment<'a>> {
        let count = self.environments.len();
        match self.environments.get_mut(number) {
            None => Err(Error::Usage(format!(
                "there is no environment {number}; the {count} count from 0"
            ))),
            Some(one) if one.rows.is_empty() => {
                Err(Error::Usage("no match has begun; call `reset` first".to_owned()))
            }
            Some(one) => Ok(one),
        }
    }

    fn sight(&self, row: usize) -> &Sight {
        let each = self.plan.rows_each();
        &self.environments[row / each].rows[row % each].sight
    }
}

fn nth(seed: u64, environment: usize) -> Seed {
    Seed::from(seed.wrapping_add(environment as u64))
}
