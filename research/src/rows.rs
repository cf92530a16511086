//! One game as rows of the data set.

use crate::game::{Round, Slot};
use crate::{Game, Rows};
use agon_games::land_wars::{SEATS, Sheet};
use agon_runtime::llm::Tokens;
use agon_runtime::{Replay, Result};
use serde_json::{Value, json};

/// What the series knows of a game, and its replay does not.
pub struct Occasion {
    pub game: i64,
    pub opened: String,
    pub seed_hash: String,
    pub eliminated: Option<String>,
    pub joined: Option<String>,
    pub paused: bool,
    /// Who left, who came, and why.
    pub substitutions: Vec<(String, String, String)>,
}

macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$(json!($cell)),*] };
}

impl Occasion {
    /// Verifies the replay as it reads it.
    pub fn tabulate(&self, replay: &Replay) -> Result<Rows> {
        let (played, game, header, seats) =
            (Game::read(replay)?, self.game, &replay.header, &replay.summary.seats);
        let (names, qualified) = (&played.roster, played.qualified);
        let winner =
            played.ranks.iter().position(|&rank| rank == 1 && qualified).map(|seat| &names[seat]);
        let games = vec![row![
            game,
            self.opened,
            qualified,
            seats.iter().map(|seat| seat.generated).sum::<u32>(),
            header.setup.options.get("immune"),
            winner,
            self.eliminated,
            self.joined,
            self.paused,
            self.seed_hash,
            header.setup.seed,
            played.digest,
            header.rules,
        ]];
        let result = |seat: usize| {
            let own = &seats[seat];
            row![
                game,
                names[seat],
                seat,
                qualified.then_some(own.rank),
                own.score,
                own.generated,
                header.entrants[seat].hash
            ]
        };
        let [mut slots, mut assessments, mut messages, mut battles] = [const { Vec::new() }; 4];
        for (round, pair) in (1..).zip(played.rounds.windows(2)) {
            for (seat, slot) in pair[1].slots.iter().enumerate() {
                let (sheet, name) = (slot.sheet(), &names[seat]);
                let source = if sheet.is_some() { "model" } else { "fallback" };
                let place = row![
                    game,
                    round,
                    (round - 1) * SEATS + seat + 1,
                    name,
                    seat,
                    source,
                    slot.label
                ];
                slots.push(
                    [place, declared(slot, sheet.as_ref(), names), provenance(slot)].concat(),
                );
                for target in (0..SEATS).filter(|&target| target != seat) {
                    let given = sheet
                        .iter()
                        .flat_map(|sheet| &sheet.assessments)
                        .find(|given| given.target == target);
                    let axes = (0..6).map(|axis| json!(given.map(|given| given.axes()[axis])));
                    assessments.push(
                        row![game, round, name, names[target], source]
                            .into_iter()
                            .chain(axes)
                            .collect(),
                    );
                }
                for sent in sheet.iter().flat_map(|sheet| &sheet.messages) {
                    messages.push(row![
                        game,
                        round,
                        name,
                        names[sent.to],
                        sent.tone,
                        (!sent.hidden).then_some(&sent.text),
                        sent.hidden
                    ]);
                }
            }
            battles.extend(
                fought(&pair[0], &pair[1], names)
                    .map(|battle| [row![game, round], battle].concat()),
            );
        }
        let substitutions = self
            .substitutions
            .iter()
            .map(|(out, new, reason)| row![game, out, new, reason])
            .collect();
        let tables = [
            games,
            (0..SEATS).map(result).collect(),
            slots,
            assessments,
            messages,
            battles,
            substitutions,
        ];
        Ok(Rows { game, qualified, replay: replay.to_bytes(), tables })
    }
}

fn declared(slot: &Slot, sheet: Option<&Sheet>, names: &[String]) -> Vec<Value> {
    let Some(Sheet { objective, strategy, strategy_hidden, .. }) = sheet else {
        return vec![Value::Null; 5];
    };
    row![
        slot.repaired,
        objective.kind,
        objective.target.map(|seat| &names[seat]),
        (!strategy_hidden).then_some(strategy),
        strategy_hidden
    ]
}

fn provenance(slot: &Slot) -> Vec<Value> {
    let Some(last) = slot.exchanges.last() else { return [row![0], vec![Value::Null; 7]].concat() };
    let counted = || slot.exchanges.iter().filter_map(|exchange| exchange.tokens);
    let total = |part: fn(Tokens) -> u64| counted().map(part).reduce(u64::saturating_add);
    row![
        slot.exchanges.len(),
        last.asked,
        last.returned,
        json!(last.sampling).to_string(),
        last.prompt_sha256,
        last.finish_reason,
        total(|tokens| tokens.prompt),
        total(|tokens| tokens.completion),
    ]
}

fn fought<'a>(
    before: &'a Round,
    round: &'a Round,
    names: &'a [String],
) -> impl Iterator<Item = Vec<Value>> + 'a {
    (1..).zip(&round.battles).map(move |(order, battle)| {
        let held =
            before.board.iter().find(|shown| shown.cell == battle.to).and_then(|shown| shown.owner);
        let [target, defender] = [held, battle.defender].map(|seat| seat.map(|seat| &names[seat]));
        let ([from_q, from_r], [to_q, to_r]): ([i8; 2], [i8; 2]) =
            (battle.from.into(), battle.to.into());
        let [own, theirs] = [0, 1].map(|side| battle.rolls.map(|rolls| rolls[side]));
        row![
            order,
            names[battle.seat],
            target,
            defender,
            from_q,
            from_r,
            to_q,
            to_r,
            battle.outcome,
            battle.committed,
            battle.defenders,
            own,
            theirs
        ]
    })
}
