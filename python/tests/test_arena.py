"""A batch gives what the arena gives, and plays as the arena plays."""

import json
import shutil
from pathlib import Path

import agon
import numpy as np
import onnxruntime
import pytest
from tools import APPRENTICE, NETWORKS, PROJECT, SMALL, command, manifest, play_out, roam, same

# Each input and output of the real agent goes to its log.
TELLTALE = """
agon: 1
name: telltale
game: ants
component: scent.wasm
inputs:
  board:
    tensor: i8[1, 7, H, W]
    adapter: |
      .size as $s | [zeros([8]) | sample] as $one_draw
      | [(.mine, .foes, .food, .hills, .hills | scatter($s)), (.water.rle, .vis.rle | rle_expand($s))]
      | [stack] | stack | (to_list | debug | empty), .
  scent:
    tensor: f32[1, 1, H, W]
    adapter: .memory // zeros([1, 1] + .size) | (to_list | debug | empty), .
outputs:
  policy: {tensor: "f32[1, 5, H, W]"}
  memory: {tensor: "f32[1, 1, H, W]"}
orders: |
  (.policy, .memory | to_list | debug | empty),
  (.policy | at($obs.mine) | sample | map(["N", "E", "S", "W", "-"][.]))
"""


@pytest.mark.parametrize("draws_early", [True, False])
def test_a_whole_match_with_memory_is_that_of_agon_match(draws_early):
    shutil.copy(PROJECT / "guests/scent.wasm", ".")
    text = TELLTALE if draws_early else TELLTALE.replace("| sample]", "]")
    Path("agent.yaml").write_text(text)
    command("map", "new", "--rows", 16, "--cols", 24, "--seed", 3, "--out", "small.json")
    terms = {"map": "small.json", "turns": 120, "seed": 5}
    played = agon.match("ants", "builtin:random", ".", logs="logs", **terms)
    assert played["turns"] > 20 and not played["seats"][1]["fallbacks"]

    env = agon.VectorEnv("ants", 1, ".", ["builtin:random", None], **terms)
    inputs, info = env.reset()
    for line in Path("logs/seat-1.jsonl").read_text().splitlines():
        told = [json.loads(entry)[1] for entry in json.loads(line)["log"].splitlines()]
        board, scent, policy, memory = (np.array(each, np.float32) for each in told)
        same(inputs["board"], board.astype(np.int8))
        same(inputs["scent"], scent)
        inputs, _, _, _, info = env.step({"policy": policy, "memory": memory})
    assert scent.any()
    assert info["replays"][0].summary["digest"] == played["digest"]


def test_the_sample_network_plays_the_same_match_here_as_packed():
    terms = {"seed": 11, "turns": 150}
    env = agon.VectorEnv("ants", 3, APPRENTICE, "builtin:forager", size="any", **terms)
    session = onnxruntime.InferenceSession(APPRENTICE / "net.onnx")
    (inputs, info), replays = env.reset(), {}
    while len(replays) < 3:
        policy = np.zeros((*info["mask"].shape, 5, 1, 1), np.float32)
        policy[info["mask"]] = session.run(None, {"patches": inputs["patches"][info["mask"]]})[0]
        inputs, _, _, _, info = env.step({"policy": policy})
        replays = info["replays"] | replays
    for number, replay in replays.items():
        played = agon.match("ants", APPRENTICE, "builtin:forager", turns=150, seed=11 + number)
        assert replay.summary["digest"] == played["digest"]


def test_the_sample_network_beats_random():
    agon.pack(APPRENTICE, "net.agon")
    result = agon.evaluate("ants", "net.agon", "builtin:random", seed=1, turns=600, keep=0)
    assert result["verdict"] == "a"


def test_a_model_with_at_is_given_and_read_as_its_packed_form_is():
    shutil.copy(PROJECT / "tests/networks/exports/trunk-dynamo.onnx", "net.onnx")
    shutil.copy(NETWORKS / "seven-planes.yaml", "agent.yaml")
    env = agon.VectorEnv("ants", 2, ".", size=SMALL, seed=2)
    inputs, info = env.reset()
    for _ in range(40):
        inputs, _, _, _, info = env.step(roam(info))
    for row, seen in enumerate(env.observations(0) + env.observations(1)):
        Path("seen.json").write_text(json.dumps(seen))
        command("call", ".", "--obs", "seen.json", "--npy", "npy")
        same(inputs["board"][row : row + 1], np.load("npy/board.npy"))
        same(
            inputs["policy.at"][row, info["mask"][row]],
            np.load(next(Path("npy").glob("policy?at.npy"))),
        )


