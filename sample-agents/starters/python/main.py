"""Joins bot.py to Agon's `step` interface. `agon build` supplies the modules for that."""

import json
import sys
import traceback
from typing import Any

import wit_world
from componentize_py_types import Err
from wit_world.imports.types import Port, Value_Json

import bot


class WitWorld(wit_world.WitWorld):
    def step(self, inputs: list[Port]) -> list[Port]:
        try:
            outputs = bot.play(**{port.name: decode(port) for port in inputs})
            return [Port(name, Value_Json(json.dumps(value))) for name, value in outputs.items()]
        except Exception as error:
            traceback.print_exc()
            raise Err(f"{type(error).__name__}: {error}") from error
        finally:
            sys.stdout.flush()


def decode(port: Port) -> Any:
    """JSON is parsed. A tensor stays as it is, with its `dtype`, `shape` and `data`."""
    return json.loads(port.value.value) if isinstance(port.value, Value_Json) else port.value.value
