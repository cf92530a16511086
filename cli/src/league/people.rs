//! The commands for owners and tokens.

use super::Folder;
use crate::{Output, Status, table};
use agon_league::{Grant, League, Viewer};
use agon_runtime::{Problem, Sheet, printable};
use anyhow::Result;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Token {
    #[command(flatten)]
    folder: Folder,
    /// A new name makes an owner
    #[arg(long, value_name = "NAME")]
    owner: String,
    /// With the organizer's rights
    #[arg(long)]
    organizer: bool,
}

impl Token {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        show_grant(
            &self.folder.open()?.issue_token(Viewer::LOCAL, &self.owner, self.organizer)?,
            out,
        )
    }
}

pub fn show_grant(grant: &Grant, out: &mut Output) -> Result<Status> {
    out.either(grant, |out| writeln!(out, "{}", printable(&grant.token)))
}

#[derive(clap::Args)]
pub struct Revoke {
    #[command(flatten)]
    folder: Folder,
    #[arg(long, value_name = "NAME")]
    owner: String,
    /// Only the one with this id, as `agon league owners` shows it
    #[arg(long, value_name = "ID")]
    token: Option<i64>,
}

impl Revoke {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let league = self.folder.open()?;
        let mut tokens = league.owner(&self.owner)?.tokens;
        tokens.retain(|token| self.token.map_or(token.revoked.is_none(), |id| id == token.id));
        if let Some(id) = self.token.filter(|_| tokens.is_empty()) {
            return Err(Problem::new(
                self.owner,
                format!("this owner has no token {id}"),
                "`agon league owners` lists them",
            )
            .into());
        }
        tokens.iter().try_for_each(|token| league.revoke_token(Viewer::LOCAL, token.id))?;
        out.either(&json!({"revoked": tokens.len()}), |out| {
            writeln!(out, "tokens revoked: {}", tokens.len())
        })
    }
}

#[derive(clap::Args)]
pub struct Invite {
    #[command(flatten)]
    folder: Folder,
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u16,
}

impl Invite {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let league = self.folder.open()?;
        let codes: Vec<_> =
            (0..self.count).map(|_| league.invite(Viewer::LOCAL)).collect::<Result<_, _>>()?;
        out.either(&codes, |out| codes.iter().try_for_each(|code| writeln!(out, "{code}")))
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  agon league import course roll.csv --column email > tokens.csv"
)]
pub struct Import {
    #[command(flatten)]
    folder: Folder,
    /// With a row of headings
    #[arg(value_name = "CSV")]
    file: PathBuf,
    /// The one that names the owners [default: owner, or else name]
    #[arg(long, value_name = "HEADING")]
    column: Option<String>,
}

impl Import {
    pub fn run(self, out: &mut Output) -> Result<Status> {
        let known =
            self.folder.open()?.import_owners(&self.file, self.column.as_deref(), |grants| {
                if out.json {
                    return out.value(&grants).and_then(|()| out.flush());
                }
                let mut sheet = Sheet::new(&mut *out, ["owner", "pseudonym", "token"])?;
                grants.iter().try_for_each(|grant| {
                    sheet.add(
                        &[&grant.owner, &grant.pseudonym, &grant.token].map(|cell| json!(cell)),
                    )
                })?;
                sheet.finish()
            })?;
        if known > 0 {
            eprintln!("{known} were owners already, and keep their tokens");
        }
        Ok(Status::Done)
    }
}

pub fn list(league: &League, out: &mut Output) -> Result<Status> {
    let mut owners = league.owners(Viewer::LOCAL, None, u32::MAX as usize)?.items;
    owners.reverse();
    let rows = owners.iter().map(|owner| {
        let live = owner.tokens.iter().filter(|token| token.revoked.is_none());
        let tokens = live.map(|token| {
            format!("{}{}", token.id, if token.organizer { " (organizer)" } else { "" })
        });
        vec![json!(owner.name), json!(owner.pseudonym), json!(Vec::from_iter(tokens).join(", "))]
    });
    out.either(&owners, |out| {
        write!(out, "{}", table::draw(&["owner", "pseudonym", "tokens"], &Vec::from_iter(rows)))
    })
}
