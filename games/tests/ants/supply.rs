//! The food supply, watched through idle colonies.

use crate::seeded;
use agon_games::ants::map::{Blueprint, Map};
use agon_games::ants::{Ants, Cell};
use agon_games::{Game, Play, Setup};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn food(play: &mut dyn Play) -> BTreeSet<Cell> {
    let state: Value = serde_json::from_str(&play.state(Vec::new()).unwrap()).unwrap();
    let cells: Vec<(u8, u8)> = serde_json::from_value(state["food"].clone()).unwrap();
    cells.into_iter().map(|(row, col)| Cell { row, col }).collect()
}

fn start(map: &Map, seed: u64) -> Box<dyn Play> {
    Ants.start(&Setup {
        options: Default::default(),
        seats: map.players,
        seed: seed.into(),
        turns: None,
        map: Some(map.to_source()),
    })
    .unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn food_comes_in_whole_orbits_at_the_stated_rate(players in 2..=10_usize, seed: u64) {
        let map = Blueprint::for_players(players).generate(seed.into()).unwrap();
        let (symmetry, mut play) = (map.symmetry().unwrap(), start(&map, seed));
        let opening = food(&mut *play);
        let land = map.size.area() - map.water.count();
        prop_assert!(opening.len() + players > land / 175 && opening.len() <= (land / 75).max(5 * players));
        let in_sight = |at: &&Cell| map.hills.iter().any(|hill| map.size.distance2(hill.at, **at) <= 77);
        prop_assert!(opening.iter().filter(in_sight).count() >= 3 * players);

        let mut ever = opening.clone();
        for _ in 0..100 {
            play.advance().unwrap();
            let now = food(&mut *play);
            prop_assert!(now.iter().all(|&at| symmetry.images(at).all(|image| now.contains(&image))));
            ever.extend(now);
        }
        prop_assert!(ever.iter().all(|&at| !map.water.contains(at) && map.hills.iter().all(|hill| hill.at != at)));
        prop_assert!((100 * 5 / 37..=100 * 11 / 19).contains(&((ever.len() - opening.len()) / players)));
    }
}

#[test]
fn food_due_under_an_ant_waits_until_the_cell_is_free() {
    // Each seat has a hill and one more cell of land, east of it.
    let source = json!({"rows": 16, "cols": 16, "players": 2, "water": [0, 2, 1, 134, 0, 2, 1, 118], "hills": [[0, 0], [8, 8]], "food": []});
    let mut play = start(&Map::parse(&source.to_string()).unwrap(), 3);
    let mut both = |orders: &str| {
        (0..2).for_each(|seat| _ = play.submit(seat, orders).unwrap().unwrap());
        play.advance().unwrap();
        food(&mut *play).len()
    };
    assert_eq!(both(r#"["E"]"#), 0);
    assert!((0..20).all(|_| both(r#"["-"]"#) == 0));
    assert_eq!(both(r#"["W"]"#), 2);
}
