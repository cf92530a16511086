"""Runs `agon` as a newcomer would, in a folder outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
AGON = Path(os.environ.get("AGON", PROJECT / "target/debug/agon")).absolute()
PYTHON_TOOLS = Path(sys.executable).parent
NODE_MODULES = PROJECT / "target/node/node_modules"
PROBES = Path(__file__).parent / "probes"

GAMES = ["ants", "land-wars"]
LANGUAGES = ["rust", "c", "cpp", "python", "javascript"]
ENVIRONMENT = os.environ | {
    "AGON_CACHE": str(PROJECT / "target/tmp/cache"),
    "ZIG_GLOBAL_CACHE_DIR": str(PROJECT / "target/tmp/zig"),
    "PATH": os.pathsep.join([str(PYTHON_TOOLS), str(NODE_MODULES / ".bin"), os.environ["PATH"]]),
}


def run(folder, *command, status=0, **environment):
    done = subprocess.run(
        command,
        cwd=folder,
        env=ENVIRONMENT | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def agon(folder, *arguments, **environment):
    return json.loads(run(folder, AGON, "--json", *arguments, **environment).stdout)


def refusal(folder, *arguments, **environment):
    done = run(folder, AGON, *arguments, status=2, **environment)
    assert done.stdout == ""
    return done.stderr


def new(parent, name, language, game="ants"):
    agon(parent, "new", "--game", game, "--lang", language, "--", name)
    return parent / name


def copy(agent, name):
    return shutil.copytree(agent, agent.with_name(name), symlinks=True)


def edit(path, old, new):
    """Keeps the file's time, as putting back an older copy would."""
    before, text = path.stat(), path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def call(agent, observation, *options):
    seen = agent.with_name(f"{agent.name}.json")
    seen.write_text(json.dumps(observation))
    return agon(agent, "call", ".", "--obs", seen, *options)


def ants_view(rows, cols, mine, **more):
    return {
        "size": [rows, cols],
        "mine": mine,
        "ids": list(range(len(mine))),
        "foes": [],
        "food": [],
        "hills": [],
        "water": {"rle": [0, rows * cols]},
        "vis": {"rle": [1, rows * cols]},
    } | more
