//! Real components in the real sandbox.

mod adapters;
mod faults;
mod isolation;
mod memory;
mod modules;
mod referee;
mod replays;
mod samples;

use agon_games::ants::Ants;
use agon_games::{Game, Observation, Seed, Setup};
use agon_runtime::{
    Agent, Allocator, Call, Classes, Fault, Label, Match, Pace, Replay, Result, Sandbox, Seat,
    Settings, Stage, Terms, play,
};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::{Arc, LazyLock};

const STEP: &[u8] = include_bytes!("../../../guests/rogue.wasm");
const COMMAND: &[u8] = include_bytes!("../../../guests/rogue-main.wasm");
/// jq for orders that are always legal.
const STAY: &str = r#"$obs.mine | map("-")"#;

static POOLED: LazyLock<Sandbox> = LazyLock::new(|| sandbox(Allocator::Pooled));
static ON_DEMAND: LazyLock<Sandbox> = LazyLock::new(|| sandbox(Allocator::OnDemand));

fn sandbox(allocator: Allocator) -> Sandbox {
    let cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    Sandbox::new(Settings { cache, allocator, is_baseline: false, compiler: None }).unwrap()
}

fn class(name: &str) -> Terms {
    Terms::of(Classes::default().get(name).unwrap())
}

/// Loads a component under a manifest with these further keys.
fn try_load(sandbox: &Sandbox, wasm: &[u8], mut manifest: Value) -> Result<Arc<Agent>> {
    let heading = json!({"agon": 1, "name": "rogue", "game": "ants", "component": "agent.wasm"});
    manifest.as_object_mut().unwrap().extend(heading.as_object().unwrap().clone());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("agent.wasm"), wasm).unwrap();
    std::fs::write(folder.path().join("agent.yaml"), manifest.to_string()).unwrap();
    Agent::load(sandbox, folder.path(), u64::MAX).map(Arc::new)
}

fn load(wasm: &[u8], manifest: Value) -> Arc<Agent> {
    try_load(&POOLED, wasm, manifest).unwrap()
}

fn builtin(sandbox: &Sandbox, name: &str) -> Arc<Agent> {
    Arc::new(Agent::load(sandbox, format!("builtin:{name}").as_ref(), u64::MAX).unwrap())
}

/// A manifest in which the rogue does an act, reports what it found, and then stays still.
fn acting(act: &str) -> Value {
    json!({"inputs": {"act": {"adapter": json!(act).to_string()}}, "outputs": {"found": {}}, "orders": STAY})
}

/// A view of a small board, with ants of these ids.
fn view_of(ids: &[u32]) -> Observation {
    let mine = Vec::from_iter((3..).take(ids.len()).map(|row| [row, 7]));
    let seen = json!({
        "size": [16, 26], "mine": mine, "ids": ids, "foes": [], "food": [[2, 8]], "hills": [[3, 7, 0]],
        "water": {"rle": [0, 30, 1, 2, 0, 384]}, "vis": {"rle": [1, 416]},
    });
    Ants.read_observation(seen.to_string()).unwrap()
}

fn seat(agent: Arc<Agent>, terms: &Terms) -> Seat {
    Seat::new(agent, 0, Seed::from(0), terms.limits(416))
}

/// One turn with two ants.
fn call(agent: Arc<Agent>, terms: &Terms) -> Call {
    seat(agent, terms).call(&POOLED, &view_of(&[2, 0]), 1).unwrap()
}

#[track_caller]
fn port(ports: &[(String, agon_runtime::Value)], name: &str) -> Value {
    json!(ports.iter().find(|port| port.0 == name).unwrap_or_else(|| panic!("no `{name}`")).1)
}

#[track_caller]
fn assert_fault(fault: Option<&Fault>, label: Label, stage: Stage, cause: &str) {
    let expected =
        |fault: &Fault| (fault.label, fault.stage) == (label, stage) && fault.cause.contains(cause);
    assert!(fault.is_some_and(expected), "wanted {label} ({stage}): {cause}, but got {fault:?}");
}

fn referee(agents: &[Arc<Agent>], terms: &Terms, seed: u64, turns: u32) -> Match {
    let setup = Setup {
        options: Default::default(),
        seats: agents.len(),
        seed: Seed::from(seed),
        turns: Some(turns),
        map: None,
    };
    Match::new(&Ants, &setup, terms, agents.iter().map(|agent| agent.entrant()).collect()).unwrap()
}

fn play_out(
    sandbox: &Sandbox,
    agents: &[Arc<Agent>],
    terms: &Terms,
    seed: u64,
    turns: u32,
) -> Replay {
    play(sandbox, referee(agents, terms, seed, turns), agents, Pace::InTurn, |_| Ok(())).unwrap()
}
