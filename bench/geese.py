"""Prints the CPU microseconds that kaggle-environments spends on one call of a trivial agent."""

import random
import time

from kaggle_environments import make


def main() -> None:
    calls = 0

    def goose(_observation: object) -> str:
        nonlocal calls
        calls += 1
        return "EAST"

    random.seed(1)
    # Without hunger the games are long, so their set-up counts for little.
    arena = make("hungry_geese", configuration={"hunger_rate": 1000})
    start = time.process_time()
    while calls < 2000:
        arena.run([goose] * 4)
    print((time.process_time() - start) * 1e6 / calls)


if __name__ == "__main__":
    main()
