//! `agon submit` and `agon signup`.

use crate::{Output, Status, check, progress};
use agon_league::{State, Version};
use agon_runtime::Problem;
use agon_server::Client;
use anyhow::Result;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
struct Server {
    /// The league's address
    #[arg(long, value_name = "URL", env = "AGON_SERVER")]
    server: String,
    /// Allow plain http beyond this machine, which exposes the token
    #[arg(long)]
    insecure: bool,
}

#[derive(clap::Args)]
#[command(
    after_help = "Your token goes in AGON_TOKEN.\n\nExample:\n  agon submit ./bot --server https://league.example.org"
)]
pub struct Submit {
    agent: PathBuf,
    /// [default: the league's]
    #[arg(long)]
    class: Option<String>,
    #[command(flatten)]
    server: Server,
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  export AGON_TOKEN=$(agon signup my-team --invitation CODE --server https://league.example.org)"
)]
pub struct SignUp {
    name: String,
    /// From the organizer, unless sign-up is open
    #[arg(long, value_name = "CODE")]
    invitation: Option<String>,
    #[command(flatten)]
    server: Server,
}

pub fn submit(Submit { agent, class, server }: Submit, out: &mut Output) -> Result<Status> {
    let token = std::env::var("AGON_TOKEN").ok().filter(|token| !token.trim().is_empty());
    let token = token.ok_or_else(|| {
        Problem::new(
            "AGON_TOKEN",
            "it is not set",
            "export your token in it; the organizer or `agon signup` gives one",
        )
    })?;
    let client = Client::new(&server.server, Some(token), server.insecure)?;
    enter(&agent, class.as_deref(), out, |bundle| {
        let spinner = progress::spinner("uploading".to_owned());
        let id = client.upload(bundle, class.as_deref())?.id;
        spinner.set_message(format!("upload {id} is safe, and waits for admission"));
        Ok(client.verdict(id).inspect_err(|_| {
            spinner.suspend(|| eprintln!("upload {id} is safe, but its verdict is not known"))
        })?)
    })
}

/// Bundles an agent for `deliver`, and shows the verdict.
pub fn enter(
    agent: &Path,
    class: Option<&str>,
    out: &mut Output,
    deliver: impl FnOnce(&[u8]) -> Result<Version>,
) -> Result<Status> {
    let version = match agon_kit::bundle(agent, class.unwrap_or("open"))? {
        Ok(bundle) => deliver(&bundle)?,
        Err(report) if out.json => {
            out.value(&serde_json::json!({"state": State::Rejected, "report": report}))?;
            return Ok(Status::CheckFailed);
        }
        Err(report) => return check::show(&report, out),
    };
    if out.json {
        out.value(&version)?;
    } else {
        version.report.as_ref().map(|report| check::show(report, out)).transpose()?;
        match (version.state, version.entry.zip(version.number)) {
            (State::Active, Some((entry, number))) => {
                writeln!(out, "it plays as version {number} of entry {entry}")?
            }
            (State::Rejected, _) => writeln!(
                out,
                "any earlier version plays on; `agon check` gives the places in your own files"
            )?,
            _ => writeln!(out, "but it has been withdrawn or superseded since")?,
        }
    }
    Ok(if version.hash.is_some() { Status::Done } else { Status::CheckFailed })
}

pub fn sign_up(SignUp { name, invitation, server }: SignUp, out: &mut Output) -> Result<Status> {
    let grant = Client::new(&server.server, None, server.insecure)?
        .sign_up(&name, invitation.as_deref())?;
    crate::league::people::show_grant(&grant, out)
}
