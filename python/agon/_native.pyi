from collections.abc import Sequence
from typing import Any, Final, Self, TypedDict, final, type_check_only

from agon.actions import Batched
from agon.commands import PathLike
from agon.steps import Ints, Step

__all__ = [
    "VERSION",
    "Batch",
    "Lesson",
    "Replay",
    "compile_through",
    "draw_ants",
    "draw_land_wars",
    "rules",
    "run",
]

VERSION: Final[str]

def run(arguments: Sequence[str]) -> int: ...
def compile_through(command: Sequence[str]) -> None: ...
def rules(game: PathLike) -> tuple[str, int, list[str]]: ...
def draw_ants(map: str, state: str) -> str: ...
def draw_land_wars(state: str) -> str: ...

@type_check_only
class Wishes(TypedDict):
    game: PathLike
    manifest: PathLike | None
    players: list[PathLike | None]
    sides: tuple[int, int] | None
    any_size: bool
    maps: list[PathLike] | None
    turns: int | None
    options: dict[str, str]
    class_name: str
    classes: PathLike | None
    strict: bool
    autoreset: bool

@final
class Batch:
    def __new__(cls, wishes: Wishes, count: int, seed: int, threads: int | None) -> Self: ...
    def outputs(self) -> dict[str, bool]: ...
    def reset(self, seed: int | None) -> Step: ...
    def step(self, outputs: dict[str, Batched], orders: Batched | None) -> Step: ...
    def last(self) -> Step: ...
    def replay(self, env: int) -> Replay: ...
    def position(self, env: int) -> tuple[str | None, str]: ...
    def observations(self, env: int) -> list[str | None]: ...
    def close(self) -> None: ...

@final
class Replay:
    """A finished match."""

    @staticmethod
    def load(path: PathLike, game: PathLike | None = None) -> Replay:
        """Reads a replay file. `game` is an organizer's own, if this machine has not seen it."""

    def save(self, path: PathLike) -> None:
        """Writes a file that `agon verify` and `agon inspect` read."""

    @property
    def summary(self) -> dict[str, Any]:
        """The result, as `agon match --json` prints it."""

@final
class Lesson:
    def __new__(cls, replay: Replay, seat: int, manifest: PathLike | None) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[int, dict[str, Any], Any, Ints, Ints]: ...
