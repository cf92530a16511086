//! A replay as bytes: a first line that names the format, the body's length, the deflated body,
//! and the SHA-256 of all that. The body is a line of JSON and then the slots.

use super::{Header, Replay, Summary};
use crate::{Problem, files};
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::Read;
use std::path::Path;

const MAGIC: &[u8] = b"agon-replay ";
const FORMAT: &[u8] = b"1\n";
/// Before or after inflating. 10,000 turns of 10,000 ants take a fifth of it.
const MAX_BYTES: u64 = 512 << 20;
const MAX_HEADING: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Heading<H, S> {
    header: H,
    summary: S,
}

impl Replay {
    pub fn to_bytes(&self) -> Vec<u8> {
        let heading = serde_json::to_vec(&Heading { header: &self.header, summary: &self.summary })
            .expect("a heading is plain data");
        let mut body = Vec::new();
        let plain = heading.as_slice().chain(&b"\n"[..]).chain(&self.record[..]);
        DeflateEncoder::new(plain, Compression::new(2))
            .read_to_end(&mut body)
            .expect("memory is readable");
        let mut bytes = [MAGIC, FORMAT, &(body.len() as u64).to_le_bytes(), &body].concat();
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    pub fn read(path: &Path) -> Result<Replay, Problem> {
        Replay::from_bytes(&files::read(path, MAX_BYTES)?, path)
    }

    /// `path` is for messages.
    pub fn from_bytes(bytes: &[u8], path: &Path) -> Result<Replay, Problem> {
        let problem = |cause: &str, help: &str| Problem::new(path.display(), cause, help);
        let damaged = |cause: &str| problem(cause, "copy or download it again, as a binary file");
        let truncated =
            || damaged(&format!("the replay is truncated: it stops after {} bytes", bytes.len()));
        let start = [MAGIC, FORMAT].concat();
        let rest = match bytes.strip_prefix(&start[..]) {
            Some(rest) => rest,
            None if start.starts_with(bytes) => return Err(truncated()),
            None if bytes.starts_with(MAGIC) => {
                return Err(problem(
                    "the replay is damaged, or in a later format than this Agon reads",
                    "upgrade Agon, or copy it again",
                ));
            }
            None => {
                return Err(problem(
                    "this is not an Agon replay",
                    "`agon match --out FILE` writes one",
                ));
            }
        };
        let (length, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
        let (body, checksum) = usize::try_from(u64::from_le_bytes(*length))
            .ok()
            .and_then(|length| rest.split_at_checked(length))
            .ok_or_else(truncated)?;
        let expected = Sha256::digest(&bytes[..bytes.len() - checksum.len()]);
        if checksum.len() < expected.len() {
            return Err(truncated());
        } else if checksum != &expected[..] {
            return Err(damaged("the replay is damaged: its checksum does not match"));
        }

        let mut record = files::read_from(path, Ok(DeflateDecoder::new(body)), MAX_BYTES)?;
        let line = record
            .iter()
            .take(MAX_HEADING)
            .position(|&byte| byte == b'\n')
            .ok_or_else(|| damaged("the replay has no heading"))?;
        let Heading::<Header, Summary> { header, summary } =
            serde_json::from_slice(record.drain(..=line).as_slice()).map_err(|error| {
                damaged(&format!("the replay's heading is unreadable: {error}"))
            })?;
        Ok(Replay { header, summary, record })
    }
}
