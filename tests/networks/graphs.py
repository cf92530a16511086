"""Builds ONNX graphs, at random or to order."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

END = 2**63 - 1


class Graph:
    def __init__(self, seed=0):
        self.chance = np.random.default_rng(seed)
        self.nodes, self.constants = [], []
        self.board = self.op("Cast", "board", to=TensorProto.FLOAT)

    def pick(self, *choices):
        return choices[self.chance.integers(len(choices))]

    def op(self, kind, *inputs, **attributes):
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], name=f"n_{name}", **attributes))
        return name

    def constant(self, value):
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def floats(self, *shape, scale=1.0):
        values = self.chance.normal(0, scale, shape)
        if self.pick(True, False):
            return self.op("Cast", values.astype(np.float16), to=TensorProto.FLOAT)
        return self.constant(values.astype(np.float32))

    def conv(self, value, inputs, outputs, kernel=(1, 1), group=1, **attributes):
        scale = (inputs / group * kernel[0] * kernel[1]) ** -0.5
        weights = self.floats(outputs, inputs // group, *kernel, scale=scale)
        bias = self.pick([], [self.floats(outputs, scale=0.3)])
        return self.op("Conv", value, weights, *bias, group=group, **attributes)

    def wrap(self, value, margins):
        for axis, margin in zip((2, -1), margins, strict=True):
            if margin:
                before = self.op("Slice", value, [-margin], [END], [axis])
                after = self.op("Slice", value, [0], [margin], [axis])
                value = self.op("Concat", before, value, after, axis=axis)
        return value

    def same_conv(self, value, inputs, outputs):
        """Keeps the board's size, in one of the ways that exporters do."""
        kernel = [self.pick(1, 3, 3, 5), self.pick(1, 3, 3, 7)]
        dilations = [self.pick(1, 1, 2, 4), self.pick(1, 1, 3)]
        rows, cols = ((size - 1) * step // 2 for size, step in zip(kernel, dilations, strict=True))
        group = self.pick(1, *(n for n in range(1, inputs + 1) if inputs % n == outputs % n == 0))
        settings = {"kernel": kernel, "dilations": dilations, "group": group}
        match self.pick("own", "slices", "stack", "constant", "wrap", "edge", "reflect"):
            case "own":
                return self.conv(value, inputs, outputs, pads=[rows, cols] * 2, **settings)
            case "slices":
                value = self.wrap(value, (rows, cols))
            case "stack":
                value = self.wrap(value, (rows + 1, cols + 1))
                value = self.op("Relu", self.conv(value, inputs, inputs, (3, 3)))
            case mode:
                value = self.op("Pad", value, [0, 0, rows, cols] * 2, mode=mode)
        return self.conv(value, inputs, outputs, **settings)

    def layer(self, value, channels):
        """Returns a value and its channels."""
        width = self.pick(channels, channels, 1, 3, 8, 13, 16, 24, 37)
        match self.pick(
            "conv", "conv", "conv", "residual", "norm", "gate", "concat", "cut", "scale"
        ):
            case "conv":
                return self.activate(self.same_conv(value, channels, width)), width
            case "residual":
                inner = self.same_conv(value, channels, channels)
                return self.op("Add", self.op("Sub", value, inner), self.activate(inner)), channels
            case "norm":
                variance = self.chance.uniform(0.5, 2, channels).astype(np.float32)
                terms = [self.floats(channels) for _ in range(3)]
                return self.op("BatchNormalization", value, *terms, variance), channels
            case "gate":
                pooled = self.op(self.pick("GlobalAveragePool", "GlobalMaxPool"), value)
                gate = self.op("Sigmoid", self.conv(pooled, channels, self.pick(1, channels)))
                return self.op("Mul", gate, value), channels
            case "concat":
                return self.op("Concat", value, self.board, axis=1), channels + 7
            case "cut" if channels > 2:
                return self.op("Slice", value, [1], [-1], [1]), channels - 2
            case _:
                scaled = self.op("Div", value, np.float32(1.5))
                return self.op("PRelu", scaled, self.floats(channels, 1, 1)), channels

    def activate(self, value):
        kinds = "Relu Relu Relu LeakyRelu Elu HardSigmoid HardSwish Gelu Sigmoid Tanh Softplus Erf Abs Neg"
        match self.pick(*kinds.split(), "Clip", "Softmax", "LogSoftmax", "tanh"):
            case "Clip":
                return self.op("Clip", value, np.float32(-0.2), np.float32(0.7))
            case "Softmax" | "LogSoftmax" as kind:
                return self.op(kind, value, axis=1)
            case "tanh":
                return self.op("Gelu", value, approximate="tanh")
            case kind:
                return self.op(kind, value)

    def model(self, outputs, inputs=None, sides=("H", "W")):
        """`outputs` are values with their channels, and `inputs` further channels, by name."""

        def port(name, channels, kind=TensorProto.FLOAT):
            return helper.make_tensor_value_info(name, kind, [1, channels, *sides])

        ends = [
            helper.make_node("Identity", [value], [name]) for name, (value, _) in outputs.items()
        ]
        fed = [
            port("board", 7, TensorProto.INT8),
            *(port(*more) for more in (inputs or {}).items()),
        ]
        given = [port(name, channels) for name, (_, channels) in outputs.items()]
        graph = helper.make_graph(self.nodes + ends, "net", fed, given, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def policy(self, value, channels, **settings):
        return self.model({"policy": (self.conv(value, channels, 5), 5)}, **settings)


def random_network(seed):
    graph = Graph(seed)
    value, channels = graph.board, 7
    for _ in range(graph.pick(2, 4, 6)):
        value, channels = graph.layer(value, channels)
    return graph.policy(value, channels)
