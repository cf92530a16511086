"""The inputs of cases.txt. Each fills the working folder at one size, and returns its names."""

import json
import os
import random
import sqlite3
import subprocess
from collections.abc import Callable
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
AGON = os.environ["AGON"]
DRIFTER = PROJECT / "bench/drifter"
MIB = 1 << 20

Names = dict[str, object]


def agon(line: str) -> str:
    return subprocess.run([AGON, *line.split()], stdout=subprocess.PIPE, check=True).stdout.decode()


def match(turns: int, seats: int, rows: int, cols: int, rest: str, is_rich: bool) -> Names:
    """On a rich board, food everywhere makes the colonies grow at once."""
    agon(f"map new --players {seats} --rows {rows} --cols {cols} {rest} --out map.json")
    if is_rich:
        plan = json.loads(Path("map.json").read_text())
        runs = zip(plan["water"][::2], plan["water"][1::2], strict=True)
        cells = enumerate(wet for wet, count in runs for _ in range(count))
        land = [list(divmod(cell, cols)) for cell, wet in cells if not wet and cell % 7 == 0]
        plan["food"] = [at for at in land if at not in plan["hills"]]
        Path("map.json").write_text(json.dumps(plan))
    agents = " ".join([str(DRIFTER)] * seats)
    agon(f"match ants {agents} --map map.json --turns {turns} --seed 1 --out m.replay")
    seen = agon("inspect m.replay --seat 0")
    last = seen.splitlines()[turns - 1]
    Path("seen.json").write_text(last)
    ants = len(json.loads(agon(f"inspect m.replay --turn {turns}"))["ants"])
    names: Names = {"turns": turns, "seats": seats, "rows": rows, "cols": cols, "agents": agents}
    sizes = {"cells": rows * cols, "planes": rows * cols * seats, "view": len(last)}
    about = f"{turns} turns on {rows}x{cols}, {seats} seats, {ants} ants at the end"
    return names | sizes | {"seen": len(seen) * seats, "about": about}


def turns(count: int) -> Names:
    """The match lasts on this board."""
    names = match(count, 2, 64, 96, "--hills 4 --terrain maze --seed 6", False)
    Path("words.txt").write_text("unwanted")
    idle: list[object] = [{"moves": [], "new_food": []}] * count
    plan = {"rows": 16, "cols": 32, "players": 2, "water": [0, 512], "hills": [[3, 7], [11, 23]]}
    script = {"map": plan, "max_turns": count, "start": {"food": [[8, 0]]}, "turns": idle}
    Path("script.json").write_text(json.dumps(script))
    return names


def board(seats: int) -> Names:
    """Ten seats cannot be spaced evenly on 256x256."""
    for language in ("python", "javascript"):
        if not Path("..", language).exists():
            agon(f"new ../{language} --game ants --lang {language}")
            Path("..", language, "node_modules").symlink_to(Path(PROJECT, os.environ["NODE_PATH"]))
            agon(f"build ../{language}")
            agon(f"check ../{language}")
    network = PROJECT / "sample-agents/networks/apprentice"
    rows, cols, hills = (64, 96, 2) if seats == 2 else (256, 250, 4)
    names = match(300, seats, rows, cols, f"--hills {hills} --terrain cave --seed 4", True)
    return names | {"network": network}


def manifest_of(component: Path | str, rest: str = "") -> None:
    Path("agent.yaml").write_text(f"agon: 1\nname: a\ngame: ants\ncomponent: {component}\n{rest}")
    agon("match ants builtin:random builtin:random --turns 1 --seed 1 --out m.replay")
    Path("seen.json").write_text(agon("inspect m.replay --seat 0"))


def echo(inputs: str, outputs: str = "") -> None:
    """That agent answers with its inputs."""
    orders = 'inputs:\n  orders:\n    adapter: .mine | map("-")\n'
    ports = f"{orders}{inputs}outputs:\n  orders:\n  found:\n{outputs}"
    manifest_of(PROJECT / "guests/rogue.wasm", ports)


def memory(size: int) -> Names:
    port = f"  memory:\n    tensor: i8[{size}]\n"
    echo(f"{port}    adapter: .memory // zeros([{size}])\n", port)
    return {"about": f"{size / MIB:.1f} MiB"}


