"""Replays as data, for imitation."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agon._native import Lesson, Replay
from agon.commands import PathLike
from agon.errors import Error
from agon.games import shipped_manifest


class Turn(NamedTuple):
    """One call of one seat."""

    turn: int
    inputs: dict[str, Any]
    """By name, each in exactly its declared shape."""
    orders: Any
    """As the game reads them, or None for a fallback."""
    ids: NDArray[np.int64]
    previous: NDArray[np.int64]
    """Each ant's row on the previous turn, or -1."""


def turns(
    replay: Replay | PathLike, seat: int = 0, manifest: PathLike | None = None
) -> Iterator[Turn]:
    """Each turn on which a seat was called, as this manifest's input adapters make it.

    The manifest need not be that of the agent that played. A replay holds no memory, so its
    adapters see none.
    """
    if seat < 0:
        raise Error(f"there is no seat {seat}; seats count from 0")
    if not isinstance(replay, Replay):
        replay = Replay.load(replay)
    manifest = shipped_manifest(replay.summary["game"]) if manifest is None else manifest
    return map(Turn._make, Lesson(replay, seat, manifest))


def pairs(
    replay: Replay | PathLike, seat: int = 0, manifest: PathLike | None = None
) -> Iterator[tuple[dict[str, Any], Any]]:
    """The inputs and orders of each of a seat's turns that stood."""
    return (
        (one.inputs, one.orders) for one in turns(replay, seat, manifest) if one.orders is not None
    )
