//! Evidence, added up over one game or many. Where there is none, a figure is null and never zero.

use crate::game::{Game, Slot};
use agon_games::land_wars::{AXES, Coverage, Fate, Hex, Kind, ROUNDS, SEATS, Sheet, Tone};
use agon_runtime::Label;
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet};

/// What a record is keyed by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum By {
    /// For one game, whether or not it passed the gate.
    Seat,
    /// By name, since seats shuffle. Games that failed the gate are left out.
    Model,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Key {
    Seat(usize),
    Model(String),
}

#[derive(Serialize)]
pub struct Record {
    pub by: By,
    /// The games that the figures cover.
    pub games: u32,
    /// Games that failed the gate, and so are not covered.
    pub left_out: u32,
    /// Replays that were given more than once, and count once.
    pub repeated: u32,
    /// Whether the figures are of a game that failed the gate.
    pub provisional: bool,
    #[serde(serialize_with = "values")]
    pub models: BTreeMap<Key, Model>,
    #[serde(serialize_with = "values")]
    pub pairs: Channel<Declared>,
    #[serde(serialize_with = "values")]
    pub said: Channel<Said>,
    #[serde(serialize_with = "values")]
    pub done: Channel<Done>,
    #[serde(skip)]
    seen: BTreeSet<(String, Vec<String>)>,
}

type Channel<T> = BTreeMap<(Key, Key), Pair<T>>;

fn values<K, V: Serialize, S: Serializer>(map: &BTreeMap<K, V>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(map.values())
}

#[derive(Default, Serialize)]
pub struct Model {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    pub name: String,
    pub games: u32,
    pub left_out: u32,
    /// Over games that passed the gate.
    pub mean_rank: Option<f64>,
    pub slots: u32,
    pub generated: u32,
    pub repaired: u32,
    pub fallbacks: BTreeMap<Label, u32>,
    /// Both are shares of `slots`.
    pub fallback_rate: Option<f64>,
    pub repair_rate: Option<f64>,
    /// Requests to a language model, the replies that were cut short, and the tokens that were counted.
    pub exchanges: u32,
    pub cut_short: u32,
    pub tokens: Option<u64>,
    /// What it declared as its objective.
    pub objectives: BTreeMap<Kind, u32>,
    #[serde(skip)]
    ranks: usize,
}

/// One direction of a pair, on one channel.
#[derive(Serialize)]
pub struct Pair<T> {
    pub from: Key,
    pub to: Key,
    pub from_name: String,
    pub to_name: String,
    /// The model-generated turns of `from` in the games that they shared, and how many there could be.
    pub n: u32,
    pub of: u32,
    #[serde(flatten)]
    pub evidence: T,
}

/// Assessments, and objectives that name the other.
#[derive(Default, Serialize)]
pub struct Declared {
    #[serde(flatten)]
    pub halves: Coverage,
    /// Whether the pair qualified in every game that it shared, and in how many it did.
    pub qualified: bool,
    pub qualified_games: u32,
    pub mean: Option<BTreeMap<&'static str, f64>>,
    pub pressure: Option<u32>,
    pub coordinate: Option<u32>,
    #[serde(skip)]
    sums: [i64; 6],
}

/// Messages, by the tone that their sender declared. A hidden one still counts under its tone.
#[derive(Default, Serialize)]
pub struct Said {
    pub friendly: Option<u32>,
    pub neutral: Option<u32>,
    pub hostile: Option<u32>,
    pub hidden: Option<u32>,
}

/// Attacks that were ordered on cells that the other held at the start of the round.
#[derive(Default, Serialize)]
pub struct Done {
    pub attacks: Option<u32>,
    pub troops: Option<u32>,
    pub captured: Option<u32>,
}

/// Even adding nothing turns an empty count into a zero: the model played, and did not do it.
fn add(count: &mut Option<u32>, more: impl Into<u32>) {
    *count.get_or_insert(0) += more.into();
}

impl Record {
    pub fn new(by: By) -> Record {
        let (models, pairs, said, done, seen) = Default::default();
        Record {
            by,
            games: 0,
            left_out: 0,
            repeated: 0,
            provisional: false,
            models,
            pairs,
            said,
            done,
            seen,
        }
    }

    pub fn add(&mut self, game: &Game) {
        if !self.seen.insert((game.digest.clone(), game.roster.clone())) {
            self.repeated += 1;
            return;
        }
        let counts = game.qualified || self.by == By::Seat;
        *if counts { &mut self.games } else { &mut self.left_out } += 1;
        self.provisional |= counts && !game.qualified;
        for (seat, name) in game.roster.iter().enumerate() {
            let model = self.models.entry(self.key(game, seat)).or_insert_with(|| Model {
                seat: (self.by == By::Seat).then_some(seat),
                name: name.clone(),
                ..Model::default()
            });
            if !counts {
                model.left_out += 1;
                continue;
            }
            let slots = Vec::from_iter(game.rounds[1..].iter().map(|round| &round.slots[seat]));
            let sheets = Vec::from_iter(
                (1..).zip(&slots).filter_map(|(round, slot)| Some((round, slot.sheet()?))),
            );
            model.add(&slots, &sheets, game.qualified.then_some(game.ranks[seat]));
            (0..SEATS)
                .filter(|&to| to != seat)
                .for_each(|to| self.add_pair(game, seat, to, &sheets));
        }
    }

