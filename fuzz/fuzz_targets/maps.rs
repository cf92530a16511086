//! Both map formats, and the scripts that hold them.

#![no_main]

use agon_games::ants::{Ants, map::Map, script::Script};
use agon_games::{Game, Observation, Seed, Setup};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(script) = serde_json::from_str::<Script>(text) {
        let mut turns = 0;
        let finish = script.play(|_| turns += 1);
        assert!(finish.is_err() || finish.is_ok_and(|finish| finish.turn == turns));
    }
    let Ok(map) = Map::parse(text) else { return };
    assert_eq!(Map::parse(&map.to_source()).as_ref(), Ok(&map));

    let setup = Setup { map: Some(text.to_owned()), ..Setup::new(map.players, Seed::from(1)) };
    let started = Ants.start(&setup);
    assert_eq!(started.is_ok(), map.symmetry().is_ok());
    let (Ok(mut play), mut view) = (started, Observation::default()) else { return };
    for order in ["N", "E", "-", "S"] {
        for seat in 0..map.players {
            if play.outcome().is_none() && play.to_move(seat) {
                play.observe(seat, &mut view).unwrap();
                assert_eq!(Ants.read_observation(view.json.clone()).as_ref(), Ok(&view));
                let orders = serde_json::json!(vec![order; view.ids.len()]).to_string();
                play.submit(seat, &orders).unwrap().unwrap();
            }
        }
        play.advance().unwrap();
    }
});
