//! Is A better than B? Pairs of games on one seed, until the answer is known.

mod losses;

pub use losses::Loss;

use agon_games::{Game, Setup};
use agon_ratings::{Meetings, Strength, Tally, Test, Verdict, elo, points};
use agon_runtime::replay::Standing;
use agon_runtime::{Agent, Label, Match, Pace, Replay, Result, Sandbox, Terms, batch, play};
use losses::Losses;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

#[derive(Clone)]
pub struct Eval<'a> {
    pub sandbox: &'a Sandbox,
    pub game: &'a dyn Game,
    pub terms: &'a Terms,
    /// Each pair's seed is derived from this one's.
    pub setup: Setup,
    /// Taken in turn. With none, each seed makes its board.
    pub maps: &'a [String],
    /// With none, A and B play each other, and swap seats. Otherwise each plays these, from the same
    /// seat, and their ranks are compared.
    pub field: &'a [Arc<Agent>],
    pub max_pairs: u32,
    pub test: Test,
    /// Whether to stop once the test has its answer.
    pub stops: bool,
    /// How many of A's worst losses to keep.
    pub losses: usize,
}

/// An agent, and what the results call it. Two versions of one agent have the same name.
pub struct Contestant {
    pub label: String,
    pub agent: Arc<Agent>,
}

impl Contestant {
    fn conduct(&self) -> Conduct {
        Conduct { name: self.label.clone(), ..Conduct::default() }
    }
}

/// What the games between A and B came to, from A's side.
#[derive(Serialize)]
pub struct Duel {
    pub games: u32,
    pub score: f64,
    pub elo: f64,
    /// Of `elo`.
    pub interval: [f64; 2],
    pub score_interval: [f64; 2],
    pub verdict: Verdict,
    /// The whole interval is within the margin.
    pub close: bool,
    /// Of games; against a field, of pairs.
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub pairs: Tally,
    pub agents: [Conduct; 2],
    #[serde(skip)]
    pub worst: Vec<Loss>,
}

/// How an agent's turns went.
#[derive(Clone, Default, Serialize)]
pub struct Conduct {
    pub name: String,
    pub turns: u64,
    pub fallback_rate: f64,
    pub fallbacks: BTreeMap<Label, u64>,
    pub forfeits: u32,
}

impl Conduct {
    fn add(&mut self, standing: &Standing) {
        let fallbacks = standing.fallbacks.iter().map(|(&label, &count)| (label, count.into()));
        self.merge(standing.generated.into(), fallbacks, standing.forfeited.into());
    }

    fn merge(&mut self, stood: u64, fallbacks: impl Iterator<Item = (Label, u64)>, forfeits: u32) {
        (self.turns, self.forfeits) = (self.turns + stood, self.forfeits + forfeits);
        for (label, count) in fallbacks {
            *self.fallbacks.entry(label).or_default() += count;
            self.turns += count;
        }
        self.fallback_rate = self.fallen() as f64 / self.turns.max(1) as f64;
    }

    fn fallen(&self) -> u64 {
        self.fallbacks.values().sum()
    }
}

/// One of many agents, against all the others.
#[derive(Serialize)]
pub struct Placing {
    #[serde(flatten)]
    pub conduct: Conduct,
    pub games: u32,
    pub score: f64,
    pub elo: f64,
}

