//! An entry's ratings, and how a match changes them. Recording and `audit` both work them out here.

use agon_ratings::{Skill, rate};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The newest that has played, and its class.
    version: i64,
    pub class: String,
    pub overall: Rated,
    /// From the matches in which it met others of its class.
    pub in_class: Rated,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rated {
    pub skill: Skill,
    pub games: u64,
}

/// One seat of a match.
pub struct Part<'a> {
    pub record: Record,
    pub version: i64,
    pub class: &'a str,
    pub rank: usize,
}

impl Record {
    /// As it stands for this version, which may be a new one.
    pub fn for_version(mut self, version: i64, class: &str) -> Record {
        if version > self.version {
            if class != self.class {
                self.in_class = Rated::default();
            }
            (self.overall.skill, self.in_class.skill) =
                (self.overall.skill.renewed(), self.in_class.skill.renewed());
            (self.version, self.class) = (version, class.to_owned());
        }
        self
    }

    /// Machines differ in the last digits of an exponential.
    pub fn agrees_with(&self, other: &Record) -> bool {
        let ratings = [(self.overall, other.overall), (self.in_class, other.in_class)];
        (self.version, &self.class) == (other.version, &other.class)
            && ratings.iter().all(|(a, b)| a.games == b.games && is_near(a.skill, b.skill))
    }
}

pub fn is_near(a: Skill, b: Skill) -> bool {
    (a.mean - b.mean).abs() < 1e-6 && (a.uncertainty - b.uncertainty).abs() < 1e-6
}

/// Each seat's record afterwards. A final's matches and provisional games do not change it.
pub fn rate_match(stage: &str, parts: Vec<Part>) -> Vec<Record> {
    let mut records = Vec::from_iter(
        parts.iter().map(|part| part.record.clone().for_version(part.version, part.class)),
    );
    if !["ladder", "series"].contains(&stage) {
        return records;
    }
    let all = Vec::from_iter(0..parts.len());
    // A match of an older version may end after its entry has changed class.
    let mut by_class = Vec::from_iter(
        all.iter().copied().filter(|&seat| parts[seat].class == records[seat].class),
    );
    by_class.sort_by_key(|&seat| parts[seat].class);
    let mut rate_among = |seats: &[usize], which: fn(&mut Record) -> &mut Rated| {
        let before = Vec::from_iter(
            seats.iter().map(|&seat| (which(&mut records[seat]).skill, parts[seat].rank)),
        );
        for (&seat, skill) in seats.iter().zip(rate(&before)) {
            let rated = which(&mut records[seat]);
            *rated = Rated { skill, games: rated.games + 1 };
        }
    };
    rate_among(&all, |record| &mut record.overall);
    for seats in
        by_class.chunk_by(|&a, &b| parts[a].class == parts[b].class).filter(|seats| seats.len() > 1)
    {
        rate_among(seats, |record| &mut record.in_class);
    }
    records
}
