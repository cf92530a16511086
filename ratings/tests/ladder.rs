//! Ladders of simulated agents, whose true strengths and costs are known.

use agon_games::{Dice, Seed};
use agon_ratings::{Contender, Field, Skill, rate, schedule};

fn field(owners: impl IntoIterator<Item = usize>) -> Field {
    let mut field = Field::default();
    field.set(
        (0..).zip(owners.into_iter().map(|owner| Contender { owner, ..Contender::default() })),
    );
    field
}

/// Each is 50 Elo stronger than the one before.
fn play(skills: &mut [Skill], [a, b]: [usize; 2], dice: &mut Dice) {
    let chance = 1.0 / (1.0 + 10_f64.powf((b as f64 - a as f64) * 50.0 / 400.0));
    let a_wins = (dice.below(1_000_000) as f64) < chance * 1e6;
    let after = rate(&[(skills[a], usize::from(!a_wins)), (skills[b], usize::from(a_wins))]);
    (skills[a], skills[b]) = (after[0], after[1]);
}

/// The games until the ladder has 95% of all pairs in their true order.
fn games_to_order(seed: u64, is_random: bool) -> usize {
    const ENTRIES: usize = 40;
    let (mut field, mut skills) = (field(0..ENTRIES), [Skill::default(); ENTRIES]);
    let dice = &mut Seed::from(seed).dice();
    let is_ordered = |skills: &[Skill]| {
        let wrong = (0..ENTRIES)
            .flat_map(|a| (0..a).filter(move |&b| skills[a].rating() <= skills[b].rating()));
        wrong.count() * 20 <= ENTRIES * (ENTRIES - 1) / 2
    };
    let mut games = 0;
    while games % 20 != 0 || !is_ordered(&skills) {
        let pairing = field.pair(&[2], dice).unwrap();
        field.settle(&pairing, Some(&[1.0; 2]));
        let first = dice.below(ENTRIES);
        let at_random = [first, (first + 1 + dice.below(ENTRIES - 1)) % ENTRIES];
        let seats =
            if is_random { at_random } else { [0, 1].map(|seat| pairing.seats[seat] as usize) };
        play(&mut skills, seats, dice);
        seats.iter().for_each(|&entry| field.update(entry as i64, skills[entry]));
        games += 1;
    }
    games
}

#[test]
fn a_known_order_is_found_in_fewer_games_than_with_random_pairing() {
    let [ours, random] = [false, true]
        .map(|is_random| (0..40).map(|seed| games_to_order(seed, is_random)).sum::<usize>() / 40);
    println!("games to find the order: {ours}, and {random} at random");
    assert!(ours * 10 < random * 8, "{ours} against {random}");
}

#[test]
fn an_owner_has_one_seat_seats_rotate_and_nobody_waits_long() {
    let owners = [0, 0, 0, 1, 2, 3, 3, 4];
    let (mut field, dice) = (field(owners), &mut Seed::from(1).dice());
    // Far from everyone and quite certain, so only its wait gets it a game.
    field.update(7, Skill { mean: 90.0, uncertainty: 0.1 });
    let (mut seats, mut last, mut longest) = ([[0_i32; 4]; 8], [0; 8], 0);
    for number in 1..=2000 {
        let pairing = field.pair(&[4, 6], dice).unwrap();
        field.settle(&pairing, Some(&[0.0; 4]));
        let seated = std::collections::BTreeSet::from_iter(
            pairing.seats.iter().map(|&id| owners[id as usize]),
        );
        assert_eq!((pairing.table, seated.len()), (0, 4));
        for (seat, &id) in pairing.seats.iter().enumerate() {
            seats[id as usize][seat] += 1;
            longest = longest.max(number - std::mem::replace(&mut last[id as usize], number));
        }
    }
    assert!(longest <= 3 * 8, "{longest}");
    assert!(
        seats.iter().all(|had| had.iter().max().unwrap() - had.iter().min().unwrap() <= 6),
        "{seats:?}"
    );
    assert!(field.pair(&[6], dice).is_none());
}

#[test]
fn slow_agents_get_their_share_of_the_time_and_still_meet() {
    let cost = |entry: i64| if entry < 2 { 10.0 } else { 0.01 };
    let (mut field, dice) = (field(0..8), &mut Seed::from(1).dice());
    let (mut time, mut slow_games, mut met) = ([0.0; 8], 0, 0);
    for _ in 0..100_000 {
        let pairing = field.pair(&[2], dice).unwrap();
        field.settle(&pairing, Some(&[0, 1].map(|seat| cost(pairing.seats[seat]))));
        pairing.seats.iter().for_each(|&entry| time[entry as usize] += cost(entry));
        slow_games += usize::from(pairing.seats.contains(&0));
        met += usize::from(pairing.seats.iter().all(|&entry| entry < 2));
    }
    let share = time[0] / time.iter().sum::<f64>();
    assert!(
        (0.10..0.15).contains(&share) && slow_games >= 20 && met >= 5,
        "{share}, {slow_games}, {met}"
    );
}

#[test]
fn a_slow_agent_holds_one_core_at_a_time() {
    let (mut field, dice) = (field(0..4), &mut Seed::from(1).dice());
    let mut unfinished = 0;
    for _ in 0..500 {
        match field.pair(&[2], dice) {
            Some(pairing) if pairing.seats.contains(&0) => unfinished += 1,
            pairing => field.settle(&pairing.unwrap(), Some(&[0.01; 2])),
        }
    }
    assert_eq!(unfinished, 1);
}

#[test]
fn a_final_is_balanced() {
    for (entries, tables) in
        [(2, &[2][..]), (7, &[2]), (12, &[2, 3, 4]), (9, &[6, 10]), (30, &[2, 4])]
    {
        let sittings =
            schedule(&Vec::from_iter(0..entries), tables, 200, &mut Seed::from(1).dice());
        let (mut games, mut met) = (vec![0; entries], vec![vec![0; entries]; entries]);
        for seats in sittings.iter().map(|sitting| &sitting.seats) {
            for &entry in seats {
                games[entry] += seats.len();
                seats.iter().for_each(|&other| met[entry][other] += 1);
            }
        }
        let meetings = Vec::from_iter((0..entries).flat_map(|a| met[a][..a].to_vec()));
        let spread = |counts: &[usize]| counts.iter().max().unwrap() - counts.iter().min().unwrap();
        assert!(games.iter().all(|&count| count >= 200) && spread(&games) <= 8, "{games:?}");
        assert!(spread(&meetings) <= 4 && !meetings.contains(&0), "{meetings:?}");
    }
    let owners = [0, 0, 0, 1];
    let sittings = schedule(&owners, &[2, 3], 10, &mut Seed::from(1).dice());
    assert!(
        sittings.len() >= 15
            && sittings.iter().all(|sitting| sitting.seats.contains(&3) && sitting.table == 0)
    );
}
