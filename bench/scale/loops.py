"""The training loops that cases.txt times."""

from typing import Any

import agon
import numpy as np


def walk(env: agon.VectorEnv, steps: int) -> None:
    _, info = env.reset()
    state = np.zeros((*info["mask"].shape, 8))
    for _ in range(steps):
        *_, info = env.step(info["ids"] & 3)
        state = agon.follow(state, info["previous"])
    env.observations()
    env.state()


def guess(env: agon.VectorEnv, steps: int) -> None:
    inputs, _ = env.reset()
    for _ in range(steps):
        inputs, *_ = env.step({"policy": np.asarray(inputs["legal"], np.float32)})


def wander(env: Any) -> None:
    env.reset(seed=1)
    for _ in range(10):
        env.step({name: np.zeros(env.action_space(name).shape, int) for name in env.agents})
    env.render()
