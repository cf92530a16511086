//! A match's result, as JSON or as a table.

use crate::{Output, table};
use agon_games::{Rules, Seed};
use agon_runtime::replay::Standing;
use agon_runtime::{Label, Replay};
use anyhow::Result;
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;

#[derive(Serialize)]
pub struct Summary<'a> {
    game: &'a str,
    seed: Seed,
    turns: u32,
    rounds: u32,
    end: &'a str,
    #[serde(flatten)]
    details: &'a Map<String, Value>,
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
    pub fn of<'a>(Replay { header, summary, .. }: &'a Replay, rules: &Rules) -> Summary<'a> {
        let seats = header
            .entrants
            .iter()
            .zip(&summary.seats)
            .map(|(entrant, standing)| SeatSummary { name: &entrant.name, standing });
        Summary {
            game: &header.game,
            seed: header.setup.seed,
            turns: summary.rounds.saturating_mul(rules.turns_per_round),
            rounds: summary.rounds,
            details: &summary.details,
            end: &summary.end,
            digest: &summary.digest,
            seats: seats.collect(),
        }
    }

    pub(crate) fn print(&self, out: &mut Output) -> Result<()> {
        let Summary { game, seed, turns, end, details, digest, seats, .. } = self;
        let (end, plural) = (end.replace('_', " "), if *turns == 1 { "" } else { "s" });
        let details: String =
            details.iter().map(|(key, value)| format!(", {key}: {value}")).collect();
        writeln!(out, "{game}, seed {seed}: {end} after {turns} turn{plural}{details}\n")?;
        let mut by_rank: Vec<_> = seats.iter().enumerate().collect();
        by_rank.sort_by_key(|(_, seat)| seat.standing.rank);
        let row = |(number, SeatSummary { name, standing }): (usize, &SeatSummary)| {
            let fuel = standing.fuel.checked_div(standing.generated.into());
            let fuel = fuel.map(|fuel| format!("{:>11}", HumanCount(fuel).to_string()));
            vec![
                json!(standing.rank),
                json!(number),
                json!(name),
                json!(standing.score),
                json!(fuel),
                json!(list_fallbacks(&standing.fallbacks)),
            ]
        };
        let columns = ["rank", "seat", "agent", "score", "fuel a turn", "fallbacks"];
        let table = table::draw(&columns, &Vec::from_iter(by_rank.into_iter().map(row)));
        Ok(writeln!(out, "{table}\ndigest {digest}")?)
    }
}

pub fn list_fallbacks(counts: &BTreeMap<Label, impl Display>) -> String {
    let counts = Vec::from_iter(counts.iter().map(|(label, count)| format!("{count} {label}")));
    if counts.is_empty() { "none".to_owned() } else { counts.join(", ") }
}
