//! Two turns on a crowded board, the second with the first's memory, to find what an agent needs.

use crate::Draft;
use agon_games::{Game, Seed};
use agon_models::WORST_CASE;
use agon_runtime::manifest::{Input, Manifest};
use agon_runtime::{Agent, Class, Error, Fault, Result, Sandbox, Seat};
use std::sync::Arc;

pub struct Trial<'a> {
    sandbox: &'a Sandbox,
    game: &'static dyn Game,
    agent: Arc<Agent>,
    pub size: u64,
    /// The board that a network was exported for, if it takes no other.
    sides: Option<[usize; 2]>,
}

pub enum Verdict {
    /// With the most fuel that a turn took.
    Fits {
        fuel: u64,
    },
    TooLarge,
    Fails(Fault),
}

impl<'a> Trial<'a> {
    /// A network is made to compute every cell and skip no zero, which is the most that it can cost.
    pub fn new(sandbox: &'a Sandbox, draft: &Draft) -> Result<Trial<'a>> {
        let (mut package, size) = (draft.package.clone(), draft.package.size());
        let game = agon_games::find(&package.manifest.game).map_err(|why| {
            Error::from(package.problem_at(&package.manifest.game, why, "correct the name"))
        })?;
        let sides = fixed_sides(&package.manifest);
        if let Some(inputs) = package
            .manifest
            .inputs
            .as_mut()
            .filter(|_| agon_models::is_packed(draft.package.code()))
        {
            let flag = inputs.beside(Some(Input {
                tensor: None,
                adapter: Some(inputs.beside("true".to_owned())),
            }));
            inputs.value.insert(WORST_CASE.to_owned(), flag);
        }
        Ok(Trial {
            sandbox,
            game,
            agent: Arc::new(Agent::compile(sandbox, package, u64::MAX)?),
            size,
            sides,
        })
    }

    pub fn under(&self, class: &Class) -> Result<Verdict> {
        if self.size > class.size.0 {
            return Ok(Verdict::TooLarge);
        }
        let view = self.game.crowded_view(self.sides)?;
        let (mut seat, mut most) =
            (Seat::new(self.agent.clone(), 0, Seed::from(0), class.limits(view.cells)), 0);
        for round in 1..=2 {
            let call = seat.call(self.sandbox, &view, round)?;
            match &call.answer {
                Err(fault) if call.ask.is_none() => return Ok(Verdict::Fails(fault.clone())),
                Ok(answer)
                    if let Err(rejection) = self.game.check_alone(&view, &answer.orders)? =>
                {
                    return Ok(Verdict::Fails(Fault::illegal(&rejection)));
                }
                _ => most = most.max(call.fuel),
            }
            seat.remember(call, &view);
        }
        Ok(Verdict::Fits { fuel: most })
    }
}

fn fixed_sides(manifest: &Manifest) -> Option<[usize; 2]> {
    manifest.inputs().find_map(|(_, input)| match input.tensor.as_ref()?.lengths()[..] {
        [Some(1), _, Some(rows @ 16..=256), Some(cols @ 16..=256)] => Some([rows, cols]),
        _ => None,
    })
}
