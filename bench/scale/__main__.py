"""Times each case of cases.txt at both sizes of its world. Arguments choose worlds.

Prints a JSON line for each: its name, both sizes of its job, and both times in ms. That is CPU
time, or wall time where a server does the work, and the least of a few runs.
"""

import contextlib
import glob
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from string import Template

import agon
import loops
from worlds import AGON, DRIFTER, PROJECT, WORLDS

MOST_RUNS = 19
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def clock_for(case: str) -> Callable[[], float]:
    return cpu if case.startswith(("agon", "py")) and "$url" not in case else time.perf_counter


# For all of a case's runs, unless the first takes longer. Wall time varies more.
SECONDS = {cpu: 0.5, time.perf_counter: 3.0}


class Side:
    """A world at one size."""

    def __init__(self, folder: Path, world: str, size: int, servers: contextlib.ExitStack) -> None:
        self.folder, self.servers, self.runs = folder / f"{world}-{size}", servers, 0
        self.folder.mkdir()
        os.chdir(self.folder)
        self.names = {"1": 1, "size": size, "drifter": DRIFTER} | WORLDS[world][0](size)

    def time(self, case: str, run: int) -> float:
        os.chdir(self.folder)
        self.runs += 1
        line = Template(case).substitute(self.names, run=run, new=f"new-{self.runs}")
        verb, rest = line.split(" ", 1)
        clock = clock_for(case)
        start = clock()
        if verb == "py":
            eval(rest, {"agon": agon} | vars(loops))
        elif verb == "agon":
            self.command(rest)
        elif verb == "serve":
            self.serve(rest)
        else:
            self.request(verb, *rest.split(" ", 1))
        return clock() - start

    def command(self, line: str) -> None:
        words = [name for word in line.split() for name in glob.glob(word) or [word]]
        token = {"AGON_TOKEN": str(self.names.get("token", ""))}
        subprocess.run(
            [AGON, *words], env=os.environ | token, stdout=subprocess.DEVNULL, check=True
        )

    def serve(self, line: str) -> None:
        command = [AGON, "--json", *line.split()]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.servers.enter_context(server)
        self.servers.callback(server.kill)
        assert server.stdout
        self.names["url"] = json.loads(server.stdout.readline())["url"].split("#")[0].rstrip("/")

    def request(self, method: str, path: str, body: str = "") -> None:
        headers = {"Content-Type": "application/json"}
        if "token" in self.names:
            headers["Authorization"] = f"Bearer {self.names['token']}"
        url = f"{self.names['url']}{path}"
        request = urllib.request.Request(url, body.encode() or None, headers, method=method)
        with DIRECT.open(request) as reply:
            # A stream of events has no end.
            while reply.read1(1 << 20) and not path.endswith("events"):
                pass


def measure(sides: list[Side], job: str, case: str) -> None:
    most = 1 if job == "-" or case.startswith("once ") else MOST_RUNS
    case = case.removeprefix("once ")
    runs: list[list[float]] = []
    while len(runs) < most and sum(map(sum, runs)) < SECONDS[clock_for(case)]:
        runs.append([side.time(case, len(runs) + 1) for side in sides])
    if job != "-":
        times = [1e3 * min(each) for each in zip(*runs, strict=True)]
        print(json.dumps([case, [side.names[job] for side in sides], times]), flush=True)


def main(chosen: list[str]) -> None:
    table = Path(__file__).with_name("cases.txt").read_text()
    _, *parts = re.split(r"^\[(\w+)\]$", table, flags=re.MULTILINE)
    with tempfile.TemporaryDirectory(dir=PROJECT / "target") as folder:
        for world, cases in zip(parts[::2], parts[1::2], strict=True):
            if chosen and world not in chosen:
                continue
            with contextlib.ExitStack() as servers:
                sides = [Side(Path(folder), world, size, servers) for size in WORLDS[world][1:]]
                about = " to ".join(str(side.names["about"]) for side in sides)
                print(json.dumps(f"{world}: {about}"), flush=True)
                for line in cases.strip().splitlines():
                    measure(sides, *line.split(maxsplit=1))


if __name__ == "__main__":
    main(sys.argv[1:])
