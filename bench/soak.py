"""A league under use: good and broken agents, uploads and readers. `make soak` runs it.

The server's memory, descriptors and threads must end as they were once it was warm, and its audit
must pass. It reads /proc, so it needs Linux. Arguments: the `agon` binary, and the minutes.
"""

import contextlib
import io
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

GUESTS = Path(__file__).parents[1] / "guests"
SETTINGS = """{agon: 1, name: soak, game: ants, turns: 150, signup: open, limits: {fuel: 400000000},
  quotas: {uploads_per_day: 9999, requests_per_second: 9999, matches_per_day: 9999999}}"""
ACTS = ["spin", "panic", "recurse", "hoard", "exit", "refuse", "huge_answer", "not_json"]
ACTS += ["flood_forever", "leak_handles", "host_loop"]
OWNERS = 12
# What the last sixth of the run may have, over the third.
SLACK = {"MiB": (1.1, 0), "descriptors": (1, 4), "threads": (1, 4)}


def bundle(guest: str, manifest: dict[str, Any], salt: int) -> bytes:
    """A custom section makes each a component of its own, which is compiled afresh."""
    heading = {"agon": 1, "name": "entry", "game": "ants", "component": "a.wasm"}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("agent.yaml", json.dumps(heading | manifest))
        code = (GUESTS / f"{guest}.wasm").read_bytes()
        archive.writestr("a.wasm", code + b"\x00\x06\x01s" + salt.to_bytes(4))
    return packed.getvalue()


def upload(number: int) -> bytes:
    """Good, bad only once admission's 40 turns are over, bad at once, or no bundle at all."""
    act = ACTS[number % len(ACTS)]
    inputs = {
        "memory": {"adapter": "(.memory // 0) + 1"},
        "orders": {"adapter": '[.mine[] | ["N", "E", "S", "W"][.[0] % 4]]'},
        "act": {"adapter": f'if (.memory // 0) >= {0 if number % 5 == 3 else 50} then "{act}" end'},
    }
    inputs["act"]["adapter"] += ' | if type == "string" then . else "chatter" end'
    match number % 5:
        case 0:
            return bundle("random", {}, number)
        case 1:
            return bundle("forager", {"outputs": {"orders": {}, "memory": {}}}, number)
        case 2 | 3:
            outputs: dict[str, Any] = {"orders": {}, "memory": {}}
            return bundle("rogue", {"inputs": inputs, "outputs": outputs}, number)
    return random.randbytes(200_000)


class Visitors:
    def __init__(self, url: str) -> None:
        self.url, self.statuses, self.uploads = url, Counter[int](), itertools.count()
        names = [json.dumps({"name": f"owner-{number}"}).encode() for number in range(OWNERS)]
        self.tokens = [json.loads(self.ask("/api/v1/owners", name))["token"] for name in names]

    def ask(self, path: str, body: bytes | None = None, token: str = "", most: int = -1) -> bytes:
        headers = {"authorization": f"Bearer {token}"} if token else {}
        try:
            reply = urllib.request.urlopen(urllib.request.Request(self.url + path, body, headers))
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            self.statuses[reply.status] += 1
            return bytes(reply.read(None if most < 0 else most))

    def upload(self) -> None:
        number = next(self.uploads)
        self.ask("/api/v1/versions", upload(number), self.tokens[number % OWNERS])

    def read(self) -> None:
        last = json.loads(self.ask("/api/v1/standings"))["matches"]
        match, entry = random.randint(1, last + 1), random.randint(1, OWNERS)
        pages = ["/", "/metrics", "/api/v1/matches", f"/api/v1/entries/{entry}", "/site/matches"]
        pages += [f"/api/v1/matches/{match}/{part}" for part in ["replay", "seats/0/log"]]
        pages += [f"/site/matches/{match}/{part}" for part in ["heading", "lines", "lines?seat=1"]]
        self.ask(random.choice(pages), token=random.choice(self.tokens))

    def listen(self) -> None:
        """Hangs up on the stream of events."""
        self.ask("/api/v1/events", most=1)


def gauges(process: int) -> dict[str, float]:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    return {
        "MiB": int(status["RssAnon"].split()[0]) / 1024,
        "descriptors": len(list(Path(f"/proc/{process}/fd").iterdir())),
        "threads": int(status["Threads"]),
    }


def visit(url: str, process: int, seconds: float) -> tuple[Visitors, list[dict[str, float]]]:
    visitors, over, samples = Visitors(url), threading.Event(), []

    def repeat(act: Callable[[], None], pause: float) -> None:
        while not over.wait(pause):
            act()

    habits = [(visitors.upload, 4), (visitors.listen, 1), *[(visitors.read, 0.3)] * 3]
    threads = [threading.Thread(target=repeat, args=habit, daemon=True) for habit in habits]
    for thread in threads:
        thread.start()
    for _ in range(180):
        time.sleep(seconds / 180)
        samples.append(gauges(process))
    assert all(thread.is_alive() for thread in threads), "a request got no answer"
    over.set()
    for thread in threads:
        thread.join(30)
    return visitors, samples


def main(agon: Path, minutes: float) -> bool:
    def command(*words: str) -> Any:
        run = subprocess.run([agon, "--json", *words], capture_output=True, check=False)
        return json.loads(run.stdout)

    command("league", "init", "L", "--game", "ants")
    Path("L/league.yaml").write_text(SETTINGS)
    serve = ["env", "AGON_CACHE=cache", str(agon), "serve", "L", "--listen=127.0.0.1:0", "--json"]
    with (
        Path("log").open("w") as log,
        subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        try:
            url = json.loads(server.stdout.readline() if server.stdout else "")["url"]
            visitors, samples = visit(url, server.pid, 60 * minutes)
        finally:
            server.terminate()
    status, audit = command("league", "status", "L"), command("league", "audit", "L")
    table = subprocess.check_output([agon, "league", "export", "L"], text=True).splitlines()
    print(f"{audit['matches']} matches, {next(visitors.uploads)} uploads, {len(table) - 1} seats")
    print(f"responses: {dict(sorted(visitors.statuses.items()))}")
    verdicts = {
        "a clean exit": server.returncode == 0,
        "a clean audit": audit["passed"] and audit["matches"] > 0,
        "nothing parked": not status["parked"],
        "no server error": max(visitors.statuses) < 500,
        "some seats forfeited": any("true" in row for row in table),
    }
    for name, (times, plus) in SLACK.items():
        sixths = [
            statistics.median(one[name] for one in samples[at:][:30]) for at in range(0, 180, 30)
        ]
        verdicts[f"flat {name}: {' '.join(f'{one:.0f}' for one in sixths)}"] = (
            sixths[-1] <= times * sixths[2] + plus
        )
    for what, is_met in verdicts.items():
        print(f"  {'met' if is_met else 'MISSED':6} {what}")
    return all(verdicts.values())


if __name__ == "__main__":
    binary = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        sys.exit(not main(binary, float(sys.argv[2])))
