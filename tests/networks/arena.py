"""Runs networks through the `agon` command, and through onnxruntime."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

PROJECT = Path(__file__).parents[2]
AGON = os.environ.get("AGON", PROJECT / "target/debug/agon")


class Desk:
    def __init__(self, folder):
        self.folder = folder

    def agon(self, *arguments):
        environment = os.environ | {"AGON_CACHE": str(PROJECT / "target/tmp/cache")}
        command = [AGON, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )

    def json(self, *arguments):
        run = self.agon(*arguments, "--json")
        assert run.returncode == 0, run.stdout + run.stderr
        return json.loads(run.stdout)

    def pack(self):
        return self.json("pack", ".", "--out", "net.agon")

    def install(self, model, manifest="seven-planes", change=lambda text: text):
        if isinstance(model, Path):
            shutil.copyfile(model, self.folder / "net.onnx")
        else:
            onnx.save(model, self.folder / "net.onnx")
        text = (PROJECT / f"manifests/networks/{manifest}.yaml").read_text()
        (self.folder / "agent.yaml").write_text(change(text))

    def call(self, observation):
        """Returns the turn's tensors by name."""
        (self.folder / "seen.json").write_text(json.dumps(observation))
        shutil.rmtree(self.folder / "npy", ignore_errors=True)
        shown = self.agon("call", ".", "--obs", "seen.json", "--npy", "npy")
        assert shown.stdout.endswith("the turn stands\n"), shown.stdout + shown.stderr
        return {path.stem: np.load(path) for path in (self.folder / "npy").iterdir()}

    def agrees_with_onnxruntime(self, observation):
        tensors = self.call(observation)
        session = onnxruntime.InferenceSession(self.folder / "net.onnx")
        inputs = {port.name: tensors[port.name] for port in session.get_inputs()}
        for port, expected in zip(session.get_outputs(), session.run(None, inputs), strict=True):
            if tensors[port.name].ndim < expected.ndim:
                expected = at_ants(expected, observation)
            np.testing.assert_allclose(tensors[port.name], expected, rtol=0, atol=1e-4, strict=True)
        return tensors

    def agrees_dense_and_on_demand(self, observation):
        on_demand = self.agrees_with_onnxruntime(observation)["policy"]
        manifest = self.folder / "agent.yaml"
        text = manifest.read_text()
        manifest.write_text(
            text.replace("at: .mine", "").replace("| argmax", "| at($obs.mine) | argmax")
        )
        dense = self.agrees_with_onnxruntime(observation)["policy"]
        manifest.write_text(text)
        assert dense.ndim == 4
        assert at_ants(dense, observation).tobytes() == on_demand.tobytes()


def at_ants(planes, observation):
    rows, cols = np.array(observation["mine"]).T
    return planes[0, :, rows, cols]


def observe(seed, rows=24, cols=36, ants=12):
    """A random position, with ants in two corners so that wrapping matters."""
    chance = np.random.default_rng(seed)
    inner = chance.permutation(rows * cols - 2) + 1

    def cells(indices):
        return [divmod(int(index), cols) for index in sorted(indices)]

    def runs():
        ends = [0, *sorted(chance.choice(inner, 40, replace=False).tolist()), rows * cols]
        return {"rle": [n for run in range(41) for n in (run % 2, ends[run + 1] - ends[run])]}

    return {
        "size": [rows, cols],
        "mine": cells([0, rows * cols - 1, *inner[: ants - 2]]),
        "ids": list(range(ants)),
        "foes": [[*cell, 1] for cell in cells(inner[-9:])],
        "food": cells(inner[-30:-9]),
        "hills": [[1, 1, 0], [9, 9, 1]],
        "water": runs(),
        "vis": runs(),
    }
