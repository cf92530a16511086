//! Replays verify, repeat byte for byte, and show any tampering.

use crate::*;
use agon_runtime::replay::Playback;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

fn verify(replay: &Replay) -> Result<()> {
    Playback::new(replay, &Ants)?.finish()
}

fn rerun(replay: &Replay, agents: &[Arc<Agent>]) -> Result<()> {
    let playback = Playback::new(replay, &Ants)?;
    let table = agon_runtime::Table::new(&POOLED, &playback.referee, agents, Pace::InTurn)?;
    playback.rerun(table, |_| ())
}

/// Gives illegal orders on about one turn in eight.
fn shaky() -> Arc<Agent> {
    let orders = r#"if zeros([8]) | sample == 0 then 0 else zeros([.mine | length, 4]) | sample | map(["N", "E", "S", "W"][.]) end"#;
    load(STEP, json!({"inputs": {"orders": {"adapter": orders}}}))
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_replay_verifies(seed: u64, turns in 1..90_u32, picks in prop::collection::vec(0..5_usize, 2..6)) {
        let names = ["random", "forager", "raider", "scent"];
        let agents = Vec::from_iter(picks.iter().map(|&pick| names.get(pick).map_or_else(shaky, |name| builtin(&POOLED, name))));
        let replay = play_out(&POOLED, &agents, &class("open"), seed, turns);
        let read = Replay::from_bytes(&replay.to_bytes(), "replay".as_ref()).unwrap();
        prop_assert_eq!(&read, &replay);
        verify(&read).unwrap();
        rerun(&read, &agents).unwrap();
    }
}

fn bytes_of_a_match(sandbox: &Sandbox, pace: Pace) -> Vec<u8> {
    let agents = ["raider", "scent", "random", "raider"].map(|name| builtin(sandbox, name));
    play(sandbox, referee(&agents, &class("open"), 3, 60), &agents, pace, |_| Ok(()))
        .unwrap()
        .to_bytes()
}

#[test]
fn threads_load_allocator_and_instruction_set_change_no_byte() {
    let plain = bytes_of_a_match(&POOLED, Pace::InTurn);
    assert_eq!(plain, bytes_of_a_match(&ON_DEMAND, Pace::InTurn));
    let cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    let oldest =
        Sandbox::new(Settings { cache, is_baseline: true, ..Settings::default() }).unwrap();
    assert_eq!(plain, bytes_of_a_match(&oldest, Pace::InTurn));
    let done = AtomicBool::new(false);
    let under_load = std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| bytes_of_a_match(&POOLED, Pace::SideBySide))
        };
        let played = scope.spawn(move || [1, 2].map(on)).join();
        done.store(true, Relaxed);
        played.unwrap()
    });
    assert_eq!(under_load, [plain.clone(), plain]);
}

#[test]
fn the_cache_changes_no_byte() {
    let folder = tempfile::tempdir().unwrap();
    let with = |cache: Option<&Path>| {
        let settings = Settings { cache: cache.map(Path::to_owned), ..Settings::default() };
        let sandbox = Sandbox::new(settings).unwrap();
        play_out(&sandbox, &vec![builtin(&sandbox, "random"); 2], &class("open"), 3, 40).to_bytes()
    };
    let cold = with(Some(folder.path()));
    let entry = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let (code, written) =
        (std::fs::read(&entry).unwrap(), entry.metadata().unwrap().modified().unwrap());
    assert_eq!(with(Some(folder.path())), cold);
    assert_eq!(entry.metadata().unwrap().modified().unwrap(), written, "a warm cache is only read");

    let mut damaged = code.clone();
    damaged[code.len() / 4..][..4096].fill(0xcc);
    std::fs::write(&entry, damaged).unwrap();
    assert_eq!(with(Some(folder.path())), cold);
    assert_eq!(std::fs::read(&entry).unwrap(), code);

    assert_eq!(with(Some(&entry.join("not a folder"))), cold);
    assert_eq!(with(None), cold);
}

