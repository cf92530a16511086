//! A league for a class: its roll and its grades.

use super::*;

#[test]
fn a_roll_is_imported_whole_or_not_at_all() {
    let desk = Desk::league("", &[]);
    for (roll, message) in [
        ("student\nred\n", "has no column `owner` or `name`"),
        ("name\nred\nblue\nRED\n", "roll.csv:4: `RED` is on line 2 too"),
        ("name,id\nred,1\n,2\n", "roll.csv:3"),
        ("name,id\nred, team,1\n", "put quotes"),
        ("name,id\nred,1\nTotal:,1\n", "roll.csv:3: this row looks like a total"),
    ] {
        desk.write("roll.csv", roll);
        desk.refuses("league import L roll.csv", &[message]);
    }
    desk.write(
        "roll.csv",
        "\u{feff}Spring roll;\r\nID;Name\r\n1; red team \r\n;\r\n2;\"=blue;2\"\r\n",
    );
    let tokens = desk.text("league import L roll.csv");
    let rows = Vec::from_iter(tokens.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!([rows[1][0], rows[2][0]], ["red team", "'=blue;2"]);
    assert_eq!(desk.serve("").get("me", rows[1][2])["pseudonym"], rows[1][1]);
    assert_eq!(desk.agon("league import L roll.csv").stdout.lines().count(), 1);
}

#[test]
fn grades_are_of_each_owners_entry_as_of_a_time() {
    let desk = Desk::new();
    desk.text("league init L --game ants --preset classroom");
    desk.write("roll.csv", "owner\nabsent\nbroken\ngone\nlate\nsame\nstrong\n");
    desk.text("league import L roll.csv");
    desk.token("teacher --organizer");
    check::echo(&desk, &[("orders", "[]")], "");
    assert_eq!(desk.agon("league add L bot --owner broken").code, 1);
    let add = |agent: &str, owner: &str| {
        desk.json(&format!("league add L builtin:{agent} --owner {owner}"))
    };
    desk.text(&format!("league withdraw L {}", add("random", "gone")["id"]));
    let (in_time, _, _) = (add("random", "late"), add("random", "same"), add("forager", "strong"));
    let deadline = add("forager", "late")["submitted"].as_str().unwrap().to_owned();

    let rows = desk.json(&format!(
        "league grade L --as-of {deadline} --against builtin:random --seeds 8 --out g.csv"
    ));
    assert_eq!(
        column(&rows, "status"),
        ["no entry", "rejected", "withdrawn", "graded", "graded", "graded"]
    );
    assert!(
        rows[0]["score"].is_null()
            && rows[3]["bundle"] == in_time["bundle"]
            && rows[3]["games"] == 16
    );
    assert_eq!([&rows[3]["score"], &rows[4]["score"]], [0.5, 0.5]);
    let [low, score, high] = ["low", "score", "high"].map(|key| rows[5][key].as_f64().unwrap());
    assert!(0.5 < score && low < score && score <= high, "{rows}");
    assert_eq!(String::from_utf8(desk.read("g.csv")).unwrap().lines().count(), 7);

    let later = desk.json("league grade L --against builtin:random --seeds 8");
    assert_eq!([&later[3]["score"], &later[5]["score"]], [score, score]);
    desk.refuses("league grade L --as-of yesterday", &["no time"]);
}
