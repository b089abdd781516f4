"""Scenarios and policies that several tests use."""

import gymnasium as gym
import numpy as np

SHORT = {"workload.tasks": 400}
SMALL_EDGE = {"devices.device.count": 6, "workload.duration": 3}

# Tasks need one core or two, and only the last node has two.
NARROW = {
    "nodes": {"narrow": {"count": 2, "speed": 10}, "wide": {"speed": 10, "cores": 2}},
    "workload": {"tasks": 50, "arrivals": {"process": "poisson", "rate": 1}, "work": 5, "cores": 2},
}

# One node of speed 10, on which these run over 0-3, 3-4 and 5-7.
ONE_NODE = {"nodes": {"only": {"speed": 10}}}
THREE_TASKS = {"arrival": [0, 1, 5], "work": [30, 10, 20]}


def make(scenario, **options):
    return gym.make("skedge/Dispatch-v0", scenario=scenario, **options)


def make_vec(count, scenario, **options):
    return gym.make_vec("skedge/Dispatch-v0", count, scenario=scenario, **options)


def earliest(decision):
    return int(decision.predicted_finish.argmin())


def play(env, choose=earliest, seed=1):
    """The rewards and infos of one episode."""
    env.reset(seed=seed)
    rewards, infos, over = [], [], False
    while not over:
        _, reward, terminated, truncated, info = env.step(choose(env.unwrapped.decision))
        rewards.append(reward)
        infos.append(info)
        over = terminated or truncated
    return rewards, infos


def poisson_trace(count, seed=1):
    rng = np.random.default_rng(seed)
    return {"arrival": rng.exponential(0.05, count).cumsum(), "work": rng.exponential(150, count)}
