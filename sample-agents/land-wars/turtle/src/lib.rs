//! Reinforces its weakest borders, and never attacks or speaks.

use agon_agent::land_wars::{Assessment, Objective, Observation, Sheet};
use agon_agent::{Ports, Result};
use agon_campaign::Campaign;

pub fn step(inputs: Ports) -> Result<Ports> {
    let seen: Observation<()> = inputs.json("observation")?;
    let campaign = Campaign::new(&seen);
    let assess = |target| {
        let threat = campaign.threat(target);
        Assessment {
            target,
            stance: 0,
            trust: 50 - threat / 2,
            threat,
            cooperate: 50,
            attack: 0,
            certainty: 90,
        }
    };
    let sheet = Sheet {
        objective: Objective::Defend,
        assessments: seen.opponents().map(assess).collect(),
        strategy: "Hold every border.".to_owned(),
        ..campaign.finish()
    };
    Ports::default().with_json("orders", &sheet)
}

agon_agent::agent!(step);