impl Eval<'_> {
    /// `progress` is told of each pair. The result does not depend on the number of threads.
    pub fn duel(&self, agents: [&Contestant; 2], mut progress: impl FnMut(Tally)) -> Result<Duel> {
        let (mut conduct, mut losses) =
            (agents.map(Contestant::conduct), Losses::keeping(self.losses));
        let (mut tally, mut outcomes, mut first) = (Tally::default(), [0; 3], None);
        let play_game = |number: usize, halt: &batch::Halt| {
            let (setup, seated) = self.arrange(number, agents);
            let entrants = seated.iter().map(|agent| agent.entrant()).collect();
            let referee = Match::new(self.game, &setup, self.terms, entrants)?;
            play(self.sandbox, referee, &seated, Pace::InTurn, |called| halt.check(called))
        };
        batch::in_order(2 * self.max_pairs as usize, play_game, |replay: Replay| {
            let Some(earlier) = first.take() else {
                first = Some(replay);
                return ControlFlow::Continue(());
            };
            let (pair, replays) = (tally.pairs() as usize, [earlier, replay]);
            let meetings = self.meetings(pair);
            let mut score = 0.0;
            for places @ [(game, seat), _] in meetings.iter().copied() {
                let [a, b] = places.map(|(game, seat)| &replays[game].summary.seats[seat]);
                conduct[0].add(a);
                conduct[1].add(b);
                score += points(a.rank, b.rank);
                outcomes[(2.0 * points(b.rank, a.rank)) as usize] += 1;
                losses.consider(2 * pair + game + 1, seat, &replays[game], b);
            }
            tally.add(score / meetings.len() as f64);
            progress(tally);
            let is_settled =
                || self.test.verdict(tally) != Verdict::Undecided || self.test.is_close(tally);
            if self.stops && is_settled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        let score_interval = self.test.interval(tally);
        Ok(Duel {
            games: 2 * tally.pairs(),
            score: tally.score(),
            elo: elo(tally.score()),
            interval: score_interval.map(elo),
            score_interval,
            verdict: self.test.verdict(tally),
            close: self.test.is_close(tally),
            wins: outcomes[0],
            draws: outcomes[1],
            losses: outcomes[2],
            pairs: tally,
            agents: conduct,
            worst: losses.into_worst(),
        })
    }

    /// A duel for each two agents. They share the test's `alpha`, so it bounds the chance of any
    /// wrong verdict. Returns the table, best first, and the duels.
    pub fn round_robin(
        &self,
        agents: &[Contestant],
        mut progress: impl FnMut([usize; 2], Tally),
    ) -> Result<(Vec<Placing>, Vec<Duel>)> {
        let count = agents.len();
        let couples = Vec::from_iter((0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])));
        let test = Test { alpha: self.test.alpha / couples.len() as f64, ..self.test };
        let (each, mut meetings, mut duels) =
            (Eval { test, ..self.clone() }, Meetings::among(count), Vec::new());
        let placing = |agent: &Contestant| Placing {
            conduct: agent.conduct(),
            games: 0,
            score: 0.0,
            elo: 0.0,
        };
        let mut table = Vec::from_iter(agents.iter().map(placing));
        for couple @ [a, b] in couples {
            let duel = each.duel([&agents[a], &agents[b]], |tally| progress(couple, tally))?;
            let scores = [duel.score, 1.0 - duel.score];
            meetings.add(
                a,
                b,
                scores.map(|score| score * f64::from(duel.wins + duel.draws + duel.losses)),
            );
            for ((agent, own), score) in couple.into_iter().zip(&duel.agents).zip(scores) {
                let Placing { conduct, games, score: mean, .. } = &mut table[agent];
                conduct.merge(
                    own.turns - own.fallen(),
                    own.fallbacks.clone().into_iter(),
                    own.forfeits,
                );
                // Duels stop at different lengths, so each opponent counts once.
                (*games, *mean) = (*games + duel.games, *mean + score / (count - 1) as f64);
            }
            duels.push(duel);
        }
        for (placing, Strength { elo, .. }) in table.iter_mut().zip(meetings.fit()) {
            placing.elo = elo;
        }
        table.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        Ok((table, duels))
    }

    /// The setup and the seats of a game. Games `2n` and `2n + 1` are a pair.
    pub fn arrange(&self, number: usize, agents: [&Contestant; 2]) -> (Setup, Vec<Arc<Agent>>) {
        let (pair, side) = (number / 2, number % 2);
        let mut seated = vec![agents[side].agent.clone()];
        if self.field.is_empty() {
            seated.push(agents[1 - side].agent.clone());
        } else {
            seated.extend_from_slice(self.field);
            seated.rotate_right(self.seat_in(pair));
        }
        let setup = Setup {
            seats: seated.len(),
            seed: self.setup.seed.derive("eval", &[pair as u32]),
            map: self.maps.iter().cycle().nth(pair % self.maps.len().max(1)).cloned(),
            ..self.setup.clone()
        };
        (setup, seated)
    }

    /// Against a field, each map is played from each seat.
    fn seat_in(&self, pair: usize) -> usize {
        pair / self.maps.len().max(1) % (self.field.len() + 1)
    }

    /// Where a pair compares A with B: the game and the seat of each.
    fn meetings(&self, pair: usize) -> Vec<[(usize, usize); 2]> {
        match self.field {
            [] => vec![[(0, 0), (0, 1)], [(1, 1), (1, 0)]],
            _ => vec![[0, 1].map(|game| (game, self.seat_in(pair)))],
        }
    }
}
