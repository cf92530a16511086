//! A match's result, as JSON or as a table.

use crate::Output;
use agon_games::Seed;
use agon_runtime::replay::Standing;
use agon_runtime::{Replay, printable};
use anyhow::Result;
use indicatif::HumanCount;
use serde::Serialize;
use std::io::Write;

#[derive(Serialize)]
pub struct Summary<'a> {
    game: &'a str,
    seed: Seed,
    turns: u32,
    end: &'a str,
    digest: &'a str,
    seats: Vec<SeatSummary<'a>>,
}

#[derive(Serialize)]
struct SeatSummary<'a> {
    name: &'a str,
    #[serde(flatten)]
    standing: &'a Standing,
}

impl Summary<'_> {
    pub fn of(Replay { header, summary, .. }: &Replay) -> Summary<'_> {
        let seats = header
            .entrants
            .iter()
            .zip(&summary.seats)
            .map(|(entrant, standing)| SeatSummary { name: &entrant.name, standing });
        Summary {
            game: &header.game,
            seed: header.setup.seed,
            turns: summary.turns,
            end: &summary.end,
            digest: &summary.digest,
            seats: seats.collect(),
        }
    }

    pub fn print(&self, out: &mut Output) -> Result<()> {
        let Summary { game, seed, turns, end, digest, seats } = self;
        writeln!(
            out,
            "{game}, seed {seed}: {} after {turns} turn{}\n",
            end.replace('_', " "),
            if *turns == 1 { "" } else { "s" }
        )?;
        let width = seats
            .iter()
            .map(|seat| printable(seat.name).chars().count())
            .max()
            .unwrap_or(0)
            .max("agent".len());
        writeln!(out, "rank  seat  {:width$}  score  {:>14}  fallbacks", "agent", "fuel a turn")?;
        let mut by_rank: Vec<_> = seats.iter().enumerate().collect();
        by_rank.sort_by_key(|(_, seat)| seat.standing.rank);
        for (number, SeatSummary { name, standing }) in by_rank {
            let fuel = standing
                .fuel
                .checked_div(standing.generated.into())
                .map_or("-".to_owned(), |fuel| HumanCount(fuel).to_string());
            let counts: Vec<_> = standing
                .fallbacks
                .iter()
                .map(|(label, count)| format!("{count} {label}"))
                .collect();
            let fallbacks = if counts.is_empty() { "none".to_owned() } else { counts.join(", ") };
            writeln!(
                out,
                "{:4}  {number:4}  {:width$}  {:5}  {fuel:>14}  {fallbacks}",
                standing.rank,
                printable(name),
                standing.score
            )?;
        }
        Ok(writeln!(out, "\ndigest {digest}")?)
    }
}
