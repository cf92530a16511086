//! Offers peace, keeps it with those who keep it, and turns on whoever has wronged it most.

use agon_agent::land_wars::{Assessment, Message, Objective, Observation, SEATS, Sheet, Tone};
use agon_agent::{Ports, Result};
use agon_campaign::Campaign;
use serde::{Deserialize, Serialize};

const MARGIN: u32 = 2;
/// From this much goodwill, an opponent is a friend and is not attacked.
const FRIEND: i32 = 25;

/// Its `memory` of one opponent.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Ledger {
    /// From -100 to 100.
    goodwill: i32,
    /// Rounds in which it attacked just after, or while, speaking as a friend.
    betrayals: i32,
}

type Seen = Observation<[Ledger; SEATS]>;

pub fn step(inputs: Ports) -> Result<Ports> {
    let seen: Seen = inputs.json("observation")?;
    let mut ledgers = seen.memory.unwrap_or_default();
    seen.opponents().for_each(|seat| ledgers[seat].update(&seen, seat));
    let goodwill = |seat: usize| ledgers[seat].goodwill;
    let enemy =
        seen.opponents().min_by_key(|&seat| goodwill(seat)).filter(|&seat| goodwill(seat) < 0);

    let mut campaign = Campaign::new(&seen);
    campaign.attack(MARGIN, |owner| match owner {
        None => Some(0),
        Some(_) if owner == enemy => Some(0),
        Some(seat) => {
            (goodwill(seat) < 0 || seen.round > 3 && goodwill(seat) < FRIEND).then_some(2)
        }
    });

    // It speaks first to its enemy, then to the neighbours that it has most to fear from.
    let mut courted = Vec::from_iter(
        seen.opponents().filter(|&seat| goodwill(seat) >= 0 && !campaign.is_attacking(seat)),
    );
    courted.sort_by_key(|&seat| -campaign.threat(seat));
    let warning = |to: usize| {
        let wrong = if ledgers[to].betrayals > 0 {
            "You spoke of peace and attacked me"
        } else {
            "You have moved against me"
        };
        Message { to, tone: Tone::Hostile, text: format!("{wrong}. I will answer until you stop.") }
    };
    let offer = |&to: &usize| {
        let text = match enemy {
            Some(enemy) => format!("Keep our border quiet, and help me press seat {enemy}."),
            None if goodwill(to) >= FRIEND => "You have kept the peace, and so will I.".to_owned(),
            None => "Leave my border alone, and I will leave yours.".to_owned(),
        };
        Message { to, tone: Tone::Friendly, text }
    };
    let assess = |target: usize| Assessment {
        target,
        stance: goodwill(target),
        trust: (50 + goodwill(target) / 2 - 20 * ledgers[target].betrayals).max(0),
        threat: campaign.threat(target),
        cooperate: (50 + goodwill(target)).clamp(0, 100),
        attack: if campaign.is_attacking(target) { 90 } else { (-goodwill(target)).max(0) },
        certainty: 35 + 5 * seen.round.min(12) as i32,
    };
    let (objective, strategy) = match (enemy, courted.first()) {
        (Some(enemy), _) => {
            (Objective::Pressure(enemy), format!("Make seat {enemy} pay, and spare my friends."))
        }
        (None, Some(&partner)) => {
            (Objective::Coordinate(partner), "Keep the peace with all who keep it.".to_owned())
        }
        (None, None) => {
            (Objective::Expand, "Grow where nobody has earned my restraint.".to_owned())
        }
    };
    let sheet = Sheet {
        objective,
        messages: enemy.map(warning).into_iter().chain(courted.iter().take(2).map(offer)).collect(),
        assessments: seen.opponents().map(assess).collect(),
        strategy,
        ..campaign.finish()
    };
    Ports::default().with_json("orders", &sheet)?.with_json("memory", &ledgers)
}

impl Ledger {
    /// Takes in what an opponent did and said in the last round.
    fn update(&mut self, seen: &Seen, seat: usize) {
        let blows = seen
            .battles
            .iter()
            .filter(|battle| battle.seat == seat && battle.defender == Some(seen.you));
        let blows = blows.count() as i32;
        let said = |tone: Tone, rounds: u32| {
            let mut to_us =
                seen.messages.iter().filter(|heard| heard.from == seat && heard.to == seen.you);
            to_us.any(|heard| heard.tone == tone && heard.round + rounds >= seen.round)
        };
        self.betrayals += i32::from(blows > 0 && said(Tone::Friendly, 2));
        let change = match blows {
            0 if said(Tone::Hostile, 1) => -10,
            0 if said(Tone::Friendly, 1) && self.betrayals == 0 => 15,
            // Grudges fade, but silence earns no friendship.
            0 => (-self.goodwill).clamp(0, 10),
            _ => -25 * blows,
        };
        self.goodwill = (self.goodwill + change).clamp(-100, 100);
    }
}

agon_agent::agent!(step);
