"""Seats, seeds, rewards and the ends of episodes."""

from collections import Counter

import agon
import numpy as np
import pytest
from tools import SMALL, command, manifest, play_out, roam, same, stay, three_colonies

RANDOM = "builtin:random"


@pytest.mark.parametrize(
    ("opponents", "seats", "players"),
    [
        (None, None, [None, None]),
        (None, 4, [None] * 4),
        (RANDOM, 3, [None, RANDOM, RANDOM]),
        ([RANDOM, RANDOM], None, [None, RANDOM, RANDOM]),
        ([RANDOM], 3, [None, None, RANDOM]),
        ([RANDOM, None], None, [RANDOM, None]),
        ({2: RANDOM}, None, [None, None, RANDOM]),
        ({0: RANDOM}, 5, [RANDOM, None, None, None, None]),
    ],
)
def test_any_seat_can_be_a_sandboxed_agent(opponents, seats, players):
    env = agon.VectorEnv("ants", 2, opponents=opponents, seats=seats, turns=3, seed=1)
    _, info = env.reset()
    trained = [seat for seat, player in enumerate(players) if player is None]
    assert info["seat"].tolist() == trained * 2
    assert info["env"].tolist() == [0] * len(trained) + [1] * len(trained)
    summary = play_out(env, stay)[4]["replays"][0].summary
    assert [seat["name"] for seat in summary["seats"]] == [
        "random" if player else "seven-planes" for player in players
    ]
    assert all(seat["generated"] == 3 for seat in summary["seats"])


def test_a_seed_decides_every_later_match_too():
    def seeds(env, seed):
        env.reset(seed)
        return [env.step(stay(env.last()[4]))[4]["replays"][1].summary["seed"] for _ in range(3)]

    env = agon.VectorEnv("ants", 2, turns=1, size=SMALL)
    first = seeds(env, 7)
    assert first[0] == "8" and len(set(first)) == 3
    assert not set(seeds(env, None)) & set(first)
    assert seeds(env, 7) == first


def test_the_turn_limit_truncates_and_leaves_the_final_observation():
    short, long = (agon.VectorEnv("ants", 2, size=SMALL, seed=3, turns=turns) for turns in (9, 99))
    for env in (short, long):
        env.reset()
    for _ in range(9):
        (inputs, _, terminated, truncated, info), later = (
            env.step(roam(env.last()[4])) for env in (short, long)
        )
    assert truncated.all() and not terminated.any()
    assert (
        (info["turn"] == 1).all() and (info["previous"] == -1).all() and (info["rank"] == 1).all()
    )
    same(info["final_obs"]["board"], later[0]["board"])
    for key in ("row", "turn", "mask", "ids", "previous"):
        same(info["final_info"][key], later[4][key])
    assert inputs["board"].tobytes() != later[0]["board"].tobytes()
    assert later[4]["final_obs"] is None and not later[4]["rank"].any()


def test_rewards_and_events_add_up_to_what_the_replay_shows():
    env = agon.VectorEnv("ants", 6, opponents="builtin:raider", size=SMALL, seed=1, autoreset=False)
    _, info = env.reset()
    opening, ants = info["scores"][:, 0], info["mask"].sum(1)
    totals, ends = Counter(), np.zeros(6, int)
    while info["active"].any():
        _, rewards, terminated, truncated, info = env.step(roam(info))
        totals.update(reward=rewards.copy(), **info["events"])
        ends += terminated
        assert not truncated.any()
    assert (ends == 1).all() and totals["kills"].any() and totals["hills_lost"].any()
    for number in range(6):
        state, seats = env.state(number), env.replay(number).summary["seats"]
        total = {name: counts[number] for name, counts in totals.items()}
        assert info["scores"][number].tolist() == [seat["score"] for seat in seats]
        assert opening[number] + total["reward"] == seats[0]["score"]
        assert total["food"] == total["births"] + state["hive"][0]
        assert ants[number] + total["births"] - total["deaths"] == sum(
            ant[2] == 0 for ant in state["ants"]
        )
        assert opening[number] - total["hills_lost"] == sum(hill[2] == 0 for hill in state["hills"])


