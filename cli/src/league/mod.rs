//! `agon league`.

pub mod people;
mod play;
mod records;
mod series;

use crate::{Output, Status, options, submit};
use agon_league::{League, Preset, Viewer};
use anyhow::Result;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Folder {
    /// The league's folder
    #[arg(value_name = "DIR")]
    path: PathBuf,
}

impl Folder {
    fn open(&self) -> Result<League> {
        Ok(League::open(&self.path)?)
    }
}

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  agon league init spring --game ants\n  \
                        agon league add spring builtin:forager --owner house\n  \
                        agon league token spring --owner red-team\n  agon serve spring")]
pub enum Arguments {
    /// Make a league in a folder, with a commented league.yaml
    Init {
        #[command(flatten)]
        folder: Folder,
        /// ants, land-wars, or an organizer's own game: its folder or .wasm file
        #[arg(long)]
        game: PathBuf,
        /// classroom: little fuel, short matches, pseudonyms and members only
        #[arg(long, value_parser = ["contest", "classroom"], default_value = "contest")]
        preset: String,
    },
    /// Enter an agent, and wait for admission's verdict
    Add {
        #[command(flatten)]
        folder: Folder,
        agent: PathBuf,
        /// A new name makes an owner
        #[arg(long, value_name = "NAME")]
        owner: String,
        /// [default: the league's first]
        #[arg(long)]
        class: Option<String>,
    },
    /// Take a version off the ladder
    Withdraw {
        #[command(flatten)]
        folder: Folder,
        /// Its id, as the standings show it
        version: i64,
    },
    /// Print a new token for an owner
    Token(people::Token),
    /// Revoke an owner's tokens
    Revoke(people::Revoke),
    /// Print invitations, each good for one sign-up
    Invite(people::Invite),
    /// Make owners from a CSV file, and print their tokens as CSV
    Import(people::Import),
    /// List the owners, with their pseudonyms and tokens
    Owners(Folder),
    /// Play, with no regard to the dates, until so many matches are on record
    Run(play::Run),
    /// Freeze the entries and play the final
    Close(play::Close),
    /// Play each owner's entry against fixed opponents, and print a row of CSV for each
    Grade(play::Grade),
    /// Queue the parked matches again
    Retry(Folder),
    /// Show the table
    Standings(records::Standings),
    /// Show a Land Wars series: its games, oldest first, and what followed each
    Series(Folder),
    /// Replace a model on a series' roster, on the record
    Substitute(series::Substitute),
    /// Hide a strategy or a message in a series
    Hide(series::Hide),
    /// Show the queues, the parked matches and the disk's use
    Status(Folder),
    /// Verify every replay, and work out all ratings again
    Audit(Folder),
    /// Print a table as CSV, or write a series' data set
    Export(records::Export),
    /// Copy a league to a new folder, while it plays
    Backup(records::Backup),
    /// Make a league from a backup
    Restore(records::Restore),
}

pub fn run(arguments: Arguments, out: &mut Output) -> Result<Status> {
    match arguments {
        Arguments::Init { folder, game, preset } => {
            let preset = if preset == "classroom" { Preset::Classroom } else { Preset::Contest };
            let league = agon_league::init(&folder.path, &game, preset)?;
            let (about, folder) = (league.about(Viewer::LOCAL)?, options::quoted(&folder.path));
            out.either(&about, |out| {
                write!(out, "{folder} holds a league of {}. ", about.game)?;
                match league.is_series() {
                    true => writeln!(out, "List your models in its league.yaml, and then:")?,
                    false => writeln!(out, "Look through its league.yaml, and then:\n  agon league token {folder} --owner NAME")?,
                }
                writeln!(out, "  agon serve {folder}")
            })
        }
        Arguments::Add { folder, agent, owner, class } => {
            let (league, class) = (folder.open()?, class.as_deref());
            submit::enter(&agent, class, out, |bundle| {
                let _spinner = crate::progress::spinner("trying it".to_owned());
                Ok(league.add(&league.sandbox()?, &owner, class, bundle)?)
            })
        }
        Arguments::Withdraw { folder, version } => out
            .either(&folder.open()?.withdraw(Viewer::LOCAL, version)?, |out| {
                writeln!(out, "version {version} is withdrawn")
            }),
        Arguments::Retry(folder) => {
            let count = folder.open()?.retry(Viewer::LOCAL)?;
            out.either(&serde_json::json!({"queued": count}), |out| {
                writeln!(out, "{count} parked matches are queued again")
            })
        }
        Arguments::Token(arguments) => arguments.run(out),
        Arguments::Revoke(arguments) => arguments.run(out),
        Arguments::Invite(arguments) => arguments.run(out),
        Arguments::Import(arguments) => arguments.run(out),
        Arguments::Owners(folder) => people::list(&folder.open()?, out),
        Arguments::Run(arguments) => arguments.run(out),
        Arguments::Close(arguments) => arguments.run(out),
        Arguments::Grade(arguments) => arguments.run(out),
        Arguments::Standings(arguments) => arguments.run(out),
        Arguments::Series(folder) => series::show(&folder.open()?, out),
        Arguments::Substitute(arguments) => arguments.run(out),
        Arguments::Hide(arguments) => arguments.run(out),
        Arguments::Status(folder) => records::status(&folder.open()?, out),
        Arguments::Audit(folder) => records::audit(&folder.open()?, out),
        Arguments::Export(arguments) => arguments.run(out),
        Arguments::Backup(arguments) => arguments.run(out),
        Arguments::Restore(arguments) => arguments.run(out),
    }
}
