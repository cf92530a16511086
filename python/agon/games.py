"""Facts about a game, by its name."""

import json
from pathlib import Path
from typing import Any

from agon import _native
from agon.commands import PathLike


def shipped_manifest(name: str) -> Path | None:
    path = Path(__file__).with_name("manifests") / f"{name}.yaml"
    return path if path.exists() else None


def default_manifest(game: PathLike) -> Path | None:
    """The manifest that is used when none is given. Copy it beside a network trained on it.

    An organizer's own game has none, and its one input is the JSON `observation`.
    """
    return shipped_manifest(_native.rules(game)[0])


def moves(game: PathLike) -> list[Any]:
    """The orders that a piece can be given, by number. Empty if the game's orders are no moves."""
    _, _, each = _native.rules(game)
    return [json.loads(move) for move in each]
