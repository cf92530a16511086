"""`agon pack`, bundles, and what is wrong with a network."""

import zipfile

import onnx
import pytest
from arena import PROJECT, observe
from graphs import Graph, random_network

MATCH = ["builtin:random", "--seed", "1", "--turns", "30"]


def test_a_bundle_repeats_and_plays_as_its_manifest_does(desk):
    desk.install(random_network(1))
    for name in "ab":
        report = desk.json("pack", ".", "--out", f"{name}.agon")
    assert (desk.folder / "a.agon").read_bytes() == (desk.folder / "b.agon").read_bytes()
    desk.json("match", "ants", ".", *MATCH, "--out", "m.replay")
    (desk.folder / "net.onnx").unlink()
    assert desk.json("verify", "m.replay", "a.agon", "builtin:random")["verified"]
    fuel = desk.json("check", "a.agon")["worst_case_fuel"]
    assert fuel == report["worst_case_fuel"]

    for ants in (2, 900):
        desk.install(random_network(1))
        desk.call(observe(1, 128, 128, ants))
        assert desk.json("call", "a.agon", "--obs", "seen.json")["fuel"] < fuel


def test_any_agent_can_be_packed(desk):
    assert desk.json("pack", "builtin:forager", "--out", "f.agon")["class"] == "middle"
    played = [desk.json("match", "ants", agent, *MATCH) for agent in ("f.agon", "builtin:forager")]
    assert played[0] == played[1]
    assert desk.agon("check", "f.agon", "--class", "feather").returncode == 1


def test_a_network_for_one_board_is_tried_on_that_board(desk):
    graph = Graph()
    network = graph.policy(graph.board, 7, sides=(64, 96))
    desk.install(network, change=lambda text: text.replace("H, W]", "64, 96]"))
    refused = desk.agon("check", ".")
    assert refused.returncode == 1 and "error[fixed_board]" in refused.stdout
    assert desk.json("pack", ".", "--out", "a.agon")["class"] is None
    desk.json("map", "new", "--rows", "64", "--cols", "96", "--out", "m.map")
    assert desk.json("check", "a.agon", "--class", "feather", "--map", "m.map")["admitted"]


def test_a_network_that_halves_the_board_fails_on_odd_sides(desk):
    desk.install(PROJECT / "tests/networks/exports/unet-script.onnx")
    refused = desk.agon("check", ".")
    assert refused.returncode == 1 and "the opening on 45x75" in refused.stdout


def refusal(desk, agent="."):
    run = desk.agon("pack", agent, "--out", "x.agon")
    assert (run.returncode, run.stdout) == (2, "")
    assert "help:" in run.stderr and not (desk.folder / "x.agon").exists()
    return run.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  board:", "  boad:", "did you mean `board`?"),
        ("  policy:", "  logits:", "no output `logits`"),
        ("i8[1, 7", "f32[1, 7", "write `tensor: i8[1, 7, H, W]`"),
        ("f32[1, 5", "f32[1, 4", "is f32[1, 5, H, W], not f32[1, 4, H, W]"),
        ("at: .mine", "at: .mine |", "agent.yaml:26"),
        ("at: .mine", "at: '[[999, 0]]'", "[999, 0] is not a point"),
        ("(.foes | scatter($s)),", "", "it is i8[1, 6, 16, 16]"),
        ("model:", "component:", "`at` is for a manifest with `model:`"),
        ("net.onnx", "agent.yaml", "no whole ONNX model"),
    ],
)
def test_a_manifest_that_does_not_fit(desk, old, new, message):
    desk.install(random_network(1), change=lambda text: text.replace(old, new))
    assert message in refusal(desk)


def test_networks_that_cannot_run(desk):
    graph = Graph()
    desk.install(graph.policy(graph.op("Shrink", graph.board), 7))
    assert all(part in refusal(desk) for part in ("Shrink", "n_v1"))

    graph = Graph()
    desk.install(graph.policy(graph.board, 9))
    assert "takes 9 channels, but is given 7" in refusal(desk)

    desk.install(graph.policy(graph.board, 7, inputs={"extra": 1}))
    assert "nothing feeds the network's input `extra`" in refusal(desk)

    onnx.save(
        random_network(1), desk.folder / "net.onnx", save_as_external_data=True, size_threshold=0
    )
    assert "external_data=False" in refusal(desk)


def test_a_node_that_is_read_before_it_is_made(desk):
    graph = Graph()
    network = graph.policy(graph.op("Sin", "late"), 7)
    network.graph.node.append(onnx.helper.make_node("Relu", [], ["late"]))
    desk.install(network)
    assert "late" in refusal(desk)


@pytest.mark.parametrize(
    ("op", "operands", "message"),
    [
        ("ConstantOfShape", [[100_000] * 3], "is too large"),
        ("Expand", [[1], [100_000] * 3], "is too large"),
        ("Add", [[[0]] * 20_000, [0] * 20_000], "is too large"),
        ("Div", [[-(2**31)], [-1]], "does not fit i32"),
    ],
)
def test_constants_that_cannot_be_worked_out(desk, op, operands, message):
    graph = Graph()
    constant = graph.op(op, *operands)
    desk.install(graph.policy(graph.op("Add", graph.board, constant), 7))
    assert message in refusal(desk)


def test_a_damaged_network_never_panics(desk):
    desk.install(random_network(3))
    whole = (desk.folder / "net.onnx").read_bytes()
    for at in range(5, 900, 23):
        (desk.folder / "net.onnx").write_bytes(whole[:at])
        assert "ONNX" in refusal(desk)
        (desk.folder / "net.onnx").write_bytes(
            whole[:at] + bytes([whole[at] ^ 5]) + whole[at + 1 :]
        )
        assert desk.agon("match", "ants", ".", "builtin:random", "--turns", "1").returncode in (
            0,
            2,
        )


def test_bundles_that_are_refused(desk):
    desk.install(random_network(1))
    heading = "agon: 1\nname: a\ngame: ants\ncomponent: "
    for files, message in [
        ({"agent.yaml": (desk.folder / "agent.yaml").read_text()}, "not a model"),
        ({"notes.txt": ""}, "holds no agent.yaml"),
        ({"agent.yaml": heading + "../net.onnx"}, "leaves the bundle"),
        ({"agent.yaml": heading + "a.wasm", "a.wasm": "0" * (65 << 20)}, "the class allows"),
    ]:
        with zipfile.ZipFile(desk.folder / "b.agon", "w", zipfile.ZIP_DEFLATED) as bundle:
            for name, content in files.items():
                bundle.writestr(name, content)
        assert message in refusal(desk, "b.agon")
    (desk.folder / "b.agon").write_bytes(b"PK")
    assert "no whole bundle" in refusal(desk, "b.agon")