/// Fuel is the same on every machine. These change only with the metering id or the guests.
#[test]
fn a_known_match_has_its_known_digest_and_fuel() {
    let replay =
        Replay::from_bytes(&bytes_of_a_match(&POOLED, Pace::InTurn), "replay".as_ref()).unwrap();
    let fuel = Vec::from_iter(replay.summary.seats.iter().map(|seat| seat.fuel));
    assert_eq!(
        format!("{:.16} {fuel:?}", replay.summary.digest),
        "1493dc49c64a77b0 [351667215, 256786305, 14100627, 346223127]"
    );
}

#[test]
fn any_cut_or_changed_byte_is_refused() {
    let bytes = play_out(&POOLED, &[shaky(), shaky()], &class("open"), 1, 10).to_bytes();
    let refusal = |bytes: &[u8]| Replay::from_bytes(bytes, "replay".as_ref()).unwrap_err().cause;
    for at in 0..bytes.len() {
        assert!(refusal(&bytes[..at]).contains("truncated"));
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        refusal(&changed);
    }
}

#[test]
fn a_forged_replay_does_not_verify() {
    let agents = ["raider", "random"].map(|name| builtin(&POOLED, name));
    let honest = play_out(&POOLED, &agents, &class("open"), 1, 40);
    let forgeries: [fn(&mut Replay); 7] = [
        |replay| replay.summary.seats[1].score += 2,
        |replay| replay.summary.seats[0].rank += 1,
        |replay| replay.summary.seats[0].fuel -= 1,
        |replay| replay.summary.end = "domination".to_owned(),
        |replay| replay.header.setup.seed = Seed::from(2),
        |replay| replay.header.setup.turns = Some(39),
        |replay| replay.header.setup.turns = Some(41),
    ];
    for forge in forgeries {
        let mut replay = honest.clone();
        forge(&mut replay);
        assert!(matches!(verify(&replay), Err(agon_runtime::Error::Difference(_))));
    }

    // The rules were kept, so only the agents can show who did not play.
    let mut borrowed = honest.clone();
    let claimed = ["raider", "forager"].map(|name| builtin(&POOLED, name));
    borrowed.header.entrants[1] = claimed[1].entrant();
    verify(&borrowed).unwrap();
    assert!(rerun(&borrowed, &claimed).unwrap_err().to_string().starts_with("turn 1, seat 1"));
}

#[test]
fn an_oversized_slot_is_not_read() {
    let agents = ["random"; 2].map(|name| builtin(&POOLED, name));
    let with_a_model_named = |name: String| {
        let mut referee = referee(&agents, &class("open"), 1, 1);
        let exchange = json!({"asked": name, "sampling": {}, "prompt_sha256": ""});
        referee.note(0, serde_json::from_value(exchange).unwrap()).unwrap();
        referee.advance().unwrap();
        verify(&referee.into_replay().unwrap())
    };
    with_a_model_named("m".repeat(255 << 10)).unwrap();
    let error = with_a_model_named("m".repeat(256 << 10)).unwrap_err();
    assert!(error.to_string().starts_with("turn 1, seat 0"), "{error}");
}

#[test]
fn the_digest_covers_the_play_and_not_fuel_or_limits() {
    let still = |act: &str, class_name: &str, seed| {
        play_out(&POOLED, &vec![load(STEP, acting(act)); 2], &class(class_name), seed, 3).summary
    };
    let (quick, slow) = (still("", "open", 1), still("watch_clock", "middle", 1));
    assert!(quick.seats[0].fuel < slow.seats[0].fuel && quick.digest == slow.digest);
    assert_ne!(quick.digest, still("", "open", 2).digest);
}

#[test]
fn a_recorded_timeout_stands_when_agents_are_run_again() {
    let agents = [load(STEP, acting("")), load(STEP, acting(""))];
    let mut referee = referee(&agents, &class("open"), 1, 1);
    for seat in 0..2 {
        referee
            .answer(seat, Err(&Fault::new(Label::Timeout, Stage::Agent, "a slow machine")))
            .unwrap();
    }
    referee.advance().unwrap();
    rerun(&referee.into_replay().unwrap(), &agents).unwrap();
}
