//! Orders in both games.

#![no_main]

use agon_games::ants::Ants;
use agon_games::land_wars::{LandWars, SEATS, Sheet};
use agon_games::{Game, Observation, Seed, Setup, record};
use std::sync::LazyLock;

/// `run.sh` takes its sheets from a game with this seed.
static SETUP: LazyLock<Setup> = LazyLock::new(|| Setup::new(SEATS, Seed::from(1)));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let moves = serde_json::from_str::<Vec<String>>(text).ok();
    let view = Observation { ids: vec![0; moves.as_ref().map_or(2, Vec::len)], ..<_>::default() };
    let is_move = |letter: &String| letter.len() == 1 && "NESWnesw-".contains(letter);
    let is_legal = moves.is_some_and(|moves| moves.iter().all(is_move));
    assert_eq!(Ants.check_alone(&view, text).unwrap().is_ok(), is_legal);

    let [mut play, mut again] = [(); 2].map(|()| LandWars.start(&SETUP).unwrap());
    for seat in 0..SEATS {
        match play.submit(seat, text).unwrap().map(str::to_owned) {
            Err(rejection) => assert!((1..1000).contains(&rejection.0.len())),
            Ok(recorded) => {
                serde_json::from_str::<Sheet>(record::play(&recorded)).unwrap();
                let orders = LandWars.orders_in(&recorded).unwrap();
                assert_eq!(again.submit(seat, &orders).unwrap(), Ok(recorded.as_str()));
                again.resubmit(seat, &recorded).unwrap();
            }
        }
    }
    let states = [play, again].map(|mut play| play.advance().and_then(|()| play.state(Vec::new())));
    assert_eq!(states[0], states[1]);
});