def manifest(inputs: int) -> Names:
    table = "".join(f"      def f{number}: [., {number}] | max;\n" for number in range(100))
    ports = [f"  plane{number}:\n    tensor: i8[H, W]\n" for number in range(inputs)]
    adapter = f"    adapter: |\n{table}      .size as $s | .mine | scatter($s; f99 | 1)\n"
    echo("".join(port + adapter for port in ports), "".join(ports))
    return {"about": f"{inputs} inputs, {Path('agent.yaml').stat().st_size >> 10} KiB"}


def league(game: str, settings: str) -> Names:
    quotas = "quotas: {requests_per_second: 100000, owners: 100000}"
    Path("league.yaml").write_text(f"agon: 1\nname: a\ngame: {game}\n{quotas}\n{settings}")
    agon(f"league init . --game {game}")
    return {"token": json.loads(agon("league token . --owner a --organizer --json"))["token"]}


def bundle(size: int) -> Names:
    """A custom section of noise, with its length in five bytes."""
    length = bytes(size >> shift & 127 | (shift < 28) << 7 for shift in range(0, 35, 7))
    section = b"\0" + length + b"\0" + random.Random(1).randbytes(size - 1)
    Path("a.wasm").write_bytes((PROJECT / "guests/drifter.wasm").read_bytes() + section)
    manifest_of("a.wasm")
    return league("ants", "") | {"about": f"{size / MIB:.1f} MiB"}


def field(entries: int, settings: str) -> Names:
    """One real upload, and copies of its rows."""
    names = league("ants", f"turns: 1\nseats: [2]\nmaps: []\nsignup: open\n{settings}")
    agon("league add . builtin:random --owner a")
    each = f"WITH n (i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {entries}) INSERT INTO"
    sqlite3.connect("store/league.db").executescript(f"""
        {each} owners SELECT i, 'owner-' || i, 'owner-' || i, i, 0 FROM n;
        {each} tokens SELECT i, i, i, 0, 0, NULL FROM n;
        {each} entries (id, owner, name) SELECT i, i, name FROM n, entries WHERE id = 1;
        {each} versions (id, owner, entry, number, state, class, bundle, bytes, hash, submitted)
            SELECT i, i, i, 1, state, class, bundle, bytes, hash, 0 FROM n, versions WHERE id = 1;
        UPDATE season SET roster = roster + 1""")
    return names | {"about": f"{entries} entries"}


def ladder(entries: int) -> Names:
    names = field(entries, "")
    agon(f"league run . --matches {entries // 5}")
    Path("roll.csv").write_text("name\n" + "".join(f"pupil-{n}\n" for n in range(entries)))
    return names | {
        "more": entries // 5 + 100,
        "about": f"{entries} entries, {entries // 5} matches",
    }


def series(games: int) -> Names:
    names = league("land-wars", "series: {schedule: continuous}")
    for number, kind in enumerate(["turtle", "expander", "diplomat"] * 3):
        component = PROJECT / f"guests/{kind}.wasm"
        text = (PROJECT / f"manifests/land-wars/{kind}.yaml").read_text()
        text = text.replace(f"name: {kind}", f"name: {kind}-{number}")
        Path("agent.yaml").write_text(text.replace(f"../../guests/{kind}.wasm", str(component)))
        agon("league add . agent.yaml --owner a")
    agon(f"league run . --matches {games}")
    return names | {"about": f"{games} games"}


# With the usual size and the large one.
WORLDS: dict[str, tuple[Callable[[int], Names], int, int]] = {
    "turns": (turns, 1000, 10_000),
    "board": (board, 2, 10),
    "batch": (lambda matches: {"about": f"{matches} matches"}, 64, 640),
    "memory": (memory, 64 * MIB // 10, 64 * MIB - 100),
    "bundle": (bundle, 63 * MIB // 10, 63 * MIB),
    "manifest": (manifest, 25, 250),
    "ladder": (ladder, 1000, 10_000),
    "final": (lambda entries: field(entries, "final_games: 4"), 100, 1000),
    "series": (series, 20, 200),
}
