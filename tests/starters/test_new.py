"""`agon new`."""

import shlex

import pytest
from workshop import AGON, agon, new, refusal, run

NEW = ["new", "bot", "--game", "ants", "--lang"]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        *[(same, same) for same in ["1st bot", 'it\'s "mine": #1', "null", "GAME", "-x", "蟻\\🐜"]],
        ("a/b/", "b"),
        ("x" * 70, "x" * 64),
        (" ", "agent"),
    ],
)
def test_any_folder_names_the_agent(tmp_path, folder, name):
    started = agon(tmp_path, "new", "--game", "ants", "--lang", "c", "--", folder)
    assert started["name"] == name
    run(tmp_path, AGON, *shlex.split(started["next"][0])[1:])
    played = agon(tmp_path / folder, "match", "ants", ".", "builtin:random", "--turns", "1")
    assert played["seats"][0]["name"] == name


@pytest.mark.parametrize(
    ("given", "language"),
    [("PY", "python"), ("js", "javascript"), ("C++", "cpp"), ("rs", "rust"), ("Rust", "rust")],
)
def test_spellings(tmp_path, given, language):
    started = agon(tmp_path, "new", ".", "--game", "Land-Wars", "--lang", given)
    assert (started["game"], started["language"]) == ("land-wars", language)
    assert started["name"] == tmp_path.name
    written = [str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*") if path.is_file()]
    assert sorted(written) == sorted(started["files"])


def test_it_prints_the_next_commands(tmp_path):
    assert run(tmp_path, AGON, *NEW, "python").stdout == (
        "wrote bot.py, main.py, agent.yaml, .gitignore in bot\n"
        "the agent's play is in bot.py\n\n"
        "next:\n  agon build bot\n  agon check bot\n  agon eval ants bot builtin:forager\n"
    )


def test_nothing_is_overwritten(tmp_path):
    agent = tmp_path / "bot"
    agent.mkdir()
    (agent / ".gitignore").write_text("mine")
    (agent / "main.py").symlink_to("nowhere")
    assert "bot: it already holds main.py\n" in refusal(tmp_path, *NEW, "python")
    (agent / "src").write_text("in the way")
    assert "bot/src/bot.rs: it cannot be made" in refusal(tmp_path, *NEW, "rust")
    assert sorted(path.name for path in agent.iterdir()) == [".gitignore", "main.py", "src"]
    assert (new(tmp_path, "bot", "c") / ".gitignore").read_text() == "mine"


def test_bad_arguments_write_nothing(tmp_path):
    assert "did you mean `python`?" in refusal(tmp_path, *NEW, "pyton")
    assert "choose from: rust, python, javascript, c, cpp" in refusal(tmp_path, *NEW, "cobol")
    assert "ants, land-wars" in refusal(tmp_path, "new", "bot", "--game", "go", "--lang", "c")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "bot").touch()
    assert "bot: it cannot be made" in refusal(tmp_path, *NEW, "c")
