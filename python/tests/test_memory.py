"""Memory, carried by the arena's rules or held by the trainer."""

import agon
import numpy as np
import pytest
from tools import NETWORKS, SMALL, manifest, roam, same, stay

PER_ANT = NETWORKS / "per-ant-memory.yaml"
NOTES = {
    "inputs": {"kept": {"adapter": ".memory"}},
    "outputs": {"orders": {}, "memory": {}},
}


def test_the_trainer_can_hold_what_the_arena_would_carry():
    terms = {"size": SMALL, "seed": 1, "turns": 70}
    carried = agon.VectorEnv("ants", 4, PER_ANT, "builtin:forager", **terms)
    held = agon.VectorEnv("ants", 4, PER_ANT, "builtin:forager", carry_memory=False, **terms)
    (inputs, info), _ = carried.reset(), held.reset()
    state, births, deaths, ends = inputs["state"], 0, 0, 0
    for _ in range(150):
        state = state + 1 + info["ids"][..., None].astype(np.float32)
        moves, before = roam(info), info["ids"]
        inputs, _, _, _, info = carried.step(moves, memory={"ant_memory": state})
        bare, _, _, _, about = held.step(moves, memory={"ant_memory": state})
        state = agon.follow(state, about["previous"])
        same(state, inputs["state"])
        assert not bare["state"].any()
        old = info["previous"] >= 0
        assert (np.take_along_axis(before, info["previous"], 1) == info["ids"])[old].all()
        births += info["events"]["births"].sum()
        deaths += info["events"]["deaths"].sum()
        ends += len(info["replays"])
    assert births and deaths and ends


def test_rows_come_back_as_written_without_follow():
    inputs = {"rows": {"tensor": "i64[M]", "adapter": ".ant_memory // []"}}
    outputs = {"orders": {}, "ant_memory": {"tensor": "i64[N]"}}
    env = agon.VectorEnv(
        "ants", 3, manifest({"inputs": inputs, "outputs": outputs}), size=SMALL, seed=2
    )
    _, info = env.reset()
    for _ in range(30):
        written = info["ids"] + 1
        inputs, _, _, _, info = env.step(roam(info), memory={"ant_memory": written})
        same(inputs["rows"], written)


def test_an_axis_that_is_as_long_as_the_ants_by_chance_is_not_cut():
    outputs = {"orders": {}, "memory": {"tensor": "i64[K]"}}
    env = agon.VectorEnv("ants", 4, manifest({"outputs": outputs}), seed=1)
    _, info = env.reset()
    assert not info["mask"].all()
    same(env.step(stay(info), memory={"memory": info["ids"]})[0]["memory"], info["ids"])


def test_memory_is_a_seats_own_and_stays_until_the_match_ends():
    env = agon.VectorEnv("ants", 1, manifest(NOTES), size=SMALL, seed=1, turns=5, strict=False)
    inputs, info = env.reset()
    assert inputs["kept"] == [None, None]
    legal = [["-"] * ants for ants in info["mask"].sum(1)]
    assert env.step({"orders": legal, "memory": ["a", {"b": 1}]})[0]["kept"] == ["a", {"b": 1}]
    assert env.step({"orders": legal})[0]["kept"] == ["a", {"b": 1}]
    # A fallback leaves it as it was.
    assert env.step({"orders": [legal[0], 7], "memory": ["c", "d"]})[0]["kept"] == ["c", {"b": 1}]
    inputs, _, _, _, info = env.step({"orders": legal, "memory": ["e", "f" * 300_000]})
    assert inputs["kept"] == ["e", {"b": 1}] and "memory_too_large" in info["fallbacks"][1]
    inputs, _, _, _, info = env.step({"orders": legal, "memory": np.array([1, 2])})
    assert inputs["kept"] == [None, None] and info["final_obs"]["kept"] == [1, 2]


def test_the_class_caps_it():
    env = agon.VectorEnv("ants", 2, PER_ANT, class_="feather")
    inputs, info = env.reset()
    with pytest.raises(agon.SeatError, match="environment 0, seat 0, turn 1: memory_too_large"):
        env.step(stay(info), memory={"ant_memory": inputs["state"]})


def test_it_is_copied_out_of_the_trainers_array():
    env = agon.VectorEnv("ants", 1, NETWORKS / "board-memory.yaml", size=SMALL)
    inputs, info = env.reset()
    written = inputs["state"] + 2
    env.step(stay(info), memory={"memory": written})
    written[:] = 0
    assert (env.step(stay(info))[0]["state"] == 2).all()


def test_without_adapters_a_tensor_memory_is_an_input_of_its_own():
    env = agon.VectorEnv("ants", 1, "builtin:raider", size=SMALL)
    inputs, info = env.reset()
    assert inputs["observation"][0]["size"] == list(SMALL) and not inputs["memory"].size
    chart = np.full((2, *SMALL), 3, np.uint8)
    same(env.step(stay(info), memory={"memory": chart})[0]["memory"], chart)
