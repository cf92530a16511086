"""Facts about a game, by its name."""

import json
from pathlib import Path

from agon import _native


def default_manifest(game: str) -> Path:
    """The manifest that is used when none is given. Copy it beside a network trained on it."""
    name, _, _ = _native.rules(game)
    return Path(__file__).with_name("manifests") / f"{name}.yaml"


def moves(game: str) -> list[str]:
    """The orders that a piece can be given, by number. Empty if the game's orders are no array."""
    _, _, each = _native.rules(game)
    return [json.loads(move) for move in each]
