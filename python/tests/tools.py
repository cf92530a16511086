"""What several tests need."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

PROJECT = Path(__file__).parents[2]
NETWORKS = PROJECT / "manifests/networks"
APPRENTICE = PROJECT / "sample-agents/networks/apprentice"
SMALL = (24, 32)
AGON = [sys.executable, "-m", "agon"]


def command(*arguments):
    """The JSON that a command prints."""
    line = [*AGON, *map(str, arguments), "--json"]
    run = subprocess.run(line, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    return json.loads(run.stdout)


def manifest(body, game="ants"):
    """Its model does not exist."""
    path = Path(f"manifest-{len(list(Path().iterdir()))}.yaml")
    path.write_text(
        json.dumps({"agon": 1, "name": "pupil", "game": game, "model": "no.onnx"} | body)
    )
    return path


def roam(info):
    """Moves that gather some food, and lose some ants."""
    return (info["ids"] + info["turn"][:, None] // 7) % 4


def stay(info):
    return np.full(info["mask"].shape, 4)


def same(given, expected):
    """Bit for bit."""
    expected = np.asarray(expected)
    assert (given.dtype, given.shape) == (expected.dtype, expected.shape)
    assert given.tobytes() == expected.tobytes()


def play_out(env, policy=roam):
    """The last step of the first environment's match."""
    step = env.last()
    while 0 not in step[4]["replays"]:
        step = env.step(policy(step[4]))
    return step


def three_colonies():
    """In a row, on open land without food to start with."""
    board = {
        "rows": 16,
        "cols": 48,
        "players": 3,
        "symmetry": {"dr": 0, "dc": 16},
        "water": [0, 768],
    }
    Path("three.json").write_text(
        json.dumps(board | {"hills": [[8, 0], [8, 16], [8, 32]], "food": []})
    )
    return "three.json"
