"""Improves the network of clone_raider.py by PPO, with both seats of every match its own.

python python/examples/ppo_self_play.py --start apprentice/net.pt
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import agon
import torch
from agon.steps import Inputs, Rows
from clone_raider import Net, ship, start
from torch import Tensor
from torch.distributions import Categorical

DISCOUNT, TRACE, CLIP = 0.98, 0.9, 0.2


class Rollout(NamedTuple):
    """An entry for each move of each ant. All of a colony's ants share its advantage."""

    patches: Tensor
    moves: Tensor
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor


def value(critic: Net, inputs: Inputs, rows: Rows) -> Tensor:
    """A colony's worth is the mean of its ants' estimates."""
    mask = torch.from_numpy(rows["mask"])
    each = torch.zeros(mask.shape)
    each[mask] = critic(torch.from_numpy(inputs["patches"])[mask]).flatten()
    return each.sum(1) / mask.sum(1).clamp(min=1)


def play(env: agon.VectorEnv, actor: Net, critic: Net, steps: int) -> Rollout:
    inputs, _, _, _, info = env.last()
    worth, turns, food = value(critic, inputs, info), [], 0
    for _ in range(steps):
        mask = torch.from_numpy(info["mask"])
        patches = torch.from_numpy(inputs["patches"])[mask]
        policy = Categorical(logits=actor(patches).flatten(1))
        moves = torch.zeros(mask.shape, dtype=torch.int64)
        moves[mask] = policy.sample()
        inputs, scored, terminated, truncated, info = env.step(moves)

        events = info["events"]
        reward = torch.tensor(scored + 0.2 * (events["food"] - events["deaths"])).float()
        goes_on = torch.from_numpy(~(terminated | truncated))
        before, worth = worth, value(critic, inputs, info)
        after = worth * goes_on
        if info["final_obs"] and (final := info["final_info"]):
            # A match that was cut short still had a future.
            cut = torch.from_numpy(truncated[final["row"]])
            after[final["row"]] = value(critic, info["final_obs"], final) * cut
        surprise = reward + DISCOUNT * after - before
        turns.append(
            (mask, patches, moves[mask], policy.log_prob(moves[mask]), before, surprise, goes_on)
        )
        food += events["food"].sum()

    print(f"food for each seat in 100 turns: {100 * food / steps / env.num_rows:.1f}", flush=True)
    advantage, parts = torch.zeros(env.num_rows), []
    for mask, patches, moves, log_chances, before, surprise, goes_on in reversed(turns):
        advantage = surprise + DISCOUNT * TRACE * goes_on * advantage
        row = mask.nonzero()[:, 0]
        parts.append((patches, moves, log_chances, advantage[row], (before + advantage)[row]))
    return Rollout(*map(torch.cat, zip(*parts, strict=True)))


def learn(actor: Net, critic: Net, optimizer: torch.optim.Optimizer, rollout: Rollout) -> None:
    advantages = (rollout.advantages - rollout.advantages.mean()) / (
        rollout.advantages.std() + 1e-8
    )
    for batch in torch.randperm(len(advantages)).split(2048):
        patches, advantage = rollout.patches[batch], advantages[batch]
        policy = Categorical(logits=actor(patches).flatten(1))
        ratio = (policy.log_prob(rollout.moves[batch]) - rollout.log_chances[batch]).exp()
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        error = (critic(patches).flatten() - rollout.returns[batch]).square()
        optimizer.zero_grad()
        (0.5 * error - gain - 0.003 * policy.entropy()).mean().backward()
        optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--start", type=Path, help="weights to go on from [default: random ones]")
    parser.add_argument("--out", type=Path, default=Path("journeyman"), help="the agent's folder")
    parser.add_argument("--updates", type=int, default=60)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)

    start(arguments.out)
    actor, critic = Net(), Net(outputs=1)
    if arguments.start:
        actor.load_state_dict(torch.load(arguments.start))
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], lr=0.0005)
    with agon.VectorEnv(
        "ants", 32, manifest=arguments.out, size=(40, 48), turns=128, seed=0
    ) as env:
        env.reset()
        for _ in range(arguments.updates):
            with torch.no_grad():
                rollout = play(env, actor, critic, steps=128)
            learn(actor, critic, optimizer, rollout)
    print(f"next: agon eval ants {ship(actor, arguments.out)} builtin:forager")


if __name__ == "__main__":
    main()
