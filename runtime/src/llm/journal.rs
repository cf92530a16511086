//! A game's replies, on disk as soon as they arrive, so that none is paid for twice. It is private.
//!
//! The first line is the seed, and each other line is one exchange.

use super::ask::{Ask, Reply};
use crate::{Problem, files};
use agon_games::Seed;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

const MAX_BYTES: u64 = 1 << 30;
/// Of one reply. An endpoint can claim any count, and sums must not overflow.
const MAX_COST: u64 = 1 << 40;

/// Which exchange of a game this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Place {
    pub seat: usize,
    pub round: u32,
    /// The seat's earlier exchanges in that round.
    pub index: u32,
}

#[derive(Serialize, Deserialize)]
struct Entry<A> {
    place: Place,
    ask: A,
    reply: Reply,
}

pub struct Journal {
    pub path: PathBuf,
    pub seed: Seed,
    /// What was there on opening, by place and prompt.
    earlier: std::collections::HashMap<(Place, String), Reply>,
    last_paid_round: u32,
    /// What all its replies took.
    tokens: AtomicU64,
    /// Locked while the game runs. `None` for a finished game's.
    file: Option<Mutex<File>>,
}

impl Journal {
    /// Takes up the journal of an interrupted game in `folder`, or else starts one with this seed.
    /// `plan` holds everything that must be the same for a game to go on. A game that is still
    /// running keeps its own.
    pub fn begin(folder: &Path, plan: &serde_json::Value, seed: Seed) -> Result<Journal, Problem> {
        let plan = hex::encode(&Sha256::digest(plan.to_string())[..8]);
        let mut options = File::options();
        options.read(true).append(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let claim = |number: usize| {
            let path = folder.join(format!("unfinished-{plan}-{number}.jsonl"));
            let opened = std::fs::create_dir_all(folder).and_then(|()| options.open(&path));
            let locked = opened.and_then(|file| match file.try_lock() {
                Err(TryLockError::WouldBlock) => Ok(None),
                locked => locked.map(|()| Some(file)).map_err(io::Error::from),
            });
            locked
                .map_err(|error| files::unwritable(&path, &error))
                .transpose()
                .map(|file| (path, file))
        };
        let (path, file) = (0..).find_map(claim).expect("some number is free");
        let mut file = file?;
        let mut bytes = files::read_from(&path, Ok(&file), MAX_BYTES)?;
        // A kill can leave half a line.
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let mut mended = file.set_len(bytes.len() as u64);
        if bytes.is_empty() {
            bytes = line(&seed);
            mended = mended.and_then(|()| file.write_all(&bytes));
        }
        mended.map_err(|error| files::unwritable(&path, &error))?;
        Journal::parse(path, &bytes, Some(file))
    }

    /// The journal that a finished game left in `folder`.
    pub fn of_game(folder: &Path, digest: &str) -> Result<Journal, Problem> {
        let path = folder.join(finished_name(digest));
        let bytes = files::read(&path, MAX_BYTES);
        let help = "name the folder that `--logs` was given when this game was played".to_owned();
        Journal::parse(path, &bytes.map_err(|problem| Problem { help, ..problem })?, None)
    }

    fn parse(path: PathBuf, bytes: &[u8], file: Option<File>) -> Result<Journal, Problem> {
        let damaged = |why| {
            Problem::new(
                path.display(),
                format!("the journal is damaged: {why}"),
                "restore it, or delete it to start afresh",
            )
        };
        let mut json = serde_json::Deserializer::from_slice(bytes);
        let seed = Seed::deserialize(&mut json).map_err(damaged)?;
        let entries: Vec<Entry<Ask>> =
            json.into_iter().collect::<Result<_, _>>().map_err(damaged)?;
        let paid = entries.iter().filter(|entry| entry.reply.content.is_ok());
        let last_paid_round = paid.map(|entry| entry.place.round).max().unwrap_or(0);
        let tokens = entries
            .iter()
            .map(|entry| entry.reply.cost(&entry.ask).min(MAX_COST))
            .sum::<u64>()
            .into();
        let keyed =
            |Entry { place, reply, .. }| ((place, reply.exchange.prompt_sha256.clone()), reply);
        let earlier = entries.into_iter().map(keyed).collect();
        Ok(Journal { path, seed, earlier, last_paid_round, tokens, file: file.map(Mutex::new) })
    }

    /// Those of an earlier run too.
    pub fn tokens(&self) -> u64 {
        self.tokens.load(Relaxed)
    }

    /// How many replies an earlier run paid for.
    pub fn kept(&self) -> usize {
        self.earlier.values().filter(|reply| reply.content.is_ok()).count()
    }

    /// An outage stands only if later replies were built on it. Otherwise it is worth another try.
    pub(super) fn recall(&self, place: Place, ask: &Ask) -> Option<Reply> {
        let stands = |reply: &&Reply| reply.content.is_ok() || place.round < self.last_paid_round;
        self.earlier.get(&(place, ask.prompt_sha256())).filter(stands).cloned()
    }

    pub(super) fn keep(&self, place: Place, ask: &Ask, reply: &Reply) -> Result<(), Problem> {
        self.tokens.fetch_add(reply.cost(ask).min(MAX_COST), Relaxed);
        let Some(file) = &self.file else { return Ok(()) };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.write_all(&line(&Entry { place, ask, reply: reply.clone() }));
        written
            .and_then(|()| file.sync_data())
            .map_err(|error| files::unwritable(&self.path, &error))
    }

    /// Ends the game, so that it is not taken up again. With its digest the journal is kept for
    /// [`Journal::of_game`], and without it is erased.
    pub fn finish(self, digest: Option<&str>) -> Result<(), Problem> {
        let ended = match digest {
            Some(digest) => {
                std::fs::rename(&self.path, self.path.with_file_name(finished_name(digest)))
            }
            None => std::fs::remove_file(&self.path),
        };
        ended.map_err(|error| files::unwritable(&self.path, &error))
    }
}

/// A digest comes from a replay, and must not lead out of the folder.
fn finished_name(digest: &str) -> String {
    format!("replies-{:.16}.jsonl", digest.replace(|letter: char| !letter.is_ascii_hexdigit(), ""))
}

fn line(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string(value).expect("it is plain data") + "\n").into_bytes()
}
