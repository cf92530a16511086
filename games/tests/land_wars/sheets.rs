//! Validation, for seat 0, which holds [0, 0] with 3 troops, [1, 0] with 1 and [3, 3], and may place 6.

use crate::*;

fn faults_of(sheet: &str) -> Vec<String> {
    let board = board_with(&[(at(0, 0), 0, 3), (at(1, 0), 0, 1), (at(3, 3), 0, 9)]);
    validate(&board, 0, 6, sheet).err().map_or(Vec::new(), |faults| faults.0)
}

fn faults(changes: Value) -> Vec<String> {
    let mut sheet = quiet(0);
    sheet.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    faults_of(&sheet.to_string())
}

fn go(from: [i32; 2], to: [i32; 2], troops: i32) -> Value {
    json!({"from": from, "to": to, "troops": troops})
}

fn place(cell: [i32; 2], troops: i32) -> Value {
    json!({"cell": cell, "troops": troops})
}

fn say(to: i32, text: &str) -> Value {
    json!({"to": to, "tone": "friendly", "text": text})
}

#[test]
fn what_is_legal() {
    for changes in [
        json!({}),
        json!({"reinforce": null, "attacks": [], "fortify": null, "messages": null}),
        json!({"objective": {"kind": "Pressure", "target": 5.0}}),
        json!({"objective": {"kind": "survive", "target": null}}),
        json!({"reinforce": [place([0, 0], 5), place([1, 0], 1)], "fortify": go([0, 0], [1, 0], 1),
               "attacks": [go([0, 0], [0, 1], 4), go([1, 0], [0, 1], 1), go([0, 0], [-1, 0], 2)]}),
        json!({"messages": [say(1, &"é".repeat(280)), say(2, ""), say(3, "hi")], "strategy": "🙂".repeat(280)}),
    ] {
        assert_eq!(faults(changes), [""; 0]);
    }
    assert!(
        validate(&board_with(&[]), 0, 3, &quiet(0).to_string()).is_ok(),
        "a seat with no cells still answers"
    );
}

