"""Sends the nearest ant to each enemy hill and food. The others walk straight on, to explore.

To do better: avoid `foes`, remember enemy hills, and head for what has not been seen.
Import at the top of a file only: a turn has no files to import from.
"""

import random
import time
from collections import deque
from typing import NotRequired, TypedDict

Cell = tuple[int, int]

LETTERS = "NESW"  # a heading is an index into this
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
REACH = 12  # the most steps that an ant walks to a target


class Observation(TypedDict):
    size: list[int]  # rows, columns
    mine: list[list[int]]  # row, column
    foes: list[list[int]]  # row, column, owner
    food: list[list[int]]
    hills: list[list[int]]  # row, column, owner; 0 is this seat
    water: dict[str, list[int]]  # "rle": value, count, value, count...
    ant_memory: NotRequired[list[int | None]]  # absent on the first turn


class Board:
    def __init__(self, seen: Observation) -> None:
        self.rows, self.cols = seen["size"]
        runs = seen["water"]["rle"]
        self.water = b"".join(bytes([runs[i]]) * runs[i + 1] for i in range(0, len(runs), 2))

    def step(self, cell: Cell, heading: int) -> Cell:
        down, right = STEPS[heading]
        return (cell[0] + down) % self.rows, (cell[1] + right) % self.cols

    def is_land(self, cell: Cell) -> bool:
        return not self.water[cell[0] * self.cols + cell[1]]

    def nearest(self, target: Cell, idle: set[Cell]) -> tuple[Cell, int] | None:
        """The idle ant with the shortest walk to the target, and its first heading."""
        queue, reached = deque([(target, 0)]), {target}
        while queue:
            cell, steps = queue.popleft()
            for heading in range(4):
                near = self.step(cell, heading)
                if near in idle:
                    return near, (heading + 2) % 4
                if steps + 1 < REACH and near not in reached and self.is_land(near):
                    reached.add(near)
                    queue.append((near, steps + 1))
        return None


def play(observation: Observation, turn_ms: int) -> dict[str, object]:
    """Takes the inputs that agent.yaml names, and gives its outputs."""
    deadline = time.monotonic() + turn_ms / 1000 / 4
    board = Board(observation)
    ants = [(row, col) for row, col in observation["mine"]]
    food = [(row, col) for row, col in observation["food"]]
    hills = [(row, col) for row, col, owner in observation["hills"] if owner != 0]
    remembered = dict(zip(ants, observation.get("ant_memory", []), strict=False))

    idle = set(ants)
    for target in hills + food:
        if time.monotonic() > deadline:
            break
        if found := board.nearest(target, idle):
            idle.remove(found[0])
            remembered[found[0]] = found[1]
    print(f"{len(idle)} of {len(ants)} ants explore")  # goes to the log

    # Two ants on one cell both die, and food blocks a step.
    taken = set(ants + food)
    orders, headings = [], []
    for ant in ants:
        first = remembered.get(ant)
        if first is None or (ant in idle and random.randrange(20) == 0):
            first = random.randrange(4)
        order, heading, side = "-", first, random.choice([1, 3])
        for turn in (0, side, 4 - side, 2):
            heading = (first + turn) % 4
            to = board.step(ant, heading)
            if board.is_land(to) and to not in taken:
                taken.remove(ant)
                taken.add(to)
                order = LETTERS[heading]
                break
        orders.append(order)
        headings.append(heading)
    return {"orders": orders, "ant_memory": headings}
