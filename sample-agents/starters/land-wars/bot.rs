//! Puts every new troop behind the attack that wins most often, and warns its worst enemy.
//!
//! To do better: make all three attacks, guard resource cells, and read the `messages`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const SEATS: usize = 6;
const TRIALS: usize = 100;

/// As agent.yaml names them.
#[derive(Deserialize)]
pub struct Inputs {
    observation: Observation,
    turn_ms: u64,
}

#[derive(Serialize)]
pub struct Outputs {
    orders: Value,
    memory: [i32; SEATS],
}

/// The part that is used here. `agon schema land-wars-observation` describes it all.
#[derive(Deserialize)]
struct Observation {
    you: usize,
    allowance: u32,
    options: Options,
    /// Last round's.
    battles: Vec<Battle>,
    /// Absent in the first round.
    #[serde(default)]
    memory: [i32; SEATS],
}

#[derive(Deserialize)]
struct Options {
    attack: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    from: [i32; 2],
    to: [i32; 2],
    spare: u32,
    defenders: u32,
}

#[derive(Deserialize)]
struct Battle {
    seat: usize,
    defender: Option<usize>,
}

/// How many trial battles the attacker wins.
fn wins(troops: u32, defenders: u32) -> usize {
    let roll = || fastrand::u32(1..=6);
    (0..TRIALS).filter(|_| troops + roll() > defenders + roll()).count()
}

fn assess(seat: usize, grudge: i32) -> Value {
    let threat = (20 * grudge).min(100);
    json!({
        "target": seat, "stance": -threat, "trust": 100 - threat, "threat": threat,
        "cooperate": 100 - threat, "attack": 50, "certainty": 50,
    })
}

pub fn play(Inputs { observation: seen, turn_ms }: Inputs) -> Outputs {
    let deadline = Instant::now() + Duration::from_millis(turn_ms / 4);
    let mut grudges = seen.memory;
    for battle in seen.battles.iter().filter(|battle| battle.defender == Some(seen.you)) {
        grudges[battle.seat] += 1;
    }

    let (mut best, mut most) = (None, 0);
    // A seat with no cells has no attacks.
    for edge in seen.options.attack.iter().take_while(|_| Instant::now() <= deadline) {
        let won = wins(edge.spare + seen.allowance, edge.defenders);
        if won > most {
            (best, most) = (Some(edge), won);
        }
    }
    eprintln!("the best attack wins {most} of {TRIALS}"); // goes to the log

    let others = (0..SEATS).filter(|&seat| seat != seen.you);
    let mut sheet = json!({
        "objective": {"kind": "expand"},
        "assessments": Vec::from_iter(others.clone().map(|seat| assess(seat, grudges[seat]))),
        "strategy": "One strong attack each round.",
    });
    if let Some(Edge { from, to, spare, .. }) = best {
        sheet["reinforce"] = json!([{"cell": from, "troops": seen.allowance}]);
        sheet["attacks"] = json!([{"from": from, "to": to, "troops": spare + seen.allowance}]);
    }
    if let Some(enemy) = others.filter(|&seat| grudges[seat] > 0).max_by_key(|&seat| grudges[seat])
    {
        sheet["messages"] =
            json!([{"to": enemy, "tone": "hostile", "text": "I am keeping count."}]);
    }
    Outputs { orders: sheet, memory: grudges }
}
