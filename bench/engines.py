"""Times native inference on one thread, or writes a trunk to time.

engines.py MODEL ROWS COLS                      prints the ms of onnxruntime and of tract
engines.py --trunk MODEL CHANNELS DILATION...   writes a stack that wraps once
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import onnx
import onnxruntime
import tract
from onnx import helper, numpy_helper


def median_ms(run: Callable[[], object]) -> float:
    times = []
    for _ in range(8):
        start = time.process_time()
        run()
        times.append((time.process_time() - start) * 1e3)
    return statistics.median(times[1:])


def measure(model: str, rows: int, cols: int) -> None:
    board = (np.random.default_rng(1).random((1, 7, rows, cols)) < 0.1).astype(np.int8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    symbolic = tract.onnx().load(model).into_model().into_runnable()
    print(median_ms(lambda: session.run(None, {"board": board})))
    print(median_ms(lambda: symbolic.run([board])))


def write_trunk(path: str, width: int, dilations: list[int]) -> None:
    chance = np.random.default_rng(width)
    nodes: list[onnx.NodeProto] = []
    constants: list[onnx.TensorProto] = []

    def op(kind: str, *inputs: str | list[int] | np.ndarray, **attributes: int | list[int]) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(constants)}"))
            names.append(value if isinstance(value, str) else constants[-1].name)
        nodes.append(helper.make_node(kind, names, [f"v{len(nodes)}"]))
        nodes[-1].attribute.extend(helper.make_attribute(*pair) for pair in attributes.items())
        return f"v{len(nodes) - 1}"

    def conv(value: str, inputs: int, outputs: int, size: int, dilation: int) -> str:
        weights = chance.normal(0, (2 / inputs) ** 0.5 / size, (outputs, inputs, size, size))
        terms = weights.astype(np.float32), chance.normal(0, 0.1, outputs).astype(np.float32)
        return op("Conv", value, *terms, dilations=[dilation] * 2)

    value, margin = op("Cast", "board", to=onnx.TensorProto.FLOAT), sum(dilations)
    for axis in (3, 2):
        before = op("Slice", value, [-margin], [2**63 - 1], [axis])
        value = op("Concat", before, value, op("Slice", value, [0], [margin], [axis]), axis=axis)
    for layer, dilation in enumerate(dilations):
        value = op("Relu", conv(value, width if layer else 7, width, 3, dilation))
    conv(op("Relu", conv(value, width, width, 1, 1)), width, 5, 1, 1)
    nodes[-1].output[0] = "policy"
    board = helper.make_tensor_value_info("board", onnx.TensorProto.INT8, [1, 7, "H", "W"])
    policy = helper.make_tensor_value_info("policy", onnx.TensorProto.FLOAT, [1, 5, "H", "W"])
    graph = helper.make_graph(nodes, "trunk", [board], [policy], constants)
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9), path
    )


if __name__ == "__main__":
    if sys.argv[1] == "--trunk":
        write_trunk(sys.argv[2], int(sys.argv[3]), [int(word) for word in sys.argv[4:]])
    else:
        measure(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
