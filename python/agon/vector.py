"""Many matches at once, stepped in Rust."""

import json
import operator
import os
import secrets
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, SupportsIndex, TypeVar

import numpy as np

from agon import _native
from agon import actions as _actions
from agon.commands import PathLike, as_list
from agon.errors import Error
from agon.games import default_manifest
from agon.steps import Info, Inputs, Step

Opponents = PathLike | Sequence[PathLike | None] | Mapping[int, PathLike] | None
Size = tuple[int, int] | Literal["any"] | None
State = TypeVar("State")


class VectorEnv:
    """`n` matches of a game, each followed by another as it ends.

    Every array has a row for each of the trainer's seats in each environment: `num_rows` in all,
    environment by environment.

    Args:
        game: "ants", "land-wars", or an organizer's own: its folder or .wasm file.
        n: The number of environments.
        manifest: Any AGENT. Only its adapters are used, so its model need not exist yet.
        opponents: Sandboxed agents. One takes every seat but the first. A list takes the last
            seats, or all of them in order if it has None for the trainer. A dict is by seat.
        seats: How many there are, if more than the game and the opponents need.
        seed: Environment `i` first plays `seed + i`. Default: a fresh one.
        size: The rows and columns of new Ants boards, or "any" for those of `agon match`.
            Default: the manifest's if it fixes them, or else about 64x96.
        map: A map file, or a list from which each match's seed picks one.
        turns: The turn limit.
        options: The game's own options.
        class_: The class whose limits apply.
        classes: A file of classes, in place of the built-in ones.
        carry_memory: If False, `memory` and `ant_memory` are dropped, for the trainer to hold.
        strict: If False, a fault of the trainer's plays the arena's fallback and raises nothing.
        autoreset: If False, an environment stays idle after its match, until `reset`.
        threads: Default: one for each core.
    """

    def __init__(
        self,
        game: PathLike,
        n: int = 1,
        manifest: PathLike | None = None,
        opponents: Opponents = None,
        *,
        seats: int | None = None,
        seed: int | None = None,
        size: Size = None,
        map: PathLike | Sequence[PathLike] | None = None,
        turns: int | None = None,
        options: Mapping[str, str] | None = None,
        class_: str = "open",
        classes: PathLike | None = None,
        carry_memory: bool = True,
        strict: bool = True,
        autoreset: bool = True,
        threads: int | None = None,
    ) -> None:
        self.game, fewest, _ = _native.rules(game)
        self.num_envs = _whole("n", n, 1, 20)
        self.players = _players(opponents, seats, fewest)
        """By seat, before any shuffle. None is the trainer."""
        self.num_rows = self.num_envs * self.players.count(None)
        if size is not None and map is not None:
            raise Error("a map has its own size; give `size` or `map`, not both")
        wishes: _native.Wishes = {
            "game": game,
            "manifest": default_manifest(game) if manifest is None else manifest,
            "players": self.players,
            "sides": _sides(size),
            "any_size": isinstance(size, str),
            "maps": None if map is None else as_list(map),
            "turns": None if turns is None else _whole("turns", turns, 1, 32),
            "options": dict(options or {}),
            "class_name": class_,
            "classes": classes,
            "strict": strict,
            "autoreset": autoreset,
        }
        seed = secrets.randbits(48) if seed is None else _whole("seed", seed, 0, 64)
        threads = None if threads is None else _whole("threads", threads, 1, 10)
        self._batch = _native.Batch(wishes, self.num_envs, seed, threads)
        self._is_tensor = self._batch.outputs()
        self._dropped = () if carry_memory else ("memory", "ant_memory")

    def reset(self, seed: int | None = None) -> tuple[Inputs, Info]:
        """Starts a new match everywhere. Without a seed, each environment goes on to its next."""
        step = self._batch.reset(None if seed is None else _whole("seed", seed, 0, 64))
        return step[0], step[4]

    def step(self, actions: object, memory: Mapping[str, object] | None = None) -> Step:
        """Plays one turn everywhere, and returns `inputs, rewards, terminated, truncated, info`.

        `actions` is a dict of the manifest's outputs, which its orders adapter then reads. Or it
        is the orders themselves: an integer array of moves, or a list with each row's JSON.
        `memory` holds any `memory` and `ant_memory` that go with orders.

        If an answer is at fault, this raises SeatError and nothing has been played.
        """
        orders, given = None, dict(memory or {})
        if isinstance(actions, Mapping):
            given.update(actions)
        else:
            orders = _actions.orders(actions)
        outputs = {}
        for name, value in given.items():
            if name in self._dropped:
                continue
            if name in self._is_tensor:
                outputs[name] = _actions.batched(value, is_tensor=self._is_tensor[name])
            else:
                ignored = f"the output `{name}` is ignored, since the manifest does not declare it"
                warnings.warn(ignored, stacklevel=2)
        return self._batch.step(outputs, orders)

    def last(self) -> Step:
        """The latest step again, to go on from after Ctrl-C. An unfinished one is finished."""
        return self._batch.last()

    def replay(self, env: int = 0) -> _native.Replay:
        """The last match that ended in an environment."""
        return self._batch.replay(_whole("env", env, 0, 32))

    def observations(self, env: int = 0) -> list[Any]:
        """What the game sent each of an environment's rows, or None if it is not to move."""
        sent = self._batch.observations(_whole("env", env, 0, 32))
        return [view and json.loads(view) for view in sent]

    def state(self, env: int = 0) -> dict[str, Any]:
        """The referee's view, without fog, as `agon inspect` prints it."""
        state: dict[str, Any] = json.loads(self.position(env)[1])
        return state

    def position(self, env: int = 0) -> tuple[str | None, str]:
        """The texts of the map, if the game has one, and of the state."""
        return self._batch.position(_whole("env", env, 0, 32))

    def close(self) -> None:
        """Frees the matches and the threads now, and not when it is collected."""
        self._batch.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def follow(state: State, previous: Any) -> State:
    """Puts a `[rows, ants, ...]` array or tensor in this turn's order, as `follow: ids` does.

    `previous` is `info["previous"]`. Newborns, padding and new matches get zeros. Gradients flow.
    """
    old: Any = state
    followed = old[np.arange(len(previous))[:, None], previous]
    followed[previous < 0] = 0
    return followed  # type: ignore[no-any-return]


