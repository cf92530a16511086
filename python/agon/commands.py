"""The `agon` command as functions. Each returns what its `--json` prints.

A keyword is the option of that name: `deadline_ms=50` is `--deadline-ms 50`, and `class_` is
`--class`. A list or a dict repeats its option, True is a flag, and None leaves it out.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agon.errors import Error

PathLike = str | os.PathLike[str]

# With -P, nothing in the working folder is imported.
COMMAND = [sys.executable, "-P", "-m", "agon"]


def match(
    game: PathLike,
    *agents: PathLike | Sequence[PathLike],
    seed: int | str | None = None,
    turns: int | None = None,
    map: PathLike | None = None,
    out: PathLike | None = None,
    **options: object,
) -> dict[str, Any]:
    """Plays one match. The agents come one by one or in a list, and `out` names its replay."""
    listed = [one for agent in agents for one in as_list(agent)]
    return _run("match", [game, *listed], seed=seed, turns=turns, map=map, out=out, **options)


def pack(agent: PathLike, out: PathLike, **options: object) -> dict[str, Any]:
    """Writes an agent or a network as one bundle."""
    return _run("pack", [agent], out=out, **options)


def evaluate(game: PathLike, a: PathLike, b: PathLike, **options: object) -> dict[str, Any]:
    """Says whether `a` is better than `b`, as `agon eval` does."""
    return _run("eval", [game, a, b], **options)


def as_list(paths: PathLike | Sequence[PathLike]) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _run(command: str, arguments: list[PathLike], /, **options: object) -> dict[str, Any]:
    flags = [flag for name, value in options.items() for flag in _flags(name, value)]
    line = [*COMMAND, command, "--json", *flags, "--", *arguments]
    run = subprocess.run(
        line, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False
    )
    if run.returncode == 0:
        printed: dict[str, Any] = json.loads(run.stdout)
        return printed
    # Lines of progress may come before the error.
    said = ("\n" + run.stderr).split("\nerror: ", 1)[-1].strip() or run.stdout.strip()
    if run.returncode in (1, 2):
        raise Error(said)
    raise RuntimeError(f"`agon {command}` ended with status {run.returncode}: {said}")


def _flags(name: str, value: object) -> Iterator[str]:
    option = "--" + name.rstrip("_").replace("_", "-")
    if isinstance(value, Mapping):
        yield from (f"{option}={key}={each}" for key, each in value.items())
    elif isinstance(value, list | tuple):
        yield from (f"{option}={each}" for each in value)
    elif value is True:
        yield option
    elif value is not None and value is not False:
        yield f"{option}={value}"
