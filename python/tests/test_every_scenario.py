"""The environments' accounts on every example scenario: outages, radio, prices and the rest."""

from pathlib import Path

import numpy as np
import pytest
from cases import make, make_vec

import skedge

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SCENARIOS = sorted(path for path in EXAMPLES.glob("*.yaml") if path.stem != "dispatcher")
OPTIONS = {"episode_tasks": 300, "split": "all"}


def allowed_at_random(masks, rng):
    return (np.asarray(masks) * (1 + rng.random(np.shape(masks)))).argmax(axis=-1)


def single_episode(path, rng):
    env = make(path, **OPTIONS).unwrapped
    _, info = env.reset(seed=1)
    total, ended, over = 0, [], False
    while not over:
        observation, reward, over, _, info = env.step(allowed_at_random(info["action_mask"], rng))
        assert observation in env.observation_space
        total += reward
        ended += info["ended"]
    return env, total, ended, info


def team_episode(path, rng):
    env = skedge.parallel_env(path, **OPTIONS)
    _, infos = env.reset(seed=1)
    total, ended = 0, []
    while env.agents:
        assert env.state() in env.state_space
        actions = {
            name: allowed_at_random(info["action_mask"], rng) for name, info in infos.items()
        }
        _, rewards, _, _, infos = env.step(actions)
        total += sum(rewards.values())
        ended += [task for info in infos.values() for task in info["ended"]]
    return env, total, ended, infos[env.possible_agents[0]]


@pytest.mark.parametrize("episode", [single_episode, team_episode])
@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_every_task_is_listed_once_and_the_rewards_add_up(path, episode):
    env, total, ended, info = episode(path, np.random.default_rng(1))
    assert sorted(task.task for task in ended) == list(range(int(info["metrics"]["tasks"])))
    lost = sum(task.outcome in ("deadline", "outage") for task in ended)
    sign = 1 if env.objective == "work_rate" else -1
    assert total == pytest.approx(sign * info["objective"] - lost * env.drop_charge)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_a_batch_pays_what_a_single_environment_does(path):
    env, envs = make(path, **OPTIONS), make_vec(4, path, **OPTIONS)
    env.reset(seed=1)
    _, infos = envs.reset(seed=1)
    rng, over = np.random.default_rng(1), False
    while not over:
        actions = allowed_at_random(infos["action_mask"], rng)
        observation, reward, over, *_ = env.step(actions[0])
        observations, rewards, terminated, _, infos = envs.step(actions)
        assert np.allclose(observations[0], observation, atol=1e-5)
        assert (rewards[0], terminated[0]) == (pytest.approx(reward, abs=1e-9), over)
