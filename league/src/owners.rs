//! Owners, their tokens, and how one joins.

use crate::config::Signup;
use crate::store::{Page, Sql};
use crate::{Error, League, Refusal, Result, Viewer, fresh_seed, show_time};
use agon_runtime::manifest::is_name;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

const INVITATION_DAYS: i64 = 30;
const COLOURS: [&str; 16] = [
    "amber", "azure", "coral", "ebony", "golden", "hazel", "indigo", "ivory", "jade", "lilac",
    "olive", "ruby", "russet", "silver", "teal", "violet",
];
const ANIMALS: [&str; 16] = [
    "badger", "crane", "falcon", "gecko", "heron", "ibex", "koala", "lemur", "lynx", "marten",
    "newt", "otter", "puffin", "stoat", "tapir", "wren",
];

#[derive(Debug, Serialize, ToSchema)]
pub struct Owner {
    pub id: i64,
    pub name: String,
    pub pseudonym: String,
    pub tokens: Vec<Token>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Token {
    pub id: i64,
    pub organizer: bool,
    pub created: String,
    pub revoked: Option<String>,
}

/// A new token. It is not stored, so this is the only time that it is shown.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Grant {
    pub id: i64,
    pub owner: String,
    pub pseudonym: String,
    pub token: String,
}

/// Tokens have 256 random bits, so a fast hash is enough.
fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret.trim()))
}

fn secret(kind: &str) -> Result<String> {
    Ok(format!("{kind}_{}", hex::encode(fresh_seed()?.0)))
}

/// Names are the same whatever their letter case and spacing.
pub(crate) fn key(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase()
}

pub(crate) fn find(db: &Connection, name: &str) -> Result<Option<i64>> {
    Ok(db.row("SELECT id FROM owners WHERE key = ?", [key(name)])?.map(|(id,)| id))
}

impl League {
    pub fn identify(&self, token: &str) -> Result<Viewer> {
        let sql = "SELECT owner, organizer FROM tokens WHERE hash = ? AND revoked IS NULL";
        let found = self.db.read(|db| db.row(sql, [hash(token)]))?;
        let unknown = || {
            Refusal::Unauthorized.of(
                "the token",
                "it is unknown here, or revoked",
                "ask the organizer for a new one",
            )
        };
        found.map(|(owner, organizer)| Viewer { owner, organizer }).ok_or_else(unknown)
    }

    /// Makes the owner too, if the name is new.
    pub fn issue_token(&self, viewer: Viewer, owner: &str, organizer: bool) -> Result<Grant> {
        viewer.require_organizer()?;
        self.db.write(|db| self.grant(db, self.owner_named(db, owner)?, organizer))
    }

    pub fn revoke_token(&self, viewer: Viewer, id: i64) -> Result<()> {
        viewer.require_token()?;
        self.db.write(|db| {
            let (owner, organizer) = db
                .row("SELECT owner, organizer FROM tokens WHERE id = ?", [id])?
                .ok_or_else(|| Error::no_such("token", id))?;
            if organizer { viewer.require_organizer() } else { viewer.require_privy_to(owner) }?;
            db.run(
                "UPDATE tokens SET revoked = coalesce(revoked, ?) WHERE id = ?",
                (self.now(), id),
            )
            .map(drop)
        })
    }

    /// A code with which one person can sign up.
    pub fn invite(&self, viewer: Viewer) -> Result<String> {
        viewer.require_organizer()?;
        if self.config.signup == Signup::Closed {
            return Err(Refusal::Closed.of(
                "sign-up",
                "it is closed",
                "set `signup: invitation` in league.yaml",
            ));
        }
        let (code, expires) = (secret("invite")?, self.now() + INVITATION_DAYS * 86_400_000);
        self.db
            .write(|db| db.run("INSERT INTO invitations VALUES (?, ?)", (hash(&code), expires)))?;
        Ok(code)
    }

