//! Whole games.

use crate::*;
use agon_games::{Game, Observation, Setup};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeSet;

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn boards_are_balanced(seed: u64) {
        let board = War::new(Seed::from(seed)).board;
        prop_assert_ne!(&board, &War::new(Seed::from(seed ^ 1)).board);
        prop_assert_eq!(Hex::all().count(), 127);
        prop_assert_eq!(board[Hex::CENTRE], Land { owner: None, troops: 2, resource: false });
        prop_assert_eq!(board.holdings(), [Holding { cells: 21, resources: 2, troops: 63 }; SEATS]);
        for cell in Hex::all().filter(|&cell| cell != Hex::CENTRE) {
            let [q, r] = cell.into();
            prop_assert_eq!(board[at(-r, q + r)], Land { owner: board[cell].owner.map(|seat| (seat + 1) % SEATS), ..board[cell] });
        }
        let mut reached = BTreeSet::from_iter(board.cells_of(0).take(1));
        for _ in 0..21 {
            reached.extend(reached.clone().into_iter().flat_map(Hex::neighbours).filter(|&next| board.owns(0, next)));
        }
        prop_assert_eq!(reached.len(), 21);
    }

    #[test]
    fn troops_are_conserved_but_for_income_and_recorded_losses(seed: u64, choices in 1..30_usize) {
        let (mut war, mut dice) = (War::new(Seed::from(seed)), dice(seed));
        let troops = |board: &Board| Hex::all().map(|cell| i64::from(board[cell].troops)).sum::<i64>();
        while !war.is_over() {
            let before = war.board.clone();
            war.advance(std::array::from_fn(|seat| (dice.below(8) > 0).then(|| warlike(&before, seat, choices, &mut dice))));
            let income: i64 = before.holdings().iter().filter(|held| held.cells > 0).map(|held| i64::from(held.allowance())).sum();
            let (mut lost, mut owners) = (0, before.clone());
            for battle in &war.rounds.last().unwrap().battles {
                let (Some(committed), Some(defenders), Some(rolls)) = (battle.committed, battle.defenders, battle.rolls) else { continue };
                prop_assert!(rolls.iter().all(|roll| (1..=6).contains(roll)));
                let (sent, held, captured) = (i64::from(committed), i64::from(defenders), committed + rolls[0] > defenders + rolls[1]);
                lost += sent + held - if captured { sent - held / 2 } else { held - sent / 3 }.max(1);
                owners[battle.to].owner = if captured { Some(battle.seat) } else { battle.defender };
            }
            prop_assert_eq!(troops(&war.board), troops(&before) + income - lost);
            prop_assert!(Hex::all().all(|cell| war.board[cell].troops > 0 && war.board[cell].owner == owners[cell].owner));
        }
    }

    #[test]
    fn others_resources_show_in_no_observation(seed: u64, you in 0..SEATS) {
        let (mut war, mut dice) = (War::new(Seed::from(seed)), dice(seed));
        while !war.is_over() {
            let shown = json!(View::of(&war, you, &[], None));
            for land in shown["board"].as_array().unwrap() {
                prop_assert_eq!(land.get("resource").is_some(), land["owner"] == you);
            }
            // Moving an opponent's resources among its cells changes no byte.
            let (true_board, other) = (war.board.clone(), (you + 1 + dice.below(5)) % SEATS);
            let cells = Vec::from_iter(true_board.cells_of(other));
            cells.iter().zip(cells.iter().cycle().skip(1)).for_each(|(&a, &b)| war.board[a].resource = true_board[b].resource);
            prop_assert_eq!(&json!(View::of(&war, you, &[], None)), &shown);
            prop_assert_eq!(shown.to_string().matches("resource").count(), true_board.cells_of(you).count());
            war.board = true_board;
            war.advance(std::array::from_fn(|seat| Some(warlike(&war.board, seat, 3, &mut dice))));
        }
    }
}

