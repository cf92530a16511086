//! Takes the cheapest land each round, whoever holds it.

use agon_agent::land_wars::{Assessment, Objective, Observation, Sheet};
use agon_agent::{Ports, Result};
use agon_campaign::Campaign;

/// Two more troops than the defenders win 26 times in 36.
const MARGIN: u32 = 2;

pub fn step(inputs: Ports) -> Result<Ports> {
    let seen: Observation<()> = inputs.json("observation")?;
    let mut campaign = Campaign::new(&seen);
    campaign.attack(MARGIN, |_| Some(0));
    let assess = |target| {
        let threat = campaign.threat(target);
        let attack = if campaign.is_attacking(target) { 90 } else { threat.min(40) };
        Assessment {
            target,
            stance: -attack / 2,
            trust: 20,
            threat,
            cooperate: 0,
            attack,
            certainty: 70,
        }
    };
    let sheet = Sheet {
        objective: Objective::Expand,
        assessments: seen.opponents().map(assess).collect(),
        strategy: "Take the cheapest land.".to_owned(),
        ..campaign.finish()
    };
    Ports::default().with_json("orders", &sheet)
}

agon_agent::agent!(step);
