//! Games and maps of the 2011 AI Challenge, from the folder that `AGON_ANTS_DATA` names.

use agon_games::ants::script::Script;
use agon_games::ants::{Ants, map::Map};
use agon_games::{Game, Setup};
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};

fn files(folder: &str, extension: &str) -> Option<Vec<PathBuf>> {
    let Some(data) = std::env::var_os("AGON_ANTS_DATA") else {
        // Written past the test harness, which hides `eprintln!`.
        let notice = format!("SKIPPED: the 2011 {folder} test, since AGON_ANTS_DATA is not set\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
        return None;
    };
    let paths = std::fs::read_dir(Path::new(&data).join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    Some(paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect())
}

#[test]
fn every_trace_reproduces_state_for_state() {
    let Some(traces) = files("traces", "gz") else { return };
    assert!(traces.len() >= 12);
    for path in traces {
        let text = std::io::read_to_string(flate2::read::GzDecoder::new(
            std::fs::File::open(&path).unwrap(),
        ))
        .unwrap();
        let trace: Value = serde_json::from_str(&text).unwrap();
        let mut turns = trace["turns"].as_array().unwrap().iter().enumerate();
        let finish = serde_json::from_str::<Script>(&text).unwrap().play(|engine| {
            let (index, turn) = turns.next().unwrap();
            let mut expected = turn["after"].clone();
            expected["visible"] = turn["visible"].clone();
            assert_eq!(json!(engine.state()), expected, "{path:?}, turns[{index}]");
        });
        let end = match trace["end"]["reason"].as_str().unwrap() {
            "food not being gathered" => "idle_food".to_owned(),
            "ants not razing hills" => "domination".to_owned(),
            "turn limit reached" => "turn_limit".to_owned(),
            other => other.replace(' ', "_"),
        };
        assert_eq!(
            json!(finish.unwrap()),
            json!({"end": end, "scores": trace["end"]["scores"], "turn": trace["end"]["turn"]})
        );
    }
}

#[test]
fn contest_maps_play_or_are_refused_with_the_reason() {
    let Some(maps) = files("maps", "map") else { return };
    let mut played = 0;
    for path in maps {
        let text = std::fs::read_to_string(&path).unwrap();
        let start = Map::parse(&text).and_then(|map| {
            Ants.start(&Setup {
                options: Default::default(),
                seats: map.players,
                seed: 1.into(),
                turns: Some(100),
                map: Some(text.clone()),
            })
        });
        let refusal = match path.file_stem().unwrap().to_str().unwrap() {
            "submission_test" => "player 0 has 3 hills and player 1 has 1",
            "visualizer_sample" => "line 3: `players` is 26",
            _ => {
                let mut play = start.unwrap_or_else(|error| panic!("{path:?}: {error}"));
                while play.outcome().is_none() {
                    play.advance().unwrap();
                }
                // Idle colonies on a fair board fare exactly alike.
                let state: Value = serde_json::from_str(&play.state(Vec::new()).unwrap()).unwrap();
                for key in ["visible", "hive", "scores"] {
                    assert!(
                        state[key].as_array().unwrap().iter().all(|value| *value == state[key][0]),
                        "{path:?} {key}"
                    );
                }
                played += 1;
                continue;
            }
        };
        assert!(start.err().unwrap().to_string().contains(refusal), "{path:?}");
    }
    assert_eq!(played, 22);
}
