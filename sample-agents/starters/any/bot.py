"""Gives the same orders on every turn. They are legal at least in one opening."""

import json
from typing import Any


def play(observation: dict[str, Any], turn_ms: int) -> dict[str, Any]:
    """Takes the inputs that agent.yaml names, and gives its outputs."""
    print(f"it sees {list(observation)}, and has {turn_ms} ms")  # goes to the log
    return {"orders": json.loads("ORDERS")}
