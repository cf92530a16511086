//! What it costs that a game is a component: the same matches of Ants, both ways.

use crate::arena::{Arena, map_of_2011};
use crate::report::Report;
use crate::timing::{cpu_us_each, medians};
use agon_games::{Game, Setup};
use agon_runtime::{Match, Pace, games, play};
use anyhow::{Result, ensure};

pub fn measure(arena: &Arena, report: &mut Report) -> Result<()> {
    let [built_in, component] =
        ["ants", "guests/ants-game.wasm"].map(|name| games::find(name.as_ref()));
    let (built_in, component) = (built_in?, component?);
    // The lighter the agents, the more of a match is the game's.
    for (agent, seats, map) in [
        ("bench/drifter", 2, map_of_2011("random_walk_p02_57")?),
        ("bench/drifter", 8, map_of_2011("maze_p08_13")?),
        ("builtin:random", 4, None),
        ("builtin:forager", 2, None),
    ] {
        let (agents, setup) =
            (vec![arena.load(agent)?; seats], Setup { map, ..Setup::new(seats, 1.into()) });
        let summary = |game: &dyn Game| {
            let referee = Match::new(
                game,
                &setup,
                &arena.terms,
                agents.iter().map(|agent| agent.entrant()).collect(),
            )?;
            anyhow::Ok(play(&arena.sandbox, referee, &agents, Pace::InTurn, |_| Ok(()))?.summary)
        };
        ensure!(
            summary(built_in)?.seats == summary(component)?.seats,
            "the two sides played different games"
        );
        let time = |game| cpu_us_each(|| Ok(summary(game)?.rounds));
        let [sandboxed, native] = medians(9, || Ok([time(component)?, time(built_in)?]))?;
        report.at_most(
            format_args!("{seats} of {agent}, component to built-in"),
            sandboxed / native,
            "x",
            2.0,
        );
        report.note(format_args!("µs a turn: {sandboxed:.1} and {native:.1}"));
    }
    Ok(())
}
