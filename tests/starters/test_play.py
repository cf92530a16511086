"""The ten starters play well enough, and pass their linters."""

import json

import pytest
from workshop import GAMES, LANGUAGES, PROJECT, agon, ants_view, call, run

each_language = pytest.mark.parametrize("language", LANGUAGES)


@each_language
def test_ants_beats_random(starter, language):
    for seed in "123":
        options = ["--seed", seed, "--turns", "400"]
        mine, theirs = agon(starter(language), "match", "ants", ".", "builtin:random", *options)[
            "seats"
        ]
        assert mine["fallbacks"] == {}
        assert mine["score"] > theirs["score"]


@each_language
def test_ants_keep_their_headings_and_walk_round_water_to_food(starter, language):
    headings = [0, 1, 2, 3] * 10
    mine = [[20 + 3 * (ant // 10), 3 * (ant % 10)] for ant in range(40)]
    water = {"rle": [0, 1, 1, 1, 0, 31, 1, 1, 0, 51 * 32 - 34]}
    seen = ants_view(51, 32, [[0, 0], *mine], food=[[0, 2]], water=water, ant_memory=[2, *headings])
    # The far side of the water is nearest by the wrapped row above.
    turn = call(starter(language), seen, "--seed", "1")
    assert turn["orders"][0] == "N"
    assert turn["outputs"]["ant_memory"] == ["NESW".index(order) for order in turn["orders"]]
    assert sum(map(int.__eq__, turn["outputs"]["ant_memory"][1:], headings)) >= 34
    assert turn["log"] == "40 of 41 ants explore\n"


@each_language
def test_ants_stop_searching_when_time_is_short(starter, language):
    # No food is within reach of an ant, so each search goes all the way.
    food = [[row, col] for row in range(40, 100) for col in range(0, 128, 8)]
    seen = ants_view(128, 128, [[0, 0]], food=food)
    full = call(starter(language), seen)["fuel"]
    short = call(starter(language), seen, "--fuel", str(min(full, 10**9) * 4 // 5))
    assert short["label"] is None, short["cause"]


@each_language
def test_land_wars_takes_land_and_remembers_attacks(starter, language, tmp_path):
    agent, replay = starter(language, "land-wars"), tmp_path / "m.replay"
    rivals = ["builtin:turtle", "builtin:diplomat", *["builtin:expander"] * 3]
    played = agon(agent, "match", "land-wars", ".", *rivals, "--seed", "1", "--out", replay)
    you = [seat["name"] for seat in played["seats"]].index(agent.name)
    rounds = agon(agent, "inspect", replay)[1:]
    slots = [state["slots"][you] for state in rounds]
    assert [(slot["source"], slot["repaired"]) for slot in slots] == [("model", False)] * 12

    battles = [battle for state in rounds[:-1] for battle in state["battles"]]
    assert any(battle["seat"] == you and battle["outcome"] == "captured" for battle in battles)
    attackers = [battle["seat"] for battle in battles if battle["defender"] == you]
    threats = {one["target"]: one["threat"] for one in slots[-1]["sheet"]["assessments"]}
    assert threats == {seat: min(100, 20 * attackers.count(seat)) for seat in threats}
    assert slots[-1]["sheet"]["messages"]


@pytest.mark.parametrize("game", GAMES)
def test_rust_is_clean(starter, game):
    agent, settings = starter("rust", game), PROJECT / "rustfmt.toml"
    run(agent, "cargo", "fmt", "--check", "--", "--config-path", settings)
    target = ["--target", "wasm32-wasip2", "--target-dir", starter("rust") / "target"]
    run(agent, "cargo", "clean", "--release", *target, "--package", "bot")
    run(agent, "cargo", "clippy", "--release", *target, "--", "-D", "warnings")


@pytest.mark.parametrize("game", GAMES)
def test_python_is_typed(game, tmp_path):
    agon(tmp_path, "new", ".", "--game", game, "--lang", "python")
    run(tmp_path, "componentize-py", "-d", PROJECT / "wit/agent.wit", "bindings", "bindings")
    options = ["--strict", "--follow-imports=silent", "--cache-dir", PROJECT / "target/mypy-bots"]
    run(tmp_path, "mypy", *options, "main.py", "bot.py", MYPYPATH="bindings")


@pytest.mark.parametrize("game", GAMES)
def test_javascript_is_typed(game, tmp_path):
    agon(tmp_path, "new", ".", "--game", game, "--lang", "javascript")
    options = {"strict": True, "checkJs": True, "noEmit": True, "target": "es2022"}
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    run(tmp_path, "tsc")
