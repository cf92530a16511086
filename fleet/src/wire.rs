//! What the server and its workers say to each other.

use crate::failed;
use agon_league::Result;
use agon_league::runner::{Charter, Exam, Job, Ledger};
use agon_runtime::admission::Report;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Task {
    /// Its subject's last part, by which its answer finds its way back.
    pub key: String,
    pub charter: Charter,
    /// The worker whose result this is to check, and which must therefore decline it.
    pub not_for: Option<String>,
    pub work: Work,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Match(Job),
    Admission(Exam),
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub key: String,
    pub worker: String,
    pub outcome: Outcome,
    /// It follows the JSON, as it is.
    #[serde(skip)]
    pub replay: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Played(Ledger),
    Examined(Box<Report>),
    Failed(String),
    /// The organizer's game failed.
    Void(String),
    /// Three workers have taken it, and none has answered.
    Deadly,
    Declined,
    /// The worker's rules or metering are not the season's. It answers no task.
    Unfit(String),
    /// The answer is too large for a message, and is in the bucket under this name.
    Stored(String),
}

impl Work {
    /// The hashes of those that it needs.
    pub fn files(&self) -> Vec<&String> {
        let (game, mut files): (_, Vec<_>) = match self {
            Work::Match(job) => (&job.game, job.files().collect()),
            Work::Admission(exam) => (&exam.game, exam.maps.iter().chain([&exam.bundle]).collect()),
        };
        files.extend(agon_runtime::games::is_hash(game).then_some(game));
        files
    }
}

impl Answer {
    pub fn to_bytes(&self) -> Vec<u8> {
        [&serde_json::to_vec(self).expect("it is plain data")[..], b"\n", &self.replay].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Answer> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let answer: Answer =
            serde_json::from_slice(parts.next().unwrap_or_default()).map_err(failed)?;
        Ok(Answer {
            worker: format!("{:.64}", answer.worker),
            replay: parts.next().unwrap_or_default().to_vec(),
            ..answer
        })
    }
}