#[test]
fn each_fault_has_its_path() {
    let assessed = |index: usize, key: &str, value: Value| {
        let mut sheet = quiet(0);
        sheet["assessments"][index][key] = value;
        sheet
    };
    let far = |to| go([3, 3], to, 1);
    for (changes, fault) in [
        (json!({"objective": null}), "$.objective: it is missing"),
        (
            json!({"objective": {"kind": "win"}}),
            "$.objective.kind: it is \"win\", but must be expand",
        ),
        (json!({"objective": {"kind": "coordinate"}}), "$.objective.target: it is missing"),
        (
            json!({"objective": {"kind": "pressure", "target": 0}}),
            "$.objective.target: it is 0, but must be an opponent",
        ),
        (json!({"reinforce": [place([0, 1], 1)]}), "$.reinforce[0].cell: [0, 1] is not your cell"),
        (
            json!({"reinforce": [place([4, 4], 1)]}),
            "$.reinforce[0].cell: it is [4,4], but must be a cell",
        ),
        (json!({"reinforce": [place([0, 0], 0)]}), "$.reinforce[0].troops: it is 0"),
        (
            json!({"reinforce": [{"cell": [0, 0], "troops": 1.5}]}),
            "$.reinforce[0].troops: it is 1.5",
        ),
        (
            json!({"reinforce": [place([0, 0], 1), place([0, 0], 1)]}),
            "$.reinforce[1].cell: [0, 0] is in this list twice",
        ),
        (
            json!({"reinforce": [place([0, 0], 4), place([1, 0], 3)]}),
            "$.reinforce: it places 7 troops, but the allowance is 6",
        ),
        (json!({"reinforce": {}}), "$.reinforce: it is {}, but must be an array"),
        (json!({"attacks": [go([0, 1], [0, 2], 1)]}), "$.attacks[0].from: [0, 1] is not your cell"),
        (json!({"attacks": [go([0, 0], [1, 0], 1)]}), "$.attacks[0].to: [1, 0] is your own cell"),
        (
            json!({"attacks": [go([0, 0], [1, 1], 1)]}),
            "$.attacks[0].to: [1, 1] is not adjacent to [0, 0]",
        ),
        (
            json!({"attacks": [far([3, 2]), far([3, 2])]}),
            "$.attacks[1]: the edge from [3, 3] to [3, 2] is in this list twice",
        ),
        (
            json!({"attacks": [far([3, 2]), far([4, 2]), far([2, 3]), far([2, 4])]}),
            "$.attacks: it has 4 entries, but may have 3",
        ),
        (
            json!({"attacks": [go([0, 0], [0, 1], 3)]}),
            "$.attacks[0].troops: the sheet sends 3 troops from [0, 0], which can spare 2",
        ),
        (
            json!({"attacks": [go([0, 0], [0, 1], 2)], "fortify": go([0, 0], [1, 0], 1)}),
            "$.fortify.troops: the sheet sends 3",
        ),
        (
            json!({"attacks": [go([1, 0], [0, 1], 1)], "fortify": go([0, 0], [1, 0], 2)}),
            "$.attacks[0].troops: the sheet sends 1",
        ),
        (json!({"fortify": go([0, 0], [0, 1], 1)}), "$.fortify.to: [0, 1] is not your cell"),
        (json!({"fortify": go([0, 0], [3, 3], 1)}), "$.fortify.to: [3, 3] is not adjacent"),
        (json!({"fortify": [go([0, 0], [1, 0], 1)]}), "$.fortify: it is [{"),
        (json!({"messages": [say(6, "")]}), "$.messages[0].to: it is 6"),
        (
            json!({"messages": [say(1, ""), say(1, "")]}),
            "$.messages[1].to: seat 1 is in this list twice",
        ),
        (
            json!({"messages": [say(1, ""), say(2, ""), say(3, ""), say(4, "")]}),
            "$.messages: it has 4 entries",
        ),
        (
            json!({"messages": [say(1, &"x".repeat(281))]}),
            "$.messages[0].text: it has 281 characters",
        ),
        (
            json!({"messages": [{"to": 1, "tone": "smug", "text": ""}]}),
            "$.messages[0].tone: it is \"smug\"",
        ),
        (
            json!({"assessments": []}),
            "$.assessments: it needs one for each opponent, and lacks the seats [1, 2, 3, 4, 5]",
        ),
        (assessed(0, "stance", json!(-101)), "$.assessments[0].stance: it is -101"),
        (assessed(1, "trust", json!(-1)), "$.assessments[1].trust: it is -1"),
        (assessed(2, "certainty", json!("high")), "$.assessments[2].certainty: it is \"high\""),
        (assessed(4, "attack", json!(null)), "$.assessments[4].attack: it is missing"),
        (json!({"strategy": null}), "$.strategy: it is missing"),
        (json!({"attack": []}), "$.attack: there is no such key"),
        (json!({"strategy_hidden": true}), "$.strategy_hidden: there is no such key"),
    ] {
        let found = faults(changes);
        assert!(
            found.len() == 1 && found[0].starts_with(fault),
            "wanted {fault}, but got {found:?}"
        );
    }
    assert_eq!(
        faults(assessed(1, "target", json!(1))).len(),
        2,
        "one is there twice, and one is lacking"
    );
    assert_eq!(
        faults_of(&quiet(0).to_string().replacen('{', r#"{"strategy":"Go.","#, 1)),
        ["$.strategy: it is given twice"]
    );
    for nonsense in ["null", "[]", "\"sheet\"", "{", ""] {
        assert!(faults_of(nonsense)[0].starts_with("$: it is"));
    }
}

#[test]
fn all_faults_are_listed_at_once_and_their_number_is_bounded() {
    let found = faults(json!({
        "objective": 3, "reinforce": [place([0, 1], 7)], "attacks": [go([0, 0], [5, 0], 9)], "strategy": 1,
    }));
    let paths = Vec::from_iter(found.iter().map(|fault| fault.split(':').next().unwrap()));
    assert_eq!(
        paths,
        [
            "$.objective",
            "$.reinforce[0].cell",
            "$.reinforce",
            "$.attacks[0].to",
            "$.attacks[0].troops",
            "$.strategy"
        ]
    );
    assert!(faults(json!({"attacks": vec![json!({}); 100_000]})).len() < 50);
}

#[test]
fn five_cells_may_be_reinforced_and_not_six() {
    let placing = |count: usize| {
        let mut sheet = quiet(5);
        sheet["reinforce"] =
            Hex::all().take(count).map(|cell| json!({"cell": cell, "troops": 1})).collect();
        validate(&board_with(&[]), 5, 9, &sheet.to_string()).is_ok()
    };
    assert_eq!([placing(5), placing(6)], [true, false]);
}
