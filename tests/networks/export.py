"""Writes exports/ with both of PyTorch's exporters. It needs torch and onnxscript; the tests do not."""

from pathlib import Path

import onnx
import torch
from torch import nn
from torch.export import Dim
from torch.nn import functional

SIDES = {2: "H", 3: "W"}


def conv(inputs, outputs, dilation=1, **more):
    return nn.Conv2d(inputs, outputs, 3, padding=dilation, dilation=dilation, **more)


class Stack(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(
            conv(7, 12, padding_mode="circular"), nn.BatchNorm2d(12), nn.ReLU()
        )
        self.block = nn.Sequential(
            conv(12, 12, 2, padding_mode="circular", groups=3), nn.SiLU(), conv(12, 12, groups=12)
        )
        self.head = nn.Sequential(nn.ReLU(), nn.BatchNorm2d(12), nn.Conv2d(12, 5, 1))

    def forward(self, board):
        stem = self.stem(board.float())
        return self.head(stem + self.block(stem))


class Trunk(nn.Module):
    """Wraps once for the whole stack, by slicing."""

    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(7, 9, 5), nn.GELU(), nn.Conv2d(9, 5, 3, dilation=2))

    def forward(self, board):
        board = torch.cat([board[..., -4:], board, board[..., :4]], 3)
        board = torch.cat([board[:, :, -4:], board, board[:, :, :4]], 2)
        return self.layers(board.float()).softmax(1)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.top, self.middle, self.bottom = conv(7, 6), conv(6, 8), conv(8, 8, stride=2)
        self.norm, self.up, self.head = (
            nn.GroupNorm(2, 8),
            nn.ConvTranspose2d(8, 4, 2, 2),
            conv(18, 5),
        )

    def forward(self, board):
        top = self.top(board.float()).relu()
        middle = self.norm(self.middle(functional.max_pool2d(top, 2))).relu()
        middle = torch.cat([middle, self.up(self.bottom(middle).relu())], 1)
        return self.head(torch.cat([top, functional.interpolate(middle, scale_factor=2)], 1))


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.eye, self.embed, self.head = nn.Conv2d(7, 2, 3), nn.Linear(18, 16), nn.Linear(16, 5)
        self.qkv, self.norm = nn.Linear(16, 48), nn.LayerNorm(16)

    def forward(self, patches):
        ants = self.embed(self.eye(patches).relu().flatten(1))
        query, key, value = self.qkv(ants).reshape(1, -1, 3, 2, 8).permute(2, 0, 3, 1, 4).unbind(0)
        heard = functional.scaled_dot_product_attention(query, key, value)
        return self.head(self.norm(ants + heard.transpose(1, 2).reshape(-1, 16)))


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru, self.head = nn.GRU(175, 8), nn.Linear(8, 5)

    def forward(self, patches, state):
        state = self.gru(patches.flatten(1)[None], state[None])[1][0]
        return self.head(state), state


def main():
    torch.manual_seed(1)
    board = {"board": (torch.zeros(1, 7, 32, 48, dtype=torch.int8), SIDES)}
    patches = {"patches": (torch.zeros(6, 7, 5, 5), {0: "N"})}
    state = {"state": (torch.zeros(6, 8), {0: "N"})}
    for network, inputs, outputs in [
        (Stack(), board, ["policy"]),
        (Trunk(), board, ["policy"]),
        (UNet(), board, ["policy"]),
        (Attention(), patches, ["policy"]),
        (Recurrent(), patches | state, ["policy", "ant_memory"]),
    ]:
        for module in network.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.running_mean.normal_()
                module.running_var.uniform_(0.5, 2)
        examples = tuple(example for example, _ in inputs.values())
        axes = {name: named for name, (_, named) in inputs.items()}
        shapes = [dict.fromkeys(named, Dim.DYNAMIC) for named in axes.values()]
        for exporter, settings in [
            ("script", {"dynamo": False, "dynamic_axes": axes}),
            ("dynamo", {"dynamo": True, "dynamic_shapes": shapes, "external_data": False}),
        ]:
            path = (
                Path(__file__).parent / f"exports/{type(network).__name__.lower()}-{exporter}.onnx"
            )
            torch.onnx.export(
                network.eval(),
                examples,
                path,
                input_names=list(inputs),
                output_names=outputs,
                **settings,
            )
            # Stack traces name this machine's files.
            model = onnx.load(path)
            for part in [
                model.graph,
                *model.graph.node,
                *model.graph.value_info,
                *model.graph.input,
            ]:
                del part.metadata_props[:]
            onnx.save(model, path)


if __name__ == "__main__":
    main()
