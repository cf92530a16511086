"""Runs each command of docs/tutorial.md, and holds it to what the page says."""

import re

from workshop import AGON, ENVIRONMENT, PROJECT, run


def test_the_tutorial(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (PROJECT / "docs/tutorial.md").read_text(), re.DOTALL)
    path = f"{AGON.parent}:{ENVIRONMENT['PATH']}"
    said = run(tmp_path, "bash", "-ec", "".join(blocks), PATH=path).stdout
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
