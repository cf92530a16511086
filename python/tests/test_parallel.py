"""The PettingZoo environments."""

import pickle

import agon
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec
from tools import SMALL, command, three_colonies

both_games = pytest.mark.parametrize("game", ["ants", "land-wars"])


@both_games
def test_pettingzoos_own_tests(game):
    parallel_api_test(agon.parallel_env(game))
    parallel_seed_test(lambda: agon.parallel_env(game))


def seeded(env):
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    return env


def test_them_with_seats_that_leave_early():
    parallel_api_test(agon.parallel_env("ants", seats=4, size=SMALL, opponents=["builtin:raider"]))


@both_games
def test_observations_are_in_their_spaces_and_every_action_stands(game):
    env = seeded(pickle.loads(pickle.dumps(agon.parallel_env(game, turns=12))))
    observations, infos = env.reset(seed=3)
    while env.agents:
        # Every other seat ignores its mask.
        masks = {agent: infos[agent].get("action_mask") for agent in env.agents[::2]}
        actions = {agent: env.action_space(agent).sample(masks.get(agent)) for agent in env.agents}
        observations, _, terminated, truncated, infos = env.step(actions)
        assert all(seen in env.observation_space(agent) for agent, seen in observations.items())
    assert set(observations) == set(env.possible_agents)
    assert all((truncated if game == "ants" else terminated).values())
    assert env.step({}) == ({},) * 5
    env.replay().save("episode.replay")
    command("verify", "episode.replay")
    for info in infos.values():
        own = env.replay().summary["seats"][info["seat"]]
        assert (own["generated"], own["score"], own["rank"]) == (12, info["score"], info["rank"])


def test_an_ant_takes_the_move_of_its_cell_or_of_its_place_in_a_list():
    env = agon.parallel_env("ants", seats=3, map=three_colonies(), opponents=["builtin:random"])
    _, infos = env.reset(seed=1)
    first, second = (infos[agent]["mine"] for agent in env.agents)
    grid = np.full((16, 48), 4)
    grid[*first.T] = 2
    infos = env.step({"player_0": grid, "player_1": ["W"] * len(second)})[4]
    assert (infos["player_0"]["mine"] == first + [1, 0]).all()
    assert (infos["player_1"]["mine"] == second + [0, -1]).all()


def test_land_wars_choices_become_a_sheet():
    env = agon.parallel_env("land-wars", opponents="builtin:turtle")
    observations, infos = env.reset(seed=1)
    seen = observations["player_0"]
    home, target = seen["legal"][0].argmax(), seen["legal"][1].argmax()
    assert (seen["cells"][:, 0] == seen["legal"][0, :127]).all()
    after = env.step({"player_0": [home, target, 127, 127, 127]})[0]["player_0"]
    assert after["relations"][0, 1:, 1].tolist() == [50] * 5
    while env.agents:
        env.step({"player_0": np.full(5, 127)})
    (inputs, sheet), *_ = agon.pairs(env.replay(), infos["player_0"]["seat"], "builtin:turtle")
    cells = [land["cell"] for land in inputs["observation"]["board"]]
    assert sheet["reinforce"] == [{"cell": cells[home], "troops": 6}]
    assert [attack["to"] for attack in sheet["attacks"]] == [cells[target]]

    env.reset(seed=1)
    assert (env.step({"player_0": sheet})[0]["player_0"]["cells"] == after["cells"]).all()


@both_games
def test_a_wrong_action_is_named_and_changes_nothing(game):
    env = agon.parallel_env(game)
    with pytest.raises(agon.Error, match="call `reset` first"):
        env.step({})
    _, infos = env.reset(seed=1)
    good = {agent: env.action_space(agent).sample() for agent in env.agents}
    for wrong in (None, good["player_1"][1:], good["player_1"] + 200, good["player_1"] + 0.5):
        with pytest.raises(agon.SeatError, match=f"seat {infos['player_1']['seat']}, turn 1"):
            env.step(good | {"player_1": wrong})
    with pytest.raises(agon.Error, match="no agent 'player_9'"):
        env.step(good | {"player_9": None})
    assert set(env.step(good)[0]) == set(good)


@both_games
def test_rendering(game, capsys):
    frames = {}
    for mode in (None, "ansi", "human", "rgb_array"):
        env = seeded(agon.parallel_env(game, render_mode=mode))
        env.reset(seed=1)
        frames[mode] = env.render()
    assert frames[None] is frames["human"] is None
    assert capsys.readouterr().out == (frames["ansi"] + "\n") * 2 and "by seat" in frames["ansi"]
    picture = frames["rgb_array"]
    assert picture.dtype == np.uint8 and picture.shape[2] == 3
    env.step({agent: env.action_space(agent).sample() for agent in env.agents})
    assert (env.render() != picture).any()
    with pytest.raises(agon.Error, match="choose from: ansi"):
        agon.parallel_env(game, render_mode="text")


@both_games
def test_it_converts_to_the_turn_by_turn_api(game):
    env, moves = parallel_to_aec(seeded(agon.parallel_env(game, turns=12))), 0
    env.reset(seed=1)
    for agent in env.agent_iter():
        _, _, terminated, truncated, _ = env.last()
        moves += not (terminated or truncated)
        env.step(None if terminated or truncated else env.action_space(agent).sample())
    assert moves == 12 * len(env.possible_agents)
