//! Who may see and do what.

use crate::{League, Refusal, Result};

/// Whoever is asking. By default, a stranger.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewer {
    pub owner: Option<i64>,
    pub organizer: bool,
}

impl Viewer {
    /// Someone who can read the folder anyway.
    pub const LOCAL: Viewer = Viewer { owner: None, organizer: true };

    /// Sees what is public, and owns nothing.
    pub(crate) const MEMBER: Viewer = Viewer { owner: Some(0), organizer: false };

    pub fn is_privy_to(self, owner: i64) -> bool {
        self.organizer || self.owner == Some(owner)
    }

    pub fn require_token(self) -> Result<()> {
        if self == Viewer::default() {
            let help = "send it as `Authorization: Bearer TOKEN`, or set AGON_TOKEN; the organizer issues them";
            return Err(Refusal::Unauthorized.of("this request", "it needs a token", help));
        }
        Ok(())
    }

    pub fn require_organizer(self) -> Result<()> {
        self.require_token()?;
        let refusal = || {
            Refusal::Forbidden.of(
                "this request",
                "it is for the organizer alone",
                "use an organizer's token",
            )
        };
        self.organizer.then_some(()).ok_or_else(refusal)
    }

    pub(crate) fn require_privy_to(self, owner: i64) -> Result<()> {
        self.require_token()?;
        let refusal = || {
            Refusal::Forbidden.of(
                "this request",
                "it is for that owner and the organizer alone",
                "ask for one of your own",
            )
        };
        self.is_privy_to(owner).then_some(()).ok_or_else(refusal)
    }
}

impl League {
    /// Whether the viewer may see what is public.
    pub fn require_reader(&self, viewer: Viewer) -> Result<()> {
        if self.config.members_only { viewer.require_token() } else { Ok(()) }
    }

    /// An owner's name or pseudonym, whichever the viewer may know.
    pub(crate) fn call(
        &self,
        viewer: Viewer,
        owner: i64,
        name: String,
        pseudonym: String,
    ) -> String {
        if self.config.pseudonyms && !viewer.is_privy_to(owner) { pseudonym } else { name }
    }
}
