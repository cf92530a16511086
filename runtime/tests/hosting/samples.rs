//! The built-in agents. `make bench` measures their strength over many more games.

use crate::*;

#[test]
fn each_beats_the_one_before() {
    for names in [["forager", "random"], ["raider", "forager"], ["scent", "random"]] {
        let agents = names.map(|name| builtin(&POOLED, name));
        let (mut wins, mut losses) = (0, 0);
        for seed in 5000..5010 {
            let seats = play_out(&POOLED, &agents, &class("middle"), seed, 500).summary.seats;
            assert!(seats.iter().all(|seat| seat.fallbacks.is_empty()), "{seats:?}");
            wins += usize::from(seats[0].rank < seats[1].rank);
            losses += usize::from(seats[0].rank > seats[1].rank);
        }
        assert!(wins > 0 && wins >= 4 * losses, "{names:?}: {wins} to {losses}");
    }
}

#[test]
fn all_play_on_the_largest_board_with_the_most_seats() {
    use agon_games::ants::map::Blueprint;
    let blueprint = Blueprint { rows: Some(250), cols: Some(250), ..Blueprint::for_players(10) };
    let map = Some(blueprint.generate(Seed::from(1)).unwrap().to_source());
    let setup =
        Setup { options: Default::default(), seats: 10, seed: Seed::from(1), turns: Some(20), map };
    let names = agon_runtime::builtins()
        .iter()
        .filter(|builtin| builtin.game == "ants")
        .map(|builtin| builtin.name);
    let agents = Vec::from_iter(names.cycle().take(10).map(|name| builtin(&POOLED, name)));
    let referee = Match::new(
        &Ants,
        &setup,
        &class("open"),
        agents.iter().map(|agent| agent.entrant()).collect(),
    );
    let replay = play(&POOLED, referee.unwrap(), &agents, Pace::InTurn, |_| Ok(())).unwrap();
    assert!(
        replay.summary.seats.iter().all(|seat| seat.generated > 0 && seat.fallbacks.is_empty())
    );
    assert_eq!(replay.header.limits.fuel, 14_000_000_000 * 62_500 / 16_384);
}
