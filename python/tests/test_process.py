"""Signals, threads, forks, leaks and the `agon` command."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import agon
import pytest
from tools import AGON, PROJECT, SMALL, command, manifest, roam, same, stay

# Slow for as long as the memory says.
DAWDLER = {
    "inputs": {"x": {"tensor": "i32[]", "adapter": "last(range(.memory // 1))"}},
    "outputs": {"count": {}, "memory": {}},
    "orders": 'last(range(.count)) as $_ | $obs.mine | map("-")',
}


def interrupt(call):
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        call()
    timer.join()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_while_answers_are_read_plays_nothing(threads):
    env = agon.VectorEnv("ants", 500, manifest(DAWDLER), size=SMALL, threads=threads)
    env.reset()
    interrupt(lambda: env.step({"count": [1_000_000] * 1000}))
    assert (env.last()[4]["turn"] == 1).all()
    assert (env.step({"count": [1] * 1000})[4]["turn"] == 2).all()


def test_a_step_that_ctrl_c_stops_half_way_is_finished_by_the_next():
    env = agon.VectorEnv("ants", 100, manifest(DAWDLER), size=SMALL, threads=2)
    _, info = env.reset()
    interrupt(lambda: env.step(stay(info), memory={"memory": [100_000] * 200}))
    inputs, *_, info = env.step(None)
    assert (info["turn"] == 2).all() and (inputs["x"] == 99_999).all()


def test_ctrl_c_while_the_opponents_finish_a_match():
    env = agon.VectorEnv("ants", 1, None, ["builtin:raider"] * 7, seed=1, strict=False)
    env.reset()
    for _ in range(4):
        env.step([None])
    # The fifth strike forfeits the trainer's only seat.
    interrupt(lambda: env.step([None]))
    assert 5 < env.state()["turn"] < 1000
    assert env.reset()[1]["turn"][0] == 1


def test_other_threads_run_during_a_step_but_cannot_share_the_batch():
    env = agon.VectorEnv("ants", 20, manifest(DAWDLER), size=SMALL, threads=1)
    env.reset()
    stepping = threading.Thread(target=env.step, args=({"count": [200_000] * 40},))
    stepping.start()
    with pytest.raises(agon.Error, match="another thread"):
        while stepping.is_alive():
            time.sleep(0.002)
            env.observations()
    stepping.join()
    assert (env.last()[4]["turn"] == 2).all()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_makes_its_own_batch():
    inherited = agon.VectorEnv("ants", 4, seed=1, threads=2)
    expected = inherited.step(roam(inherited.reset()[1]))[0]["board"]
    if (child := os.fork()) == 0:
        status = 1
        try:
            with pytest.raises(agon.Error, match="fork"):
                inherited.reset()
            own = agon.VectorEnv("ants", 4, seed=1, threads=2)
            same(own.step(roam(own.reset()[1]))[0]["board"], expected)
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_an_array_is_the_callers_to_keep():
    with agon.VectorEnv("ants", 8, seed=1) as env:
        inputs, info = env.reset()
        kept = inputs.pop("board")[3]
        copy = kept.copy()
        for _ in range(5):
            info = env.step(roam(info))[4]
    same(kept, copy)


def test_nothing_leaks():
    line = [sys.executable, "bench/leaks.py", "10000"]
    printed = subprocess.run(line, cwd=PROJECT, capture_output=True, check=True).stdout
    early, late, blocks, later = map(int, printed.split())
    assert late < 1.02 * early and later < blocks + 100


def test_the_command_gives_what_the_function_gives():
    played = command(
        "match",
        "ants",
        "builtin:raider",
        "builtin:random",
        "--seed",
        1,
        "--turns",
        30,
        "--class",
        "middle",
    )
    assert played == agon.match(
        "ants",
        ["builtin:raider", "builtin:random"],
        seed=1,
        turns=30,
        class_="middle",
        out="m.replay",
    )
    assert agon.Replay.load("m.replay").summary == played
    assert (
        subprocess.run([*AGON, "verify", "none"], capture_output=True, check=False).returncode == 2
    )


def test_the_command_does_not_wait_for_numpy():
    line = [sys.executable, "-c", "import agon.__main__, sys; print('numpy' in sys.modules)"]
    assert subprocess.run(line, capture_output=True, check=True).stdout == b"False\n"


def test_agents_are_compiled_by_a_child_that_imports_nothing_from_the_working_folder():
    Path("agon.py").write_text("raise SystemExit(9)")
    # A custom section makes it new to the cache.
    wasm = (
        (PROJECT / "guests/reflex.wasm").read_bytes() + b"\0\x11\x10" + os.urandom(8).hex().encode()
    )
    Path("new.wasm").write_bytes(wasm)
    Path("agent.yaml").write_text("{agon: 1, name: new, game: ants, component: new.wasm}")
    before = os.times()
    agon.VectorEnv("ants", opponents=".")
    assert os.times().children_user > before.children_user


def test_ctrl_c_ends_the_command():
    line = [*AGON, "eval", "ants", *["builtin:raider"] * 2, "--no-stop", "--games", "100000"]
    with subprocess.Popen(
        line, stderr=subprocess.PIPE, env=os.environ | {"AGON_TRACE": "info"}
    ) as running:
        running.stderr.readline()
        running.send_signal(signal.SIGINT)
        assert running.wait(30) == -signal.SIGINT
