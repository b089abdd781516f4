"""Stable-Baselines3 and PyTorch, and the examples."""

import runpy
import sys
import warnings

import pytest
from cases import SHORT, make

import skedge


@pytest.fixture
def example(root, monkeypatch):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        return runpy.run_path(str(root / "examples" / name), run_name="__main__")

    return run


def test_every_example_has_a_test_here(root):
    names = {path.name for path in (root / "examples").glob("*.py")}
    assert names == {"custom_rule.py", "ppo.py", "multi_agent_dqn.py"}


def test_the_custom_rule_beats_earliest_finish(example):
    assert example("custom_rule.py")["result"]["avoid_long_runs"]["change"].high < 0


@pytest.mark.torch
def test_ppo_beats_round_robin_on_cloud(example):
    result = example("ppo.py", "--steps=16000", "--tasks=1500")["result"]
    assert result["PPO"]["change"].low > 0.05


@pytest.mark.torch
def test_the_multi_agent_dqn_beats_random(example):
    result = example("multi_agent_dqn.py", "--episodes=6")["result"]
    assert result["Team"]["objective"].high < result["random"]["objective"].low


@pytest.mark.torch
@pytest.mark.parametrize("scenario", ["cloud", "edge"])
def test_stable_baselines_finds_nothing_to_warn_of(scenario):
    from stable_baselines3.common.env_checker import check_env

    with warnings.catch_warnings(action="error"):
        check_env(make(scenario), skip_render_check=False)


@pytest.mark.torch
def test_a_saved_model_is_scored_on_the_features_and_units_that_it_was_trained_on():
    from stable_baselines3 import PPO
    from stable_baselines3.common.save_util import data_to_json, json_to_data

    env = make("cloud", overrides=SHORT, features={"wait": 0.01, "work": 5}, split="score")
    model = PPO("MlpPolicy", env, seed=1)
    # What saving and loading do to the space; Debian's PyTorch is too old to load the weights.
    model.observation_space = json_to_data(data_to_json({"space": env.observation_space}))["space"]
    observation, _ = env.reset(seed=2)
    total, chosen, over = 0, set(), False
    while not over:
        action, _ = model.predict(observation, deterministic=True)
        observation, reward, over, *_ = env.step(action)
        total += reward
        chosen.add(int(action))
    assert len(chosen) > 1
    scored = skedge.run("cloud", model, overrides=SHORT, seed=2)["PPO"]
    assert scored["work_rate"].mean == pytest.approx(total)
