"""The games as PettingZoo parallel environments, on the default manifests."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from agon import _native, pictures
from agon.commands import PathLike
from agon.errors import Error
from agon.steps import Inputs, Rows
from agon.vector import Opponents, VectorEnv

ByAgent = dict[str, Any]


class Ants:
    """The seven planes in, and a move for every cell out, of which those under ants are read."""

    def __init__(self, inputs: Inputs) -> None:
        self.shape = inputs["board"].shape[1:]

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, self.shape, np.int8)

    def action_space(self) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(np.full(self.shape[1:], 5))

    def observe(self, inputs: Inputs, row: int) -> tuple[Any, ByAgent]:
        points = inputs["policy.at"][row, : inputs["board"][row, 0].sum()]
        return inputs["board"][row], {"mine": points}

    def act(self, actions: list[Any], infos: list[ByAgent]) -> object:
        def orders(action: Any, info: ByAgent) -> Any:
            if isinstance(action, np.ndarray) and action.shape == self.shape[1:]:
                return action[tuple(info["mine"].reshape(-1, 2).T)]
            return action

        return list(map(orders, actions, infos))

    def draw(self, board: str | None, state: str) -> str:
        return _native.draw_ants(board or "", state)

    def paint(self, board: str | None, state: str) -> NDArray[np.uint8]:
        return pictures.ants(self.draw(board, state))


class LandWars:
    """agon/manifests/land-wars.yaml describes the arrays, and the five choices."""

    CHOICES, CELLS = 5, 128

    def __init__(self, inputs: Inputs) -> None:
        pass

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            cells=spaces.Box(0, 9999, (127, 9), np.int16),
            clock=spaces.Box(1, 13, (2,), np.int8),
            relations=spaces.Box(-100, 100, (6, 6, 9), np.int8),
            legal=spaces.Box(0, 1, (self.CHOICES, self.CELLS), np.int8),
        )

    def action_space(self) -> spaces.Space[Any]:
        return spaces.MultiDiscrete([self.CELLS] * self.CHOICES)

    def observe(self, inputs: Inputs, row: int) -> tuple[Any, ByAgent]:
        own = {name: batch[row] for name, batch in inputs.items()}
        return own, {"action_mask": tuple(own["legal"])}

    def act(self, actions: list[Any], infos: list[ByAgent]) -> object:
        if any(isinstance(action, Mapping) for action in actions):
            return actions
        return {"policy": list(map(self._policy, actions))}

    def _policy(self, action: Any) -> object:
        cells = np.asarray(action)
        is_whole = cells.shape == (self.CHOICES,) and cells.dtype.kind in "iu"
        if not (is_whole and 0 <= cells.min() and cells.max() < self.CELLS):
            return ValueError(f"the action must be {self.CHOICES} integers below {self.CELLS}")
        return (cells[:, None] == np.arange(self.CELLS)).astype(np.float32)

    def draw(self, board: str | None, state: str) -> str:
        return _native.draw_land_wars(state)

    def paint(self, board: str | None, state: str) -> NDArray[np.uint8]:
        return pictures.land_wars(json.loads(state)["board"])


CODECS: dict[str, type[Ants | LandWars]] = {"ants": Ants, "land-wars": LandWars}


class ParallelGame(ParallelEnv, EzPickle):  # type: ignore[misc]
    """One match at a time. `parallel_env` makes it, and a pickle of it holds only its settings."""

    def __init__(self, game: str, render_mode: str | None, **settings: Any) -> None:
        EzPickle.__init__(self, game, render_mode, **settings)
        batch = VectorEnv(game, 1, autoreset=False, **settings)
        if batch.game not in CODECS:
            raise Error(f"{batch.game} has no Gymnasium spaces; use VectorEnv")
        modes = ["ansi", "human", "rgb_array"]
        if render_mode is not None and render_mode not in modes:
            raise Error(f"there is no render mode {render_mode!r}; choose from: {', '.join(modes)}")
        name = f"agon_{batch.game.replace('-', '_')}_v1"
        self.metadata = {
            "name": name,
            "render_modes": modes,
            "render_fps": 10,
            "is_parallelizable": True,
        }
        self.render_mode = render_mode
        self._batch = batch
        self._codec = CODECS[batch.game](batch.reset()[0])
        self._infos: ByAgent = {}
        trained = [number for number, player in enumerate(batch.players) if player is None]
        self.possible_agents = [f"player_{number}" for number in trained]
        self.agents: list[str] = []
        self.observation_spaces = {a: self._codec.observation_space() for a in self.possible_agents}
        self.action_spaces = {a: self._codec.action_space() for a in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: ByAgent | None = None
    ) -> tuple[ByAgent, ByAgent]:
        inputs, info = self._batch.reset(seed)
        self.agents = self.possible_agents[:]
        observations = self._observe(inputs, info)
        if self.render_mode == "human":
            self.render()
        return observations, {agent: dict(self._infos[agent]) for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self._infos:
            raise Error("no match has begun; call `reset` first")
        if not self.agents:
            return {}, {}, {}, {}, {}
        if unknown := [agent for agent in actions if agent not in self.possible_agents]:
            raise Error(f"there is no agent {unknown[0]!r}; choose from: {', '.join(self.agents)}")
        given = [actions.get(agent) for agent in self.possible_agents]
        before = [self._infos[agent] for agent in self.possible_agents]
        inputs, rewards, terminated, truncated, info = self._batch.step(
            self._codec.act(given, before)
        )

        observations = self._observe(inputs, info)
        if info["final_obs"] is not None and info["final_info"] is not None:
            observations |= self._observe(info["final_obs"], info["final_info"])
        rows = {agent: self.possible_agents.index(agent) for agent in self.agents}
        infos = {
            agent: self._infos[agent]
            | {"score": int(info["scores"][row, 0]), "rank": int(info["rank"][row])}
            | {"events": {name: int(counts[row]) for name, counts in info["events"].items()}}
            for agent, row in rows.items()
        }
        self.agents = [
            agent for agent, row in rows.items() if not (terminated[row] or truncated[row])
        ]
        if self.render_mode == "human":
            self.render()
        return (
            observations,
            {agent: float(rewards[row]) for agent, row in rows.items()},
            {agent: bool(terminated[row]) for agent, row in rows.items()},
            {agent: bool(truncated[row]) for agent, row in rows.items()},
            infos,
        )

    def render(self) -> str | NDArray[np.uint8] | None:
        """The whole board, without fog."""
        position = self._batch.position()
        if self.render_mode == "rgb_array":
            return self._codec.paint(*position)
        if self.render_mode == "human":
            print(self._codec.draw(*position))
        return self._codec.draw(*position) if self.render_mode == "ansi" else None

    def replay(self) -> _native.Replay:
        """The last match that ended."""
        return self._batch.replay()

    def _observe(self, inputs: Inputs, rows: Rows) -> ByAgent:
        observations = {}
        for index in np.flatnonzero(rows["active"]):
            agent, ants = self.possible_agents[rows["row"][index]], rows["mask"][index]
            observations[agent], info = self._codec.observe(inputs, int(index))
            self._infos[agent] = info | {
                "seat": int(rows["seat"][index]),
                "ids": rows["ids"][index, ants],
                "previous": rows["previous"][index, ants],
            }
        return observations


def parallel_env(
    game: str,
    *,
    render_mode: str | None = None,
    opponents: Opponents = None,
    seats: int | None = None,
    size: tuple[int, int] | None = None,
    map: PathLike | None = None,
    turns: int | None = None,
    options: Mapping[str, str] | None = None,
) -> ParallelGame:
    """A PettingZoo parallel environment for "ants" or "land-wars".

    `render_mode` is "ansi", "human" or "rgb_array". The rest are as for VectorEnv.
    """
    if isinstance(size, str) or isinstance(map, list | tuple):
        raise Error("a space has one shape; give one map or (rows, cols), or use VectorEnv")
    settings = {"seats": seats, "size": size, "map": map, "turns": turns, "options": options}
    return ParallelGame(game, render_mode, opponents=opponents, **settings)
