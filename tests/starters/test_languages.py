"""What an author relies on in each language: the log, the clock, chance, and a trace."""

import re
import shutil

import pytest
from workshop import LANGUAGES, PROBES, agon, ants_view, call, copy, edit

FUEL_PER_MS = 14_000_000
TRACES = {
    "rust": ["src/bot.rs:12", "explode"],
    "c": ["explode.c", "explode < "],
    "cpp": ["explode.c", "explode < "],
    "python": ['probe.py", line 18, in explode', "ValueError: on purpose"],
    "javascript": ["explode@probe.js:14", "RangeError: on purpose"],
}


def probe(starter, language):
    """An agent that waits 20 ms, prints a random number, and fails in `explode`."""
    if language in ("python", "javascript"):
        agent = copy(starter(language, "land-wars"), f"{language} probe")
        shutil.copy(starter(language) / "agent.yaml", agent)
        return agent
    agent = copy(starter(language), f"{language} probe")
    if language == "rust":
        shutil.copy(PROBES / "probe.rs", agent / "src/bot.rs")
    else:
        (agent / "more").mkdir()
        shutil.copy(PROBES / "explode.c", agent / "more")
        shutil.copy(PROBES / "probe.c", agent / f"bot.{language}")
    if language == "cpp":
        edit(agent / "bot.cpp", "void explode", 'extern "C" void explode')
    agon(agent, "build")
    return agent


@pytest.mark.parametrize("language", LANGUAGES)
def test_log_clock_chance_and_trace(starter, language):
    agent, seen = probe(starter, language), ants_view(16, 16, [], probe=True)
    moments = ["11", "11", "12", "21"]
    turns = [call(agent, seen, "--seed", seed, "--turn", turn) for seed, turn in moments]
    drawn = [re.search(r"drew (\S+) é", turn["log"])[1] for turn in turns]
    assert drawn[0] == drawn[1]
    assert len(set(drawn)) == 3

    report = turns[0]["log"] + turns[0]["cause"]
    for part in ["on purpose", *TRACES[language]]:
        assert part in report
    assert call(agent, seen, "--fuel", str(18 * FUEL_PER_MS))["label"] == "out_of_fuel"
    assert "drew" in call(agent, seen, "--fuel", str(26 * FUEL_PER_MS))["log"]