/// The agents break ties by coordinates, which would favour whichever seat always lay first.
#[test]
fn no_seat_has_an_edge_over_6000_games() {
    let mut places = [[0.0_f64; SEATS]; SEATS];
    for seed in 0..6000 {
        let (mut war, mut dice) = (War::new(Seed::from(seed)), dice(seed));
        while !war.is_over() {
            war.advance(std::array::from_fn(|seat| Some(warlike(&war.board, seat, 1, &mut dice))));
        }
        war.ranks().into_iter().enumerate().for_each(|(seat, rank)| places[rank - 1][seat] += 1.0);
    }
    for seats in [places[0], places[SEATS - 1]] {
        let chi_squared: f64 = seats.iter().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
        assert!(chi_squared < 15.09, "the 1% point for 5 degrees of freedom: {seats:?}");
    }
}

#[test]
fn the_seed_shuffles_the_seats_evenly() {
    let mut counts = [0; SEATS];
    for seed in 0..6000 {
        let mut entrants = [0, 1, 2, 3, 4, 5];
        LandWars.rules().seat(&mut entrants, Seed::from(seed));
        counts[entrants[0]] += 1;
    }
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
}

fn fits(schema: schemars::Schema) -> impl Fn(&Value) -> bool {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("schema.json", schema.to_value()).unwrap();
    let index = compiler.compile("schema.json", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).inspect_err(|error| println!("{error}")).is_ok()
}

#[test]
fn observations_hold_the_rounds_record_and_fit_their_schema() {
    let (is_view, is_sheet) =
        (fits(schemars::schema_for!(View)), fits(schemars::schema_for!(Sheet)));
    assert!(is_sheet(&quiet(0)) && !is_sheet(&json!({"strategy": ""})) && !is_view(&json!({})));
    let options = [("immune".to_owned(), "di".to_owned())].into();
    let names = ["ada", "bo", "cy", "di", "ed", "flo"].map(String::from);
    let mut play =
        LandWars.seat(&Setup { options, ..Setup::new(SEATS, Seed::from(1)) }, &names).unwrap();
    let mut view = Observation::default();
    for round in 1..=ROUNDS {
        // Seat 5 always falls back.
        for seat in 0..SEATS - 1 {
            play.observe(seat, &mut view).unwrap();
            let seen: Value = serde_json::from_str(&view.json).unwrap();
            assert!(is_view(&seen));
            assert_eq!(
                [&seen["round"], &seen["turn"], &seen["you"], &seen["immune"]],
                [round, 6 * round - 5 + seat, seat, 3]
            );
            let lengths = ["messages", "strategies", "assessments", "battles", "standings"]
                .map(|key| seen[key].as_array().unwrap().len());
            assert_eq!(lengths, if round == 1 { [0; 5] } else { [5 * (round - 1), 5, 25, 5, 6] });

            let (mut sheet, edge) = (quiet(seat), &seen["options"]["attack"][0]);
            sheet["reinforce"] = json!([{"cell": edge["from"], "troops": seen["allowance"]}]);
            sheet["attacks"] = json!([{"from": edge["from"], "to": edge["to"], "troops": edge["spare"].as_u64().unwrap() + 1}]);
            sheet["messages"] = json!([{"to": 5, "tone": "neutral", "text": "Hello?"}]);
            assert!(is_sheet(&sheet));
            assert_eq!(LandWars.check_alone(&view, &sheet.to_string()), Ok(Ok(())));
            play.submit(seat, &sheet.to_string()).unwrap().unwrap();
        }
        assert_eq!(play.outcome(), None);
        play.advance().unwrap();
    }
    let outcome = play.outcome().unwrap();
    assert_eq!(
        (outcome.end.as_str(), &outcome.details["qualified"]),
        ("provisional", &json!(false))
    );
}

#[test]
fn a_recorded_sheet_is_checked_again() {
    let mut play = LandWars.start(&Setup::new(SEATS, Seed::from(1))).unwrap();
    let record = play.submit(0, &quiet(0).to_string()).unwrap().unwrap().to_owned();
    for (from, to, stands) in [
        ("Wait.", "Wait.", true),
        ("\"Wait.\"", "null", true),
        ("\"Wait.\"", "", false),
        ("Wait.", &"x".repeat(281), false),
        ("\"strategy\":\"\"", "\"strategy\":\"smuggled\"", false),
        ("\"reinforce\":[]", "\"reinforce\":[{\"cell\":[0,0],\"troops\":1}]", false),
    ] {
        assert_eq!(play.resubmit(0, &record.replace(from, to)).is_ok(), stands, "{to}");
    }
}
