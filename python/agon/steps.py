"""What a step of a VectorEnv returns. R is the number of rows, and N the most ants in any."""

from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from agon._native import Replay

Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]

Inputs = dict[str, Any]
"""By name: a tensor input as one array, padded with zeros; a JSON input as a list."""


class Rows(TypedDict):
    """Describes the inputs that it comes with."""

    row: Ints
    env: Ints
    seat: Ints
    turn: Ints
    active: Flags
    """False for a seat that is not to move. Its inputs are zeros, and its actions are not read."""
    mask: Flags
    """[R, N]: True for an ant, and False for padding."""
    ids: Ints
    """[R, N]: each ant's id, or -1."""
    previous: Ints
    """[R, N]: each ant's row on the previous turn, or -1."""
    lengths: dict[str, Ints]
    """Each named axis of the inputs, without its padding."""


class Info(Rows):
    """The keys below describe the turn that was just played, even where a new match has begun."""

    scores: Ints
    """[R, seats]: the row's own first, and then those of the seats after it."""
    rank: Ints
    """From 1 where the match has ended, and otherwise 0."""
    events: dict[str, Ints]
    final_obs: Inputs | None
    """For only the rows that were terminated or truncated, what they would have been given next."""
    final_info: Rows | None
    fallbacks: dict[int, str]
    """By row, why it played the fallback."""
    replays: dict[int, Replay]
    """By environment, the matches that ended."""


Step = tuple[Inputs, NDArray[np.float32], Flags, Flags, Info]