    pub fn sign_up(&self, name: &str, invitation: Option<&str>) -> Result<Grant> {
        self.db.write(|db| {
            let redeem = |code| {
                db.run(
                    "DELETE FROM invitations WHERE hash = ? AND expires > ?",
                    (hash(code), self.now()),
                )
            };
            let refusal = match (self.config.signup, invitation) {
                (Signup::Closed, _) => Some(("it is closed", "ask the organizer for a token")),
                (Signup::Invitation, None) => {
                    Some(("it needs an invitation", "ask the organizer for one"))
                }
                (Signup::Invitation, Some(code)) if redeem(code)? == 0 => Some((
                    "this invitation is unknown, used or expired",
                    "ask the organizer for a new one",
                )),
                _ => None,
            };
            let most = self.config.quotas.owners;
            if let Some((cause, help)) = refusal {
                Err(Refusal::Forbidden.of("sign-up", cause, help))
            } else if find(db, name)?.is_some() {
                Err(Refusal::Conflict.of(name, "this name is taken", "choose another"))
            } else if db.value::<u32>("SELECT count(*) FROM owners", [])? >= most {
                Err(Refusal::Quota.of(
                    "sign-up",
                    format!("the league is full, at {most} `owners`"),
                    "ask the organizer",
                ))
            } else {
                self.grant(db, self.owner_named(db, name)?, false)
            }
        })
    }

    pub fn owners(&self, viewer: Viewer, before: Option<i64>, limit: usize) -> Result<Page<Owner>> {
        viewer.require_organizer()?;
        let sql = "SELECT id FROM owners WHERE id < ? ORDER BY id DESC LIMIT ?";
        self.db.read(|db| {
            Page::of(db.rows(sql, (before.unwrap_or(i64::MAX), limit + 1))?, limit, |id| {
                describe(db, id)
            })
        })
    }

    pub fn owner(&self, name: &str) -> Result<Owner> {
        let unknown = || {
            Refusal::NotFound.of(name, "there is no such owner", "`agon league owners` lists them")
        };
        self.db.read(|db| describe(db, find(db, name)?.ok_or_else(unknown)?))
    }

    pub fn me(&self, viewer: Viewer) -> Result<Owner> {
        viewer.require_token()?;
        self.db.read(|db| describe(db, viewer.owner.unwrap_or_default()))
    }

    /// Makes the owner if the name is new.
    pub(crate) fn owner_named(&self, db: &Connection, name: &str) -> Result<i64> {
        if !is_name(name) {
            return Err(Refusal::Invalid.of(
                format!("{name:.80}"),
                "this is no usable name for an owner",
                "use 1 to 64 printable characters",
            ));
        } else if let Some(id) = find(db, name)? {
            return Ok(id);
        }
        let mut dice = fresh_seed()?.dice();
        loop {
            let pseudonym = format!(
                "{}-{}-{}",
                COLOURS[dice.below(16)],
                ANIMALS[dice.below(16)],
                dice.within(100..=9999)
            );
            let sql = "INSERT INTO owners (name, key, pseudonym, created) VALUES (?, ?, ?, ?) ON CONFLICT (pseudonym) DO NOTHING";
            if db.run(sql, (name.trim(), key(name), pseudonym, self.now()))? == 1 {
                return Ok(db.last_insert_rowid());
            }
        }
    }

    pub(crate) fn grant(&self, db: &Connection, owner: i64, organizer: bool) -> Result<Grant> {
        let token = secret("agon")?;
        db.run(
            "INSERT INTO tokens (owner, hash, organizer, created) VALUES (?, ?, ?, ?)",
            (owner, hash(&token), organizer, self.now()),
        )?;
        let (id, Owner { name, pseudonym, .. }) = (db.last_insert_rowid(), describe(db, owner)?);
        Ok(Grant { id, owner: name, pseudonym, token })
    }
}

fn describe(db: &Connection, id: i64) -> Result<Owner> {
    let (name, pseudonym) = db
        .row("SELECT name, pseudonym FROM owners WHERE id = ?", [id])?
        .ok_or_else(|| Error::no_such("owner", id))?;
    let tokens = db.rows(
        "SELECT id, organizer, created, revoked FROM tokens WHERE owner = ? ORDER BY id",
        [id],
    )?;
    let token = |(id, organizer, created, revoked): (_, _, _, Option<_>)| Token {
        id,
        organizer,
        created: show_time(created),
        revoked: revoked.map(show_time),
    };
    Ok(Owner { id, name, pseudonym, tokens: tokens.into_iter().map(token).collect() })
}