def test_every_form_of_answer_plays_the_same_match():
    def dense(moves, inputs):
        policy = np.zeros((len(moves), 5, *inputs["board"].shape[2:]), np.float32)
        for row, ant in np.argwhere(moves >= 0):
            policy[row, moves[row, ant], *inputs["policy.at"][row, ant]] = 1
        return {"policy": policy}

    def ragged(moves, _):
        return [row[row >= 0] for row in moves]

    one_hot = np.eye(5, dtype=np.float32)
    forms = [
        lambda moves, _: moves,
        lambda moves, _: np.asfortranarray(moves.astype(np.int8)),
        ragged,
        lambda moves, _: [row.tolist() for row in ragged(moves, _)],
        lambda moves, _: [[agon.moves("ants")[move] for move in row] for row in ragged(moves, _)],
        lambda moves, _: {"policy": one_hot[moves]},
        lambda moves, _: {"policy": [one_hot[row] for row in ragged(moves, _)]},
        lambda moves, _: {"policy": [one_hot[row].tolist() for row in ragged(moves, _)]},
        dense,
    ]
    digests = set()
    for threads, form in enumerate(forms, 1):
        env = agon.VectorEnv("ants", 3, size="any", seed=4, turns=40, threads=threads)
        inputs, info = env.reset()
        for _ in range(40):
            inputs, _, _, _, info = env.step(form(np.where(info["mask"], roam(info), -1), inputs))
        digests.add(tuple(env.replay(number).summary["digest"] for number in range(3)))
    assert len(digests) == 1


def test_boards_of_several_sizes_are_padded_with_zeros():
    batch = agon.VectorEnv("ants", 40, size="any", seed=20)
    inputs, info = batch.reset()
    for _ in range(3):  # Later arrays reuse the memory of earlier ones.
        inputs["board"][:] = 7
        inputs, _, _, _, info = batch.step(roam(info))
    assert len(set(info["lengths"]["W"])) > 1
    for number in range(0, 40, 9):
        alone = agon.VectorEnv("ants", 1, size="any", seed=20 + number)
        own, about = alone.reset()
        for _ in range(3):
            own, _, _, _, about = alone.step(roam(about))
        rows, cols = (info["lengths"][axis][2 * number] for axis in "HW")
        pair = inputs["board"][2 * number : 2 * number + 2]
        same(pair[..., :rows, :cols], own["board"])
        assert pair.sum() == own["board"].sum()


def test_an_episode_is_a_replay_that_verifies_and_gives_the_same_arrays():
    env = agon.VectorEnv("ants", 2, opponents="builtin:raider", size=SMALL, seed=1, turns=60)
    inputs, info = env.reset()
    given = []
    while 1 not in info["replays"]:
        ants = info["mask"][1]
        given.append(
            (
                inputs["board"][1:],
                roam(info)[1, ants],
                info["ids"][1, ants],
                info["previous"][1, ants],
            )
        )
        inputs, _, _, _, info = env.step(roam(info))
    info["replays"][1].save("episode.replay")
    command("verify", "episode.replay")
    assert agon.Replay.load("episode.replay").summary == env.replay(1).summary
    for turn, (board, moves, ids, previous) in zip(
        agon.turns("episode.replay"), given, strict=True
    ):
        same(turn.inputs["board"], board)
        same(turn.ids, ids)
        same(turn.previous, previous)
        assert turn.orders == [agon.moves("ants")[move] for move in moves]


@pytest.mark.parametrize("game", ["ants", "land-wars"])
def test_a_recorded_seat_can_be_played_again_from_its_pairs(game):
    agents = ["raider", "forager"] if game == "ants" else ["diplomat", "expander", "turtle"] * 2
    agents, turns = [f"builtin:{name}" for name in agents], 80 if game == "ants" else None
    played = agon.match(game, agents, seed=9, turns=turns, out="match.replay")
    plain = manifest({"name": agents[0].removeprefix("builtin:")}, game)
    env = agon.VectorEnv(game, 1, plain, agents[1:], seed=9, turns=turns, size="any")
    inputs, info = env.reset()
    seat = int(info["seat"][0])
    sent = command("inspect", "match.replay", "--seat", seat)
    for (shown, orders), seen in zip(agon.pairs("match.replay", seat, plain), sent, strict=True):
        assert shown["observation"] == inputs["observation"][0] == seen
        inputs, _, _, _, info = env.step({"orders": [orders]})
    assert info["replays"][0].summary["digest"] == played["digest"]


def test_pairs_leave_out_fallbacks_and_turns_do_not():
    env = agon.VectorEnv("ants", strict=False, size=SMALL, seed=1, turns=4)
    env.reset()
    env.step([None, None])
    replay = play_out(env)[4]["replays"][0]
    assert [turn.orders is None for turn in agon.turns(replay, 1)] == [True, False, False, False]
    assert len(list(agon.pairs(replay, 1, NETWORKS / "per-ant-memory.yaml"))) == 3
