"""What a packed network computes."""

import os
from pathlib import Path

import numpy as np
import pytest
from arena import observe
from graphs import Graph, random_network

EXPORTS = Path(__file__).parent / "exports"
EXPORTERS = pytest.mark.parametrize("exporter", ["script", "dynamo"])


@pytest.mark.parametrize("seed", range(int(os.environ.get("AGON_RANDOM_GRAPHS", "60"))))
def test_random_graphs(desk, seed):
    desk.install(random_network(seed))
    desk.agrees_dense_and_on_demand(observe(seed))
    if seed % 10 == 0:
        assert desk.pack()["engine_ops"] == []


@pytest.mark.parametrize("name", ["nano", "micro", "small", "trunk-nano", "trunk-micro"])
def test_benchmark_models(desk, name):
    if "AGON_BENCH_DATA" not in os.environ:
        pytest.skip("AGON_BENCH_DATA is not set")
    desk.install(Path(os.environ["AGON_BENCH_DATA"]) / f"models/{name}.onnx")
    desk.agrees_dense_and_on_demand(observe(1, 64, 96, 50))
    if name == "trunk-micro":
        assert desk.pack()["class"] == "feather"


@EXPORTERS
@pytest.mark.parametrize("name", ["stack", "trunk", "unet"])
def test_pytorch_over_the_board(desk, name, exporter):
    desk.install(EXPORTS / f"{name}-{exporter}.onnx")
    desk.agrees_dense_and_on_demand(observe(2))
    assert bool(desk.pack()["engine_ops"]) == (name == "unet")


@EXPORTERS
def test_pytorch_attention_over_ants(desk, exporter):
    desk.install(EXPORTS / f"attention-{exporter}.onnx", "per-ant")
    for ants in (2, 40):
        desk.agrees_with_onnxruntime(observe(3, ants=ants))


@EXPORTERS
def test_pytorch_gru(desk, exporter):
    desk.install(EXPORTS / f"recurrent-{exporter}.onnx", "per-ant-memory")
    state = desk.agrees_with_onnxruntime(observe(4))["ant_memory"]
    later = desk.agrees_with_onnxruntime(observe(5) | {"ant_memory": state.tolist()})
    assert np.array_equal(later["state"], state)
    result = desk.json("match", "ants", ".", "builtin:random", "--turns", "20", "--seed", "1")
    assert result["seats"][0]["fallbacks"] == {}


def test_a_state_at_every_cell(desk):
    graph = Graph()
    both = graph.op("Concat", graph.board, "state", axis=1)
    state = graph.op("Tanh", graph.conv(both, 11, 4, (3, 3), pads=[1] * 4))
    outputs = {
        "policy": (graph.conv(state, 4, 5, (3, 3), auto_pad="SAME_UPPER"), 5),
        "memory": (state, 4),
    }
    desk.install(graph.model(outputs, {"state": 4}), "board-memory")
    first = desk.agrees_with_onnxruntime(observe(6))
    second = desk.agrees_with_onnxruntime(observe(6) | {"memory": first["memory"].tolist()})
    assert not np.allclose(first["policy"], second["policy"])


def test_a_relu_is_not_fused_into_what_others_read(desk):
    graph = Graph()
    raw = graph.conv(graph.board, 7, 8)
    alias = graph.op("Relu", graph.op("Identity", raw))
    desk.install(graph.policy(graph.op("Add", alias, graph.op("Neg", raw)), 8))
    desk.agrees_dense_and_on_demand(observe(7))


def test_slices_whose_ends_come_from_the_shape(desk):
    graph = Graph()
    value = graph.op("Relu", graph.conv(graph.board, 7, 4))
    width = graph.op("Shape", value, start=3)
    last = graph.op("Slice", value, graph.op("Sub", width, [2]), width, [3])
    value = graph.conv(graph.op("Concat", last, value, axis=3), 4, 6, (1, 3))
    desk.install(graph.policy(graph.op("Mul", value, graph.op("Sin", value)), 6))
    desk.agrees_dense_and_on_demand(observe(8))


def test_a_value_that_is_read_only_for_its_shape(desk):
    graph = Graph()
    padded = graph.op("Pad", graph.conv(graph.board, 7, 3), [0, 0, 1, 2] * 2)
    width = graph.op("Cast", graph.op("Shape", padded, start=3), to=1)
    desk.install(graph.policy(graph.op("Div", graph.board, width), 7))
    desk.agrees_dense_and_on_demand(observe(9))
