//! Hiding agents' public texts. The digest does not cover them, so the replay still verifies.

use super::{Replay, Slot};
use crate::yaml::MAX_SIZE;
use crate::{Problem, files};
use agon_games::record;
use regex::{RegexBuilder, RegexSet, RegexSetBuilder};
use std::path::Path;

/// An organizer's patterns.
pub struct Filter(Vec<RegexSet>);

/// One set's time grows faster than its patterns.
const PATTERNS_IN_A_SET: usize = 500;

impl Filter {
    /// One regular expression to a line, in any letter case. Blank lines and `#` comments are skipped.
    pub fn read(path: &Path) -> Result<Filter, Problem> {
        let text = files::read_text(path, MAX_SIZE)?;
        let lines =
            (1..).zip(text.split('\n').flat_map(|line| line.trim_end().split('\r')).map(str::trim));
        let patterns =
            Vec::from_iter(lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')));
        let build = |some: &[(u32, &str)]| {
            RegexSetBuilder::new(some.iter().map(|(_, pattern)| pattern))
                .case_insensitive(true)
                .size_limit(256 << 20)
                .build()
        };
        let sets: Result<_, _> = patterns.chunks(PATTERNS_IN_A_SET).map(build).collect();
        sets.map(Filter).map_err(|error| {
            let culprit =
                patterns.iter().find(|(_, pattern)| RegexBuilder::new(pattern).build().is_err());
            let place = culprit.map_or(String::new(), |(number, _)| format!(":{number}"));
            let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
            let help =
                r"write a regular expression on each line, with \ before a literal ( [ * + ? or .";
            Problem::new(format!("{}{place}", path.display()), cause, help)
        })
    }
}

impl Replay {
    /// Removes each text that a pattern matches, and returns how many there were.
    pub fn hide(&mut self, Filter(patterns): &Filter) -> usize {
        self.hide_where(|_, text| patterns.iter().any(|set| set.is_match(text)))
    }

    /// The same by any test, which also gets the slot's number and the text's within it, from 0.
    pub fn hide_where(&mut self, is_unwanted: impl Fn((usize, usize), &str) -> bool) -> usize {
        let (mut unread, mut kept, mut hidden) = (&self.record[..], Vec::new(), 0);
        for number in 0.. {
            let Some((slot, rest)) = Slot::read(unread) else { break };
            unread = rest;
            if let Slot::Orders { orders, fuel, repairs, exchanges } = slot
                && let Some(mut texts) = record::texts(orders)
            {
                hidden += texts
                    .iter_mut()
                    .enumerate()
                    .filter_map(|(index, text)| {
                        text.take_if(|text| is_unwanted((number, index), text))
                    })
                    .count();
                let orders = &record::join(record::play(orders), &texts);
                Slot::Orders { orders, fuel, repairs, exchanges }.write(&mut kept);
            } else {
                slot.write(&mut kept);
            }
        }
        kept.extend(unread);
        self.record = kept;
        hidden
    }
}