def _players(opponents: Opponents, seats: int | None, fewest: int) -> list[PathLike | None]:
    if seats is not None:
        seats = _whole("seats", seats, 1, 10)
    if isinstance(opponents, str | os.PathLike):
        return [None, *[opponents] * ((seats or fewest) - 1)]
    if isinstance(opponents, Mapping):
        needed = max((_whole("a seat", seat, 0, 10) + 1 for seat in opponents), default=0)
        count = seats or max(fewest, needed)
        players = [opponents.get(seat) for seat in range(max(count, needed))]
    else:
        players = list(opponents or [])
        if None not in players:
            count = seats or max(fewest, len(players) + 1)
            players = [None] * (count - len(players)) + players
    if seats is not None and len(players) != seats:
        raise Error(f"the opponents need {len(players)} seats, not {seats}; leave `seats` out")
    return players


def _sides(size: Size) -> tuple[int, int] | None:
    match size:
        case None | "any":
            return None
        case (rows, cols):
            return _whole("rows", rows, 1, 32), _whole("cols", cols, 1, 32)
    raise Error(f'`size` is {size!r}; give (rows, cols) or "any"')


def _whole(name: str, value: SupportsIndex, least: int, bits: int) -> int:
    if isinstance(value, SupportsIndex) and least <= operator.index(value) < 1 << bits:
        return operator.index(value)
    raise Error(f"`{name}` is {value!r}; give a whole number from {least} to {(1 << bits) - 1}")
