import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from workshop import GAMES, NODE_MODULES, PROBES, agon, edit, new


def add_probe(agent, language):
    """An interpreter is slow to build, so its probe rides in a starter, idle until it is asked."""
    if language == "python":
        (agent / "packages").mkdir()
        shutil.copy(PROBES / "probe.py", agent / "packages")
        edit(agent / "main.py", "import bot", "import probe as bot")
    elif language == "javascript":
        shutil.copy(PROBES / "probe.js", agent)
        edit(agent / "main.js", "./bot.js", "./probe.js")


def build_both(parent, language):
    agents = {game: new(parent, f"{language} {game}", language, game) for game in GAMES}
    add_probe(agents["land-wars"], language)
    for game, agent in agents.items():
        if language in ("c", "cpp"):
            (agent / "compile_flags.txt").write_text("-Wextra\n-Werror\n")
        if language == "rust" and game != "ants":
            shutil.copytree(agents["ants"] / "target", agent / "target")
        built = agon(parent, "build", agent.name)
        assert (built["language"], built["written"]) == (language, True)
        agon(agent, "check", ".", "--class", "open")
    return agents


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """Gives a starter that is built and admitted. They lie inside somebody else's Cargo workspace."""
    parent = tmp_path_factory.mktemp("authors")
    (parent / "Cargo.toml").write_text("[workspace]\n")
    (parent / "node_modules").symlink_to(NODE_MODULES)
    with ThreadPoolExecutor(2) as pool:
        slowest_first = ["javascript", "cpp", "python", "rust", "c"]
        builds = {one: pool.submit(build_both, parent, one) for one in slowest_first}
        yield lambda language, game="ants": builds[language].result()[game]
        pool.shutdown(cancel_futures=True)
