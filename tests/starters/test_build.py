"""`agon build`: when it builds, and what it says when it cannot."""

import json
import re
import shutil

import pytest
from workshop import AGON, LANGUAGES, PROJECT, PYTHON_TOOLS, agon, copy, edit, new, refusal, run

each_language = pytest.mark.parametrize("language", LANGUAGES)
SOURCES = {"rust": "src/bot.rs", "c": "agon.h", "cpp": "bot.cpp", "python": "bot.py"}


@each_language
def test_only_a_change_of_source_builds_again(starter, language):
    agent = copy(starter(language), f"{language} edited")
    component = (agent / "bot.wasm").read_bytes()
    edit(agent / "agent.yaml", "# How", "# Here is how")
    agon(agent, "match", "ants", ".", ".", "--turns", "1", "--logs", "logs", "--out", "m.replay")
    assert "bot.wasm is up to date; --force" in run(agent, AGON, "build").stdout

    source = agent / SOURCES.get(language, "bot.js")
    edit(source, "\n\n", "\n)\n")
    complaint = refusal(agent, "build")
    assert re.search(rf'{source.name}(:|", line )\d', complaint)
    assert complaint.endswith("help: correct what it reports above, and build again\n")
    assert (agent / "bot.wasm").read_bytes() == component


@pytest.mark.parametrize("language", ["rust", "c", "cpp"])
def test_compiled_code_has_no_dwarf(starter, language):
    component = (starter(language) / "bot.wasm").read_bytes()
    assert b".debug_" not in component
    assert len(component) < 512 << 10


def test_a_snapshot_depends_on_every_file_that_it_can_reach(starter, tmp_path):
    agent = copy(starter("python"), "python reach")
    (tmp_path / "steps.txt").write_text("12")
    (agent / "shared").symlink_to(tmp_path)
    (agent / "loop").symlink_to(agent.parent)
    edit(
        agent / "bot.py",
        "REACH = 12",
        'REACH = int(open(__file__[:-6] + "shared/steps.txt").read())',
    )
    assert agon(agent, "build")["written"]
    assert not agon(agent, "build")["written"]
    edit(tmp_path / "steps.txt", "12", "xx")
    assert "invalid literal for int()" in refusal(agent, "build")

    # The machine's packages are out of reach, since nothing would notice a change in them.
    (agent / "bot.py").write_text("import iniconfig")
    assert "No module named 'iniconfig'" in refusal(agent, "build")


def test_force_and_damage_build_again(starter):
    agent = copy(starter("c"), "c forced")
    assert agon(agent, "build", "--force")["written"]
    agent = copy(starter("python"), "python damaged")
    (agent / "bot.wasm").write_bytes((agent / "bot.wasm").read_bytes()[1:])
    assert agon(agent, "build")["written"]


def test_the_manifest_says_where_to_write(tmp_path):
    agent = new(tmp_path, "bot", "c")
    edit(agent / "agent.yaml", "bot.wasm", "out/my bot.wasm")
    assert agon(tmp_path, "build", "bot/agent.yaml") == {
        "language": "c",
        "component": "bot/out/my bot.wasm",
        "size": (agent / "out/my bot.wasm").stat().st_size,
        "written": True,
    }
    edit(agent / "agent.yaml", "out/my bot.wasm", "bot.c")
    assert "the build would overwrite `bot.c`" in refusal(agent, "build")
    edit(agent / "agent.yaml", "component: bot.c", "model: net.onnx")
    assert "a `model` needs no build" in refusal(agent, "build")


def test_the_folder_must_show_one_language(tmp_path):
    assert "start one with `agon new`" in refusal(tmp_path, "build")
    agent = new(tmp_path, "bot", "python")
    assert "no source to build: no *.c\n" in refusal(agent, "build", "--lang", "c")
    (agent / "Cargo.toml").touch()
    assert "choose one with --lang rust or --lang python" in refusal(agent, "build")
    (agent / "Cargo.toml").unlink()
    (agent / "main.py").unlink()
    assert "no Cargo.toml, main.py, main.js, *.c, *.cpp\n" in refusal(agent, "build")


def pinned(package):
    return re.search(rf"{package}==\S+", (PROJECT / ".ci/requirements.txt").read_text())[0]


def machine(folder, **programs):
    """The environment of a machine with only these programs, each of which prints one line."""
    for name, line in programs.items():
        (folder / name).write_text(f"#!/bin/sh\necho {line}\n")
        (folder / name).chmod(0o755)
    return {"PATH": str(folder), "CARGO_HOME": str(folder)}


PIP = "python3 -m venv bot/.venv && bot/.venv/bin/pip install"
NPM = json.loads((PROJECT / ".ci/package.json").read_text())["devDependencies"]
JCO = [f"@bytecodealliance/{name}" for name in ["jco", "componentize-js"]]


@pytest.mark.parametrize(
    ("language", "programs", "cause", "install"),
    [
        ("python", {}, "componentize-py is not", f"{PIP} {pinned('componentize-py')}"),
        ("c", {}, "zig is not", f"{PIP} {pinned('ziglang')}"),
        ("rust", {}, "cargo is not", "--default-toolchain 1.95.0 --target wasm32-wasip2"),
        (
            "rust",
            {"cargo": 1, "rustc": "/none"},
            "target wasm32-wasip2 is not",
            "add wasm32-wasip2",
        ),
        ("js", {}, "`node` is not", "nvm install 20.20.2"),
        ("js", {"node": "v20.9.0"}, "20.19 or later, but `node` is v20.9.0", "install 20.20.2"),
        ("js", {"node": "v22.1.0"}, "jco", " ".join(f"{name}@{NPM[name]}" for name in JCO)),
    ],
)
def test_a_missing_tool_is_named_with_its_command(tmp_path, language, programs, cause, install):
    bare = machine(tmp_path, **programs)
    started = agon(tmp_path, "new", "bot", "--game", "ants", "--lang", language, **bare)
    assert started["next"][0].endswith(install)
    complaint = refusal(tmp_path, "build", "bot", **bare)
    assert cause in complaint
    assert complaint.endswith(f"help: run: {started['next'][0]}\n")


@pytest.mark.parametrize("language", ["c", "python"])
def test_tools_are_found_where_pip_puts_them(starter, tmp_path, language):
    agent, bare = copy(starter(language), f"{language} with pip"), machine(tmp_path)
    (tmp_path / "python3").write_text(f'#!/bin/sh\nexec "{PYTHON_TOOLS}/python3" "$@"\n')
    (tmp_path / "python3").chmod(0o755)
    assert not agon(agent, "build", **bare)["written"]
    shutil.rmtree(tmp_path)
    (agent / ".venv").symlink_to(PYTHON_TOOLS.parent)
    assert not agon(agent.parent, "build", agent.name, **bare)["written"]
