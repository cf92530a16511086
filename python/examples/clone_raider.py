"""Teaches a small network to imitate `builtin:raider`, packs it, and plays it against `random`.

pip install './python[examples]'
python python/examples/clone_raider.py
"""

import argparse
import tempfile
from pathlib import Path

import agon
import numpy as np
import torch
from torch import Tensor, nn

# The only encoder. It makes the training data here, and the network's inputs in the arena.
MANIFEST = """\
agon: 1
name: {name}
game: ants
model: net.onnx
inputs:
  patches:
    tensor: i8[N, 7, 15, 15] # what lies within 7 cells of each ant
    adapter: |
      .size as $s
      | [ (.mine, .foes, .food, (.hills | map(select(.[2] == 0)), map(select(.[2] != 0))) | scatter($s)),
          (.water.rle, .vis.rle | rle_expand($s)) ]
      | stack
      | patches($obs.mine; 7)
outputs:
  policy:
    tensor: f32[N, 5, 1, 1]
orders: .policy | reshape([-1, 5]) | sample | map(["N", "E", "S", "W", "-"][.])
"""


class Net(nn.Module):  # type: ignore[misc, unused-ignore]
    """Three dense layers. As convolutions they need no general engine, and so pack small."""

    def __init__(self, outputs: int = 5) -> None:
        super().__init__()
        self.look, self.think = nn.Conv2d(7, 64, 15), nn.Conv2d(64, 64, 1)
        self.choose = nn.Conv2d(64, outputs, 1)

    def forward(self, patches: Tensor) -> Tensor:
        logits: Tensor = self.choose(self.think(self.look(patches.float()).relu()).relu())
        return logits


def start(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "agent.yaml").write_text(MANIFEST.format(name=folder.resolve().name))


def watch_raider(folder: Path, matches: int) -> tuple[Tensor, Tensor]:
    """The surroundings of ants, and the moves that the raider gave them."""
    number = {move: index for index, move in enumerate(agon.moves("ants"))}
    patches, moves, dice = [], [], np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        replay = Path(scratch, "lesson.replay")
        for seed in range(matches):
            rival = ["builtin:random", "builtin:forager"][seed % 2]
            agon.match("ants", "builtin:raider", rival, seed=seed, turns=250, out=replay)
            for inputs, orders in agon.pairs(replay, seat=0, manifest=folder):
                # A few of each turn, or large colonies would drown out the opening.
                ants = dice.permutation(len(orders))[:8]
                patches.append(inputs["patches"][ants])
                moves += [number[orders[ant]] for ant in ants]
    return torch.from_numpy(np.concatenate(patches)), torch.tensor(moves)


def turn_and_mirror(patches: Tensor, moves: Tensor, way: int) -> tuple[Tensor, Tensor]:
    """The same lessons in one of the board's eight symmetries."""
    if way >= 4:
        patches, moves = patches.flip(3), torch.tensor([0, 3, 2, 1, 4])[moves]
    return patches.rot90(way % 4, (3, 2)), torch.where(moves < 4, (moves + way) % 4, moves)


def imitate(net: Net, patches: Tensor, moves: Tensor, epochs: int) -> None:
    size = 512
    optimizer = torch.optim.AdamW(net.parameters(), weight_decay=0.05)
    steps = epochs * -(-len(moves) // size)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.005, total_steps=steps)
    for epoch in range(epochs):
        right = 0
        for step, batch in enumerate(torch.randperm(len(moves)).split(size)):
            seen, wanted = turn_and_mirror(patches[batch], moves[batch], step % 8)
            logits = net(seen).flatten(1)
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits, wanted).backward()
            optimizer.step()
            schedule.step()
            right += int((logits.argmax(1) == wanted).sum())
        print(f"epoch {epoch + 1}: {right / len(moves):.1%} of moves are the raider's", flush=True)


def ship(net: Net, folder: Path) -> Path:
    """Exports the network beside its manifest, and packs the two."""
    torch.save(net.state_dict(), folder / "net.pt")
    program = torch.onnx.export(
        net.eval(),
        (torch.zeros(2, 7, 15, 15, dtype=torch.int8),),
        input_names=["patches"],
        output_names=["policy"],
        dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}],
        verbose=False,
    )
    assert program is not None
    for node in program.model.graph:
        # These hold stack traces, with this machine's paths.
        node.metadata_props.clear()
    program.save(folder / "net.onnx", external_data=False)
    bundle = folder / f"{folder.resolve().name}.agon"
    print(f"{bundle} fits the class {agon.pack(folder, bundle)['class']}")
    return bundle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("apprentice"), help="the agent's folder")
    parser.add_argument("--matches", type=int, default=160)
    parser.add_argument("--epochs", type=int, default=12)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)

    start(arguments.out)
    print(f"watching {arguments.matches} matches", flush=True)
    net = Net()
    imitate(net, *watch_raider(arguments.out, arguments.matches), arguments.epochs)
    bundle = ship(net, arguments.out)
    result = agon.evaluate("ants", bundle, "builtin:random", seed=1, keep=0)
    print(
        f"against random: {result['score']:.0%} in {result['games']} games; verdict: {result['verdict']}"
    )


if __name__ == "__main__":
    main()
