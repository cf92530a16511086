"""Every mistake is named, and none spoils the batch."""

import pickle
from pathlib import Path

import agon
import numpy as np
import pytest
from tools import NETWORKS, SMALL, manifest, play_out, roam, same, stay


def changed(array, row, value):
    array = array.copy()
    array[row, 0] = value
    return array


def listed(info, row, orders):
    rows = [["-"] * ants for ants in info["mask"].sum(1)]
    rows[row] = orders
    return rows


def policy(info, *rest, dtype=np.float32):
    return {"policy": np.zeros((*info["mask"].shape, *rest), dtype)}


# The row that is named, words of the message, and the answer.
MISTAKES = [
    (5, "orders[0] is 5, but must be from 0 to 4", lambda info: changed(stay(info), 5, 5)),
    (2, "orders[0] is -1", lambda info: changed(stay(info), 2, -1)),
    (3, 'orders[0] is "up"', lambda info: listed(info, 3, ["up"])),
    (4, "there are 99 orders", lambda info: listed(info, 4, ["N"] * 99)),
    (1, "orders are null", lambda info: listed(info, 1, None)),
    (3, "JSON cannot express a set", lambda info: listed(info, 3, {1})),
    (2, "Out of range float", lambda info: listed(info, 2, [float("nan")])),
    (0, "must be an integer from 0 to 4", lambda info: stay(info).astype(float)),
    (0, "must be an integer from 0 to 4", lambda info: stay(info)[..., None]),
    (0, "must be an integer from 0 to 4", lambda info: stay(info)[:, 0]),
    (0, "there are 0 orders", lambda info: stay(info)[:, :0]),
    (4, "has 4 rows, but the batch has 6", lambda info: stay(info)[:4]),
    (5, "has 12 rows, but the batch has 6", lambda info: stay(info).repeat(2, 0)),
    (0, "has 0 rows", lambda info: None),
    (0, "has 0 rows", lambda info: "NESW--"),
    (0, "has 0 rows", lambda info: np.int64(3)),
    (0, "it is f32[", lambda info: policy(info, 4)),
    (0, "it is f64[", lambda info: policy(info, 5, dtype=np.float64)),
    (0, "it is float16, which no tensor is", lambda info: policy(info, 5, dtype=np.float16)),
    (0, "it is >f4, which no tensor is", lambda info: policy(info, 5, dtype=">f4")),
    (0, "at most 8 axes", lambda info: policy(info, *[1] * 9)),
    (0, "no input has a board of 32x24", lambda _: {"policy": np.zeros((6, 5, 32, 24), "f4")}),
    (0, "the output `policy` is missing", lambda info: {}),
]


def test_a_wrong_answer_names_its_seat_and_changes_nothing():
    env, twin = (agon.VectorEnv("ants", 3, size=SMALL, seed=1, turns=50) for _ in range(2))
    (_, info), _ = env.reset(), twin.reset()
    for row, words, answer in MISTAKES:
        with pytest.raises(agon.SeatError) as caught:
            env.step(answer(info))
        error = pickle.loads(pickle.dumps(caught.value))
        assert str(error).startswith(
            f"environment {row // 2}, seat {row % 2}, turn {info['turn'][row]}: "
        )
        assert words in str(error) and (error.env, error.seat) == divmod(row, 2)
        (inputs, *_, info), (expected, *_) = env.step(roam(info)), twin.step(roam(info))
        same(inputs["board"], expected["board"])
    ours, theirs = (play_out(each)[4]["replays"][0].summary for each in (env, twin))
    assert ours == theirs


def test_an_illegal_sheet_is_explained_or_falls_back():
    strict, lenient = (
        agon.VectorEnv("land-wars", 1, opponents="builtin:turtle", seed=1, strict=each)
        for each in (True, False)
    )
    (_, info), _ = strict.reset(), lenient.reset()
    with pytest.raises(agon.SeatError, match=f"seat {info['seat'][0]}.*objective"):
        strict.step([{}])
    with pytest.raises(agon.SeatError, match="no array of moves"):
        strict.step(np.zeros((1, 5), int))
    info = lenient.step([{}])[4]
    assert info["turn"][0] == 2 and "illegal_orders" in info["fallbacks"][0]


def test_an_input_adapter_that_fails_is_raised_once_and_then_falls_back():
    adapter = 'if .memory == 1 then error("no") else 5 end'
    body = {
        "inputs": {"x": {"tensor": "i8[]", "adapter": adapter}},
        "outputs": {"orders": {}, "memory": {}},
    }
    env = agon.VectorEnv("ants", 2, manifest(body), size=SMALL)
    _, info = env.reset()
    with pytest.raises(agon.SeatError, match="environment 1, seat 0, turn 2: adapter_error"):
        env.step(stay(info), memory={"memory": [0, 0, 1, 0]})
    inputs, *_, info = env.last()
    assert inputs["x"].tolist() == [5, 5, 0, 5] and info["active"].tolist() == [
        True,
        True,
        False,
        True,
    ]
    with pytest.raises(agon.SeatError, match="turn 3"):
        env.step(stay(info))
    assert list(env.step(None)[4]["fallbacks"]) == [2]


