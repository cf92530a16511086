"""Runs each command of the tutorials, and holds it to what the page says."""

import re

import pytest
from workshop import AGON, ENVIRONMENT, NODE_MODULES, PROJECT, agon, run


def follow(page, folder):
    blocks = re.findall(r"```sh\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)
    path = f"{AGON.parent}:{ENVIRONMENT['PATH']}"
    return run(folder, "bash", "-ec", "".join(blocks), PATH=path).stdout


def test_the_organizers_tutorial(tmp_path):
    said = follow("games.md", tmp_path)
    assert said.count("cycles passes") == 2
    for words in ["verified", "rival is admitted", "bot is better", "passed: 20 matches"]:
        assert words in said
    assert agon(tmp_path, "inspect", "first.replay", "--seat", "0")[0]["size"] == [25, 25]
    agon(tmp_path, "match", "cycles", "rival", "rival", "--out", "new.replay")
    assert agon(tmp_path, "inspect", "new.replay", "--seat", "0")[0]["size"] == [15, 15]


@pytest.mark.parametrize("language", ["c", "cpp", "python", "javascript"])
def test_a_starter_for_an_organizers_game(tmp_path, language):
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    agon(tmp_path, "new", "bot", "--game", PROJECT / "guests/light-cycles.wasm", "--lang", language)
    agon(tmp_path, "build", "bot")
    assert agon(tmp_path, "check", "bot")["admitted"]


def test_the_authors_tutorial(tmp_path):
    said = follow("tutorial.md", tmp_path)
    for words in [
        "bot is admitted",
        "forager is better",
        "ants explore",
        "it follows the record",
        "the turn stands",
        "departs from the record",
        "bot against first.agon",
        "undecided after 10 games",
        "it plays as version 1",
    ]:
        assert words in said
    assert any((tmp_path / "losses").iterdir())
