//! A call depends on its inputs and its seed, and on nothing else.

use crate::*;
use agon_runtime::replay::{Playback, Slot};

fn found(wasm: &[u8], act: &str) -> Value {
    port(&call(load(wasm, acting(act)), &class("open")).outputs, "found")
}

#[test]
fn neither_a_global_nor_the_heap_survives_a_call() {
    for (sandbox, wasm) in [(&POOLED, STEP), (&POOLED, COMMAND), (&ON_DEMAND, STEP)] {
        let seat = seat(try_load(sandbox, wasm, acting("leave_traces")).unwrap(), &class("open"));
        for turn in 1..5 {
            let call = seat.call(sandbox, &view_of(&[0]), turn).unwrap();
            assert_eq!(port(&call.outputs, "found"), json!({"earlier_calls": 0, "dirty_bytes": 0}));
        }
    }
}

#[test]
fn nothing_is_granted() {
    let nothing = json!({"env": 0, "folders": 0, "tcp": false, "udp": false, "dns": false});
    assert_eq!([found(STEP, "explore"), found(COMMAND, "explore")], [nothing.clone(), nothing]);
}

#[test]
fn the_clock_starts_at_zero_and_advances_with_fuel() {
    let [watching, idle] =
        ["watch_clock", ""].map(|act| call(load(STEP, acting(act)), &class("open")));
    let seen = port(&watching.outputs, "found");
    assert!(seen["first_ns"].as_u64().unwrap() < 10_000 && seen["wall_s"] == 0, "{seen}");
    let for_three_ms = watching.answer.unwrap().fuel - idle.answer.unwrap().fuel;
    assert!((42_000_000..42_200_000).contains(&for_three_ms), "{for_three_ms}");
}

#[test]
fn randomness_follows_the_seed_the_seat_and_the_turn() {
    let mut manifest = acting("draw");
    manifest["inputs"]["sampled"] = json!({"adapter": "zeros([40, 5]) | sample"});
    let agent = load(STEP, manifest);
    let draw = |(seed, number, turn): (u64, usize, u32)| {
        let seat = Seat::new(agent.clone(), number, Seed::from(seed), class("open").limits(416));
        let call = seat.call(&POOLED, &view_of(&[0]), turn).unwrap();
        let [a, b, c] = serde_json::from_value(port(&call.outputs, "found")).unwrap();
        [a, b, c, port(&call.inputs, "sampled")]
    };
    let first = draw((1, 0, 1));
    assert_eq!(first, draw((1, 0, 1)));
    for other in [(2, 0, 1), (1, 1, 1), (1, 0, 2)].map(draw) {
        assert!(first.iter().zip(&other).all(|(a, b)| a != b), "{first:?} {other:?}");
    }
}

#[test]
fn nan_has_the_canonical_bits() {
    assert_eq!(found(STEP, "nan"), 0x7fc0_0000);
}

#[test]
fn a_turn_may_burn_exactly_its_allowance_which_adapters_share() {
    let agent = builtin(&POOLED, "scent");
    let with = |fuel| call(agent.clone(), &Terms { fuel: Some(fuel), ..class("open") }).answer;
    let needed = with(1 << 30).unwrap().fuel;
    assert_eq!(with(needed).unwrap().fuel, needed);
    assert_fault(with(needed - 1).as_ref().err(), Label::OutOfFuel, Stage::OrdersAdapter, "fuel");
}

#[test]
fn a_turn_run_alone_burns_the_fuel_that_the_match_recorded() {
    let (names, terms) = (["random", "raider", "scent"], class("open"));
    let agents = names.map(|name| builtin(&POOLED, name));
    let mut kept = Vec::new();
    let replay = play(&POOLED, referee(&agents, &terms, 7, 25), &agents, Pace::InTurn, |called| {
        kept.push(called.call.outputs.clone());
        Ok(())
    });
    let replay = replay.unwrap();
    let (mut playback, mut view) = (Playback::new(&replay, &Ants).unwrap(), Observation::default());
    (1..25).for_each(|_| drop(playback.step().unwrap()));
    let mut seats = Vec::new();
    let mut before = Playback::new(&replay, &Ants).unwrap();
    (1..24).for_each(|_| drop(before.step().unwrap()));
    for (number, name) in names.into_iter().enumerate() {
        // Another sandbox and allocator, given the memory of turn 24 and nothing else.
        let mut seat =
            Seat::new(builtin(&ON_DEMAND, name), number, Seed::from(7), replay.header.limits);
        before.referee.observe(number, &mut view).unwrap();
        let mut earlier = seat.call(&ON_DEMAND, &view, 24).unwrap();
        earlier.outputs = kept[23 * names.len() + number].clone();
        seat.remember(earlier, &view);
        playback.referee.observe(number, &mut view).unwrap();
        seats.push(seat.call(&ON_DEMAND, &view, 25).unwrap().answer.unwrap().fuel);
    }
    let fuel = |(_, slot)| if let Slot::Orders { fuel, .. } = slot { fuel } else { 0 };
    assert_eq!(seats, Vec::from_iter(playback.step().unwrap().unwrap().into_iter().map(fuel)));
}
