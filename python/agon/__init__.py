"""Train agents on the Agon arena's own engine and adapters. docs/training.md is the guide."""

import importlib
from typing import TYPE_CHECKING

from agon import _native
from agon.commands import COMMAND, evaluate, match, pack
from agon.errors import Error, SeatError

if TYPE_CHECKING:
    from agon.games import default_manifest, moves
    from agon.parallel import parallel_env
    from agon.replays import Turn, pairs, turns
    from agon.vector import VectorEnv, follow

Replay = _native.Replay
__version__ = _native.VERSION
__all__ = [
    "Error",
    "Replay",
    "SeatError",
    "Turn",
    "VectorEnv",
    "default_manifest",
    "evaluate",
    "follow",
    "match",
    "moves",
    "pack",
    "pairs",
    "parallel_env",
    "turns",
]

# The `agon` command starts here too, and should not wait for NumPy or PettingZoo.
_LAZY = {
    "Turn": "replays",
    "VectorEnv": "vector",
    "default_manifest": "games",
    "follow": "vector",
    "moves": "games",
    "pairs": "replays",
    "parallel_env": "parallel",
    "turns": "replays",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'agon' has no attribute {name!r}")
        return getattr(importlib.import_module(f"agon.{_LAZY[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_LAZY]


_native.compile_through(COMMAND)
