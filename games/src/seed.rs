//! A match's one source of chance.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// 256 bits, written as a whole number below 2^64 or as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Seed(pub [u8; 32]);

impl Seed {
    /// A seed for one purpose, from which this one cannot be recovered.
    pub fn derive(&self, purpose: &str, numbers: &[u32]) -> Seed {
        let mut hash = Sha256::new_with_prefix(self.0);
        hash.update(purpose);
        hash.update([0]);
        for number in numbers {
            hash.update(number.to_le_bytes());
        }
        Seed(hash.finalize().into())
    }

    pub fn dice(&self) -> Dice {
        Dice(ChaCha8Rng::from_seed(self.0))
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        let mut bytes = [0; 32];
        bytes[24..].copy_from_slice(&number.to_be_bytes());
        Seed(bytes)
    }
}

impl FromStr for Seed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text)
            .map(Seed)
            .or_else(|_| text.parse::<u64>().map(Seed::from))
            .map_err(|_| "a seed is a whole number below 2^64, or 64 hexadecimal digits")
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.split_last_chunk() {
            Some((high, low)) if high == [0; 24] => u64::from_be_bytes(*low).fmt(f),
            _ => hex::encode(self.0).fmt(f),
        }
    }
}

impl TryFrom<String> for Seed {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Seed> for String {
    fn from(seed: Seed) -> Self {
        seed.to_string()
    }
}

/// Draws from a seed. Replays depend on each draw, so they are defined here: `rand` reserves the
/// right to change its own between releases.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// A number in `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }
}
