//! What a release stored must open in every later one. `tests/golden/N` has files of format N, and
//! `printed.json` has what that release printed for each command on them.

use crate::*;

fn copy(desk: &Desk, from: &Path, to: &Path) {
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(desk, &entry.path(), &to.join(entry.file_name())),
            false => desk.write(
                to.join(entry.file_name()).to_str().unwrap(),
                std::fs::read(entry.path()).unwrap(),
            ),
        }
    }
}

/// A later release may add keys.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn files_of_format_1_open_and_say_what_they_said() {
    let desk = Desk::new();
    copy(&desk, &project("tests/golden/1"), Path::new(""));
    let printed: Vec<(String, Value)> = serde_json::from_slice(&desk.read("printed.json")).unwrap();
    assert!(printed.len() > 10);
    for (line, then) in printed {
        let now = desk.json(&line);
        assert!(holds(&now, &then), "agon {line}\nprinted {then:.2000}\nbut now {now:.2000}");
    }
}
