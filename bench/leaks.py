"""Calls `step` so many times, with memory, an opponent, refused answers and replays on the way.

Prints the resident KiB after a fifth of them and after all, and then the same two counts
of Python's own blocks.
"""

import contextlib
import gc
import os
import subprocess
import sys

import agon
import numpy as np


def main(steps: int) -> None:
    manifest = "manifests/networks/per-ant-memory.yaml"
    env = agon.VectorEnv("ants", 1, manifest, "builtin:random", size=(24, 24), turns=50, seed=1)
    inputs, info = env.reset()
    readings = []
    for step in range(1, steps + 1):
        policy = np.eye(5, dtype=np.float32)[(info["ids"] + step // 4) % 5]
        if step % 10 == 0:
            with contextlib.suppress(agon.SeatError):
                env.step({"policy": policy[..., :4]})
        inputs, _, _, _, info = env.step({"policy": policy, "ant_memory": inputs["state"] + 1})
        for replay in info["replays"].values():
            assert replay.summary["seats"][0]["generated"] > 0
        if step in (steps // 5, steps):
            gc.collect()
            resident = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())]))
            readings.append((resident, sys.getallocatedblocks()))
    for early, late in zip(*readings, strict=True):
        print(early, late, sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