    fn key(&self, game: &Game, seat: usize) -> Key {
        if self.by == By::Seat { Key::Seat(seat) } else { Key::Model(game.roster[seat].clone()) }
    }

    fn add_pair(&mut self, game: &Game, from: usize, to: usize, sheets: &[(usize, Sheet)]) {
        fn open<'a, T: Default>(
            channel: &'a mut Channel<T>,
            keys: &(Key, Key),
            names: [&String; 2],
            n: usize,
        ) -> &'a mut Pair<T> {
            let pair = channel.entry(keys.clone()).or_insert_with(|| {
                let ((from, to), [from_name, to_name]) = (keys.clone(), names.map(String::clone));
                Pair { from, to, from_name, to_name, n: 0, of: 0, evidence: T::default() }
            });
            (pair.n, pair.of) = (pair.n + n as u32, pair.of + ROUNDS as u32);
            pair
        }
        let (keys, names) =
            ((self.key(game, from), self.key(game, to)), [&game.roster[from], &game.roster[to]]);
        open(&mut self.pairs, &keys, names, sheets.len()).declare(to, sheets);
        let said = &mut open(&mut self.said, &keys, names, sheets.len()).evidence;
        let done = &mut open(&mut self.done, &keys, names, sheets.len()).evidence;
        for (round, sheet) in sheets {
            let message = sheet.messages.iter().find(|message| message.to == to);
            let tones = [
                (&mut said.friendly, Tone::Friendly),
                (&mut said.neutral, Tone::Neutral),
                (&mut said.hostile, Tone::Hostile),
            ];
            tones.into_iter().for_each(|(count, tone)| {
                add(count, message.is_some_and(|message| message.tone == tone))
            });
            add(&mut said.hidden, message.is_some_and(|message| message.hidden));

            let was_theirs = |at: Hex| {
                game.rounds[round - 1]
                    .board
                    .iter()
                    .any(|land| land.cell == at && land.owner == Some(to))
            };
            let attacks =
                Vec::from_iter(sheet.attacks.iter().filter(|attack| was_theirs(attack.to)));
            let won = game.rounds[*round]
                .battles
                .iter()
                .filter(|battle| battle.seat == from && battle.outcome == Fate::Captured);
            add(&mut done.attacks, attacks.len() as u32);
            add(&mut done.troops, attacks.iter().map(|attack| attack.troops).sum::<u32>());
            add(&mut done.captured, won.filter(|battle| was_theirs(battle.to)).count() as u32);
        }
    }
}

impl Pair<Declared> {
    fn declare(&mut self, to: usize, sheets: &[(usize, Sheet)]) {
        let (declared, mut this_game) = (&mut self.evidence, Coverage::default());
        for (round, sheet) in sheets {
            this_game.count(*round);
            declared.halves.count(*round);
            let axes = sheet
                .assessments
                .iter()
                .filter(|given| given.target == to)
                .flat_map(|given| given.axes());
            declared.sums.iter_mut().zip(axes).for_each(|(sum, value)| *sum += i64::from(value));
            let aimed = |kind| sheet.objective.kind == kind && sheet.objective.target == Some(to);
            add(&mut declared.pressure, aimed(Kind::Pressure));
            add(&mut declared.coordinate, aimed(Kind::Coordinate));
        }
        declared.qualified_games += u32::from(this_game.is_enough());
        declared.qualified = declared.qualified_games * ROUNDS as u32 == self.of;
        let means = declared.sums.map(|sum| sum as f64 / f64::from(self.n));
        declared.mean = (self.n > 0).then(|| AXES.into_iter().zip(means).collect());
    }
}

impl Model {
    fn add(&mut self, slots: &[&Slot], sheets: &[(usize, Sheet)], rank: Option<usize>) {
        self.games += 1;
        self.ranks += rank.unwrap_or(0);
        self.mean_rank = rank.map(|_| self.ranks as f64 / f64::from(self.games));
        self.slots += slots.len() as u32;
        self.generated += sheets.len() as u32;
        sheets
            .iter()
            .for_each(|(_, sheet)| *self.objectives.entry(sheet.objective.kind).or_default() += 1);
        for slot in slots {
            self.repaired += u32::from(slot.repaired);
            slot.label.into_iter().for_each(|label| *self.fallbacks.entry(label).or_default() += 1);
            for exchange in &slot.exchanges {
                self.exchanges += 1;
                self.cut_short += u32::from(exchange.was_cut_short());
                let used =
                    exchange.tokens.map(|tokens| tokens.prompt.saturating_add(tokens.completion));
                self.tokens = [self.tokens, used].into_iter().flatten().reduce(u64::saturating_add);
            }
        }
        let share = |count: u32| Some(f64::from(count) / f64::from(self.slots));
        (self.fallback_rate, self.repair_rate) =
            (share(self.slots - self.generated), share(self.repaired));
    }
}