def test_an_adapter_runs_under_the_classs_fuel():
    Path("classes.yaml").write_text(
        "tiny: {size: 1 MiB, fuel: 1000000, deadline_ms: 1000, ram: 16 MiB}"
    )
    endless = manifest({"inputs": {"x": {"adapter": "last(repeat(1))"}}})
    with pytest.raises(agon.SeatError, match="out_of_fuel"):
        agon.VectorEnv("ants", 1, endless, class_="tiny", classes="classes.yaml").reset()


def test_an_undeclared_output_is_ignored_with_a_warning():
    env = agon.VectorEnv("ants")
    _, info = env.reset()
    with pytest.warns(UserWarning, match="`value` is ignored"):
        assert env.step(policy(info, 5) | {"value": 1})[4]["turn"][0] == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"game": "chess"}, "choose from: ants, land-wars"),
        ({"n": 0}, "`n` is 0"),
        ({"n": 1.5}, "`n` is 1.5"),
        ({"seed": -1}, "`seed` is -1"),
        ({"threads": 0}, "`threads` is 0"),
        ({"turns": 10**6}, "cannot last 1000000 turns"),
        ({"seats": 11}, "must be from 2 to 10"),
        ({"size": (8, 8)}, "`rows` is 8"),
        ({"size": "big"}, "`size` is 'big'"),
        ({"size": SMALL, "map": "x"}, "not both"),
        ({"map": "none.map"}, "none.map"),
        ({"map": []}, "is empty"),
        ({"map": __file__}, "test_mistakes.py: "),
        ({"manifest": "none.yaml"}, "there is no such agent"),
        ({"opponents": "random"}, "write builtin:random"),
        ({"opponents": "builtin:turtle"}, "this agent plays `land-wars`"),
        ({"opponents": NETWORKS / "per-ant.yaml"}, "there is no file"),
        ({"opponents": ["builtin:random"] * 2, "seats": 2}, "leave one for the trainer"),
        ({"opponents": {3: "builtin:random"}, "seats": 2}, "need 4 seats"),
        ({"class_": "opne"}, "did you mean `open`"),
        ({"options": {"immune": "x"}}, "no option `immune`"),
        ({"game": "land-wars", "size": SMALL}, "have one size"),
        ({"game": "land-wars", "manifest": NETWORKS / "per-ant.yaml"}, "this agent plays `ants`"),
        ({"game": "land-wars", "opponents": "builtin:llm=x"}, "needs a language model"),
    ],
)
def test_arguments_that_cannot_be_used(arguments, words):
    with pytest.raises(agon.Error) as caught:
        agon.VectorEnv(**{"game": "ants"} | arguments)
    assert words in str(caught.value)


def test_calls_out_of_order():
    env = agon.VectorEnv("ants", 2)
    for early in (lambda: env.step([]), env.last, env.state):
        with pytest.raises(agon.Error, match="call `reset` first"):
            early()
    with env:
        env.reset()
        with pytest.raises(agon.Error, match="no match has ended in environment 1"):
            env.replay(1)
        with pytest.raises(agon.Error, match="no environment 2"):
            env.state(2)
    with pytest.raises(agon.Error, match="closed"):
        env.reset()


def test_replays_and_commands_that_cannot_be_used():
    agon.match("ants", "builtin:random", "builtin:random", turns=2, out="m.replay")
    Path("cut.replay").write_bytes(Path("m.replay").read_bytes()[:50])
    failing = manifest({"inputs": {"x": {"adapter": "error"}}})
    for words, call in [
        ("truncated", lambda: agon.pairs("cut.replay")),
        ("no seat 2", lambda: agon.pairs("m.replay", 2)),
        ("no seat -1", lambda: agon.pairs("m.replay", -1)),
        ("plays `land-wars`", lambda: agon.pairs("m.replay", 0, "builtin:turtle")),
        ("seat 1, turn 1: adapter_error", lambda: next(agon.pairs("m.replay", 1, failing))),
        ("there is no such agent", lambda: agon.match("ants", "--help", "builtin:random")),
        ("unexpected argument '--colour'", lambda: agon.match("ants", "a", "b", colour=1)),
        ("there is no file", lambda: agon.pack(failing, "x.agon")),
    ]:
        with pytest.raises(agon.Error, match=words):
            call()
