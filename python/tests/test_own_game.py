"""An organizer's own game, as a component."""

import agon
import numpy as np
import pytest
from tools import PROJECT, command, manifest

CYCLES = PROJECT / "guests/light-cycles.wasm"
NIM = PROJECT / "guests/rogue-game.wasm"


def test_without_a_manifest_it_sees_json_and_moves_by_number():
    env = agon.VectorEnv(CYCLES, 3, seed=1, options={"size": "9"})
    inputs, _ = env.reset()
    assert (env.game, agon.moves(CYCLES)) == ("light-cycles", ["N", "E", "S", "W"])
    before = [seen["you"] for seen in inputs["observation"]]
    inputs, rewards, terminated, _, _ = env.step(np.zeros(6, dtype=np.int64))
    assert [seen["you"] for seen in inputs["observation"]] == [[r - 1, c] for r, c in before]
    assert rewards.tolist() == [1] * 6
    assert not terminated.any()
    with pytest.raises(agon.SeatError, match="must be one of"):
        env.step(["up"] * 6)
    replays = {}
    while 0 not in replays:
        replays = env.step(["N"] * 6)[4]["replays"]
    replays[0].save("m.replay")
    assert command("verify", "m.replay")["verified"]
    assert {orders for _, orders in agon.pairs("m.replay")} == {"N"}


def test_adapters_make_tensors_of_it():
    walls = {"tensor": "u8[H, W]", "adapter": ".size as $s | .walls | scatter($s)"}
    env = agon.VectorEnv(CYCLES, 2, manifest({"inputs": {"walls": walls}}, "light-cycles"), seats=4)
    inputs, _ = env.reset()
    assert inputs["walls"].shape == (8, 25, 25)
    assert inputs["walls"][0].sum() == len(env.observations(0)[0]["walls"])


def test_in_a_game_of_turns_one_row_is_active():
    env = agon.VectorEnv(NIM, 1, seed=2, options={"fault": "trap"})
    assert env.reset()[1]["active"].tolist() == [True, False]
    inputs, *_, info = env.step(np.array([2, 0]))
    assert (info["active"].tolist(), inputs["observation"]) == ([False, True], [None, {"pile": 18}])
    env.step(np.array([0, 0]))
    for _ in range(2):
        with pytest.raises(agon.Error, match="the game failed in `advance`"):
            env.step(np.array([0, 0]))
    assert env.reset()[0]["observation"][0] == {"pile": 21}


def test_it_has_no_spaces():
    with pytest.raises(agon.Error, match="use VectorEnv"):
        agon.parallel_env(CYCLES)
