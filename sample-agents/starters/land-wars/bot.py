"""Puts every new troop behind the attack that wins most often, and warns its worst enemy.

To do better: make all three attacks, guard resource cells, and read the `messages`.
Import at the top of a file only: a turn has no files to import from.
"""

import random
import time
from typing import NotRequired, TypedDict

SEATS = 6
TRIALS = 100

Edge = TypedDict("Edge", {"from": list[int], "to": list[int], "spare": int, "defenders": int})


class Options(TypedDict):
    attack: list[Edge]


class Battle(TypedDict):
    seat: int
    defender: int | None


class Observation(TypedDict):
    """The part that is used here. `agon schema land-wars-observation` describes it all."""

    you: int
    allowance: int
    options: Options
    battles: list[Battle]  # last round's
    memory: NotRequired[list[int]]  # absent in the first round


def wins(troops: int, defenders: int) -> int:
    """How many trial battles the attacker wins."""
    return sum(
        troops + random.randint(1, 6) > defenders + random.randint(1, 6) for _ in range(TRIALS)
    )


def assess(seat: int, grudge: int) -> dict[str, int]:
    threat = min(100, 20 * grudge)
    return {
        "target": seat,
        "stance": -threat,
        "trust": 100 - threat,
        "threat": threat,
        "cooperate": 100 - threat,
        "attack": 50,
        "certainty": 50,
    }


def play(observation: Observation, turn_ms: int) -> dict[str, object]:
    """Takes the inputs that agent.yaml names, and gives its outputs."""
    deadline = time.monotonic() + turn_ms / 1000 / 4
    you, allowance = observation["you"], observation["allowance"]
    grudges = observation.get("memory", [0] * SEATS)
    for battle in observation["battles"]:
        if battle["defender"] == you:
            grudges[battle["seat"]] += 1

    best, most = None, 0
    for edge in observation["options"]["attack"]:  # a seat with no cells has none
        if time.monotonic() > deadline:
            break
        won = wins(edge["spare"] + allowance, edge["defenders"])
        if won > most:
            best, most = edge, won
    print(f"the best attack wins {most} of {TRIALS}")  # goes to the log

    others = [seat for seat in range(SEATS) if seat != you]
    sheet: dict[str, object] = {
        "objective": {"kind": "expand"},
        "assessments": [assess(seat, grudges[seat]) for seat in others],
        "strategy": "One strong attack each round.",
    }
    if best:
        troops = best["spare"] + allowance
        sheet["reinforce"] = [{"cell": best["from"], "troops": allowance}]
        sheet["attacks"] = [{"from": best["from"], "to": best["to"], "troops": troops}]
    enemy = max(others, key=lambda seat: grudges[seat])
    if grudges[enemy] > 0:
        sheet["messages"] = [{"to": enemy, "tone": "hostile", "text": "I am keeping count."}]
    return {"orders": sheet, "memory": grudges}
