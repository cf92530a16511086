"""The loop of bench/src/training.rs, through Python.

Prints the wall and CPU microseconds of a seat-turn, and the number of moves that were made.
"""

import sys
import time

import agon
import numpy as np


def main(matches: int, steps: int, through_adapter: bool) -> None:
    env = agon.VectorEnv("ants", matches, "manifests/networks/seven-planes.yaml", seed=1)
    policies, made = np.eye(5, dtype=np.float32), 0
    _, info = env.reset()
    for step in range(-2, steps):
        if step == 0:
            wall, cpu = time.perf_counter(), time.process_time()
        moves = (info["ids"] + (step + 2) // 16) & 3
        made += int(np.count_nonzero(info["mask"]))
        _inputs, _, _, _, info = env.step({"policy": policies[moves]} if through_adapter else moves)
    for seconds in (time.perf_counter() - wall, time.process_time() - cpu):
        print(seconds * 1e6 / steps / env.num_rows)
    print(made)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "outputs")
