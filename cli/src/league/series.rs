//! The commands for a Land Wars series.

use super::Folder;
use crate::{Output, Status, table};
use agon_league::{History, League, Model, SeriesGame, Substitution, Text, Viewer};
use agon_runtime::printable;
use anyhow::Result;
use serde_json::json;
use std::io::{self, Write};

pub fn show(league: &League, out: &mut Output) -> Result<Status> {
    let mut games = league.series_games(Viewer::LOCAL, None, u32::MAX as usize)?.items;
    games.reverse();
    let now = league.series(Viewer::LOCAL)?;
    out.either(&games, |out| {
        if !games.is_empty() {
            let columns = ["game", "opened", "immune", "winner", "last", "what followed"];
            writeln!(out, "{}", table::draw(&columns, &Vec::from_iter(games.iter().map(row))))?;
        }
        for game in &games {
            game.history
                .substitutions
                .iter()
                .try_for_each(|made| tell(&format!("before game {}", game.game), made, out))?;
        }
        now.pending_substitutions
            .iter()
            .try_for_each(|pending| tell("after this game", pending, out))?;
        let name = |model: &Model| {
            let notes = [
                (Some(&model.name) == now.immune.as_ref(), " (immune)"),
                (
                    !model.available,
                    if model.verified { " (unavailable)" } else { " (not verified)" },
                ),
            ];
            printable(&model.name)
                + &String::from_iter(notes.iter().filter(|note| note.0).map(|note| note.1))
        };
        for (heading, models) in
            [("roster", &now.roster), ("pool", &now.pool), ("eliminated", &now.eliminated)]
        {
            let names = Vec::from_iter(models.iter().map(name)).join(", ");
            writeln!(out, "{heading}: {}", if names.is_empty() { "none" } else { &names })?;
        }
        match (now.game.as_ref().filter(|game| game.played_as.is_none()), &now.next_opens) {
            (Some(game), _) => writeln!(
                out,
                "game {} is under way, with {} rounds published",
                game.game, game.rounds
            ),
            _ if now.stopped => {
                writeln!(out, "the series has stopped; `agon league status` says why")
            }
            (None, Some(opens)) => writeln!(out, "the next game opens at {opens}"),
            (None, None) => Ok(()),
        }
    })
}

fn row(SeriesGame { game, opened, history, .. }: &SeriesGame) -> Vec<serde_json::Value> {
    let History { immune, ranking, eliminated, joined, .. } = history;
    let followed = match (ranking, eliminated.as_ref().zip(joined.as_ref())) {
        (None, _) => "nothing: it failed the gate".to_owned(),
        (_, None) => "rotation is paused".to_owned(),
        (_, Some((eliminated, joined))) => {
            format!("{eliminated} is eliminated, and {joined} is drawn")
        }
    };
    let ranking = ranking.as_deref().unwrap_or_default();
    vec![
        json!(game),
        json!(format!("{opened:.16}Z")),
        json!(immune),
        json!(ranking.first()),
        json!(ranking.last()),
        json!(followed),
    ]
}

fn tell(
    when: &str,
    Substitution { out: old, replacement, reason }: &Substitution,
    out: &mut Output,
) -> io::Result<()> {
    writeln!(
        out,
        "{}",
        printable(&format!("{when}, the organizer substitutes {replacement} for {old}: {reason}"))
    )
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  agon league substitute lab --out old-model --in new-model --reason 'its endpoint was retired'"
)]
pub struct Substitute {
    #[command(flatten)]
    folder: Folder,
    /// On the roster. It goes back to the pool
    #[arg(long, value_name = "NAME")]
    out: String,
    /// From the pool
    #[arg(long = "in", value_name = "NAME")]
    replacement: String,
    /// It is public
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

impl Substitute {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let (league, change) = (
            self.folder.open()?,
            Substitution { out: self.out, replacement: self.replacement, reason: self.reason },
        );
        league.substitute(Viewer::LOCAL, change.clone())?;
        out.either(&league.series(Viewer::LOCAL)?, |out| {
            tell("from the next game on", &change, out)
        })
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  agon league hide lab --game 3 --round 7 --seat 2 --message 0")]
pub struct Hide {
    #[command(flatten)]
    folder: Folder,
    #[arg(long, value_name = "N")]
    game: i64,
    #[arg(long, value_name = "N")]
    round: u16,
    /// Counting from 0
    #[arg(long, value_name = "N")]
    seat: u8,
    /// Its place among the sheet's messages, counting from 0 [default: the strategy]
    #[arg(long, value_name = "N")]
    message: Option<u8>,
}

impl Hide {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let Hide { folder, game, round, seat, message } = self;
        folder.open()?.hide(Viewer::LOCAL, game, Text { round, seat, message })?;
        out.either(&json!({"hidden": true}), |out| {
            writeln!(out, "it is hidden, in the replay and in every export from now on")
        })
    }
}
