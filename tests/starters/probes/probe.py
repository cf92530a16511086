import random
import time

import bot


def play(observation, turn_ms):
    if "probe" not in observation:
        return bot.play(observation, turn_ms)
    start = time.monotonic()
    while time.monotonic() < start + 0.02:
        pass
    print("drew", random.random(), end=" é")
    return explode()


def explode():
    raise ValueError("on purpose")
