"""Positions as RGB arrays."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

SEATS = np.array(
    [
        *[(230, 70, 70), (70, 200, 90), (225, 110, 225), (60, 210, 220), (245, 140, 30)],
        *[(150, 120, 245), (240, 240, 240), (190, 220, 40), (200, 140, 100), (150, 150, 150)],
    ],
    dtype=np.uint8,
)
GROUND, WATER, GOLD, NEUTRAL = (36, 32, 28), (30, 70, 140), (255, 215, 0), (110, 110, 110)
CELL_PIXELS, HEX_PIXELS = 6, 16


def ants(text: str) -> NDArray[np.uint8]:
    """From the board as text. An ant is a small square, and a hill a ring of its colour."""
    *lines, _legend = re.sub("\x1b[^m]*m", "", text).splitlines()
    tiles = np.full((128, CELL_PIXELS, CELL_PIXELS, 3), GROUND, dtype=np.uint8)
    tiles[ord("%")] = WATER
    tiles[ord("*"), 2:-2, 2:-2] = GOLD
    for seat, colour in enumerate(SEATS):
        tiles[ord("a") + seat, 1:-1, 1:-1] = tiles[ord("0") + seat] = colour
        tiles[ord("0") + seat, 1:-1, 1:-1] = GROUND
    cells: NDArray[np.uint8] = tiles[np.array([list(line.encode()) for line in lines])]
    return cells.swapaxes(1, 2).reshape(len(lines) * CELL_PIXELS, -1, 3)


def land_wars(board: list[dict[str, Any]]) -> NDArray[np.uint8]:
    """A disc for each cell, which grows with its troops. A resource has a gold centre."""
    picture = np.full((25 * HEX_PIXELS, 28 * HEX_PIXELS, 3), GROUND, dtype=np.uint8)
    distances = (
        np.hypot(*np.mgrid[-HEX_PIXELS:HEX_PIXELS, -HEX_PIXELS:HEX_PIXELS] + 0.5) / HEX_PIXELS
    )
    for land in board:
        (q, r), owner = land["cell"], land["owner"]
        top, left = round((11.5 + 1.75 * r) * HEX_PIXELS), (13 + 2 * q + r) * HEX_PIXELS
        square = picture[top : top + 2 * HEX_PIXELS, left : left + 2 * HEX_PIXELS]
        colour = np.array(NEUTRAL) if owner is None else SEATS[owner]
        square[distances < 1] = colour // 2
        square[distances < min(1, land["troops"] ** 0.5 / 4)] = colour
        if land["resource"]:
            square[distances < 0.2] = GOLD
    return picture