def test_seats_that_die_are_terminated():
    env = agon.VectorEnv("ants", seats=3, map=three_colonies(), seed=1, turns=30)
    _, info = env.reset()
    while not info["replays"]:
        inputs, _, terminated, _, info = env.step([["E"], ["W"], ["-"]])
    # The two that met died together, which leaves a lone survivor.
    assert terminated.all() and info["rank"].tolist() == [2, 2, 1]
    assert info["events"]["kills"].tolist() == info["events"]["deaths"].tolist() == [1, 1, 0]
    assert info["final_info"]["mask"].sum(1).tolist() == [0, 0, 1]
    assert inputs["board"][:, 0].sum() == 3


def test_a_forfeit_ends_one_row_while_the_match_goes_on():
    env = agon.VectorEnv("ants", seats=3, map=three_colonies(), seed=1, turns=8, strict=False)
    env.reset()
    steps = [env.step([["-"], ["?"], ["-"]]) for _ in range(8)]
    assert [list(step[4]["fallbacks"]) for step in steps] == [[1]] * 5 + [[]] * 3
    assert [np.flatnonzero(step[2]).tolist() for step in steps] == [[]] * 4 + [[1]] + [[]] * 3
    assert (
        steps[5][4]["active"].tolist() == [True, False, True] and not steps[5][0]["board"][1].any()
    )
    assert steps[7][3].tolist() == [True, False, True] and steps[7][4]["rank"].tolist() == [1, 3, 1]


def test_the_opponents_finish_a_match_that_the_trainer_has_left():
    env = agon.VectorEnv(
        "ants", opponents=[RANDOM] * 2, map=three_colonies(), seed=1, turns=12, strict=False
    )
    env.reset()
    *_, (_, _, terminated, truncated, info) = (env.step([None]) for _ in range(5))
    assert terminated[0] and not truncated[0] and info["turn"][0] == 1
    assert info["replays"][0].summary["turns"] == 12


def test_land_wars_shuffles_its_seats_and_counts_its_battles():
    env = agon.VectorEnv("land-wars", 8, opponents="builtin:expander", seed=1)
    inputs, info = env.reset()
    assert len(set(info["seat"])) > 1
    seats, net, dice = info["seat"], 0, np.random.default_rng(1)
    for _ in range(12):
        policy = dice.random((8, 5, 128), np.float32) * inputs["legal"]
        inputs, rewards, terminated, _, info = env.step({"policy": policy})
        assert (rewards == info["events"]["captures"] - info["events"]["cells_lost"]).all()
        net += rewards
    assert terminated.all() and net.any()
    for number, seat in enumerate(seats):
        own = env.replay(number).summary["seats"][seat]
        assert (own["generated"], own["score"], own["rank"]) == (
            12,
            21 + net[number],
            info["rank"][number],
        )


def test_boards_come_from_the_manifest_or_from_a_list():
    fixed = manifest(
        {
            "inputs": {
                "x": {"tensor": "i8[1, 1, 20, 30]", "adapter": ".size as $s | .mine | scatter($s)"}
            }
        }
    )
    assert agon.VectorEnv("ants", 2, fixed).reset()[0]["x"].shape == (4, 1, 20, 30)
    for cols in (30, 40):
        command("map", "new", "--rows", 20, "--cols", cols, "--seed", 1, "--out", f"{cols}.map")
    _, info = agon.VectorEnv("ants", 16, map=["30.map", "40.map"], seed=1).reset()
    assert set(info["lengths"]["W"]) == {30, 40}


@pytest.mark.parametrize("seats", range(2, 11))
def test_the_default_board_suits_any_number_of_seats(seats):
    inputs, info = agon.VectorEnv("ants", 4, seats=seats, seed=seats).reset()
    assert (info["lengths"]["W"] == inputs["board"].shape[3]).all()
