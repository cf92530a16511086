"""Prints the CPU microseconds that kaggle-environments spends on one seat-turn of halite."""

import time

from kaggle_environments import make


def main() -> None:
    # Its best case: four seats share each step, no agent is called, and each has one idle ship.
    arena, seat_turns = make("halite", configuration={"randomSeed": 1}), 0
    arena.reset(4)
    start = time.process_time()
    while not arena.done:
        arena.step([{}] * 4)
        seat_turns += 4
    print((time.process_time() - start) * 1e6 / seat_turns)


if __name__ == "__main__":
    main()
