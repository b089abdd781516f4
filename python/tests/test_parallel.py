import pickle
import warnings

import numpy as np
import pytest
from cases import SMALL_EDGE, make
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import skedge

# Two unlike devices, one of which cannot compute, and a node that holds one task at a time.
CROWDED = {
    "devices": {"big": {"lanes": 3, "speed": 2}, "small": {"speed": 0}},
    "nodes": {"only": {"speed": 10, "max_in_flight": 1}},
    "workload": {
        "duration": 20,
        "arrivals": {"process": "batches", "rate": 0.6, "every": 1},
        "work": {"distribution": "exponential", "mean": 2},
    },
}


class Earliest:
    """Each lane takes the least predicted finish."""

    def __init__(self, env):
        self.columns = [name.startswith("finish[") for name in env.feature_names]
        self.seen, self.resets = [], 0

    def reset(self):
        self.resets += 1

    def act(self, observations, infos):
        self.seen.append(np.concatenate(list(observations.values())))
        return {name: rows[:, self.columns].argmin(axis=1) for name, rows in observations.items()}


def play(env, policy, seed=1):
    observations, infos = env.reset(seed=seed)
    steps = []
    while env.agents:
        steps.append(env.step(policy.act(observations, infos)))
        observations, infos = steps[-1][0], steps[-1][4]
    return steps


@pytest.mark.parametrize("scenario", ["edge", "edge-single", "cloud"])
def test_pettingzoo_finds_nothing_to_warn_of(scenario):
    def create():
        return skedge.parallel_env(scenario, episode_tasks=600)

    with warnings.catch_warnings(action="error"):
        parallel_api_test(create(), num_cycles=1000)
        parallel_seed_test(create)


@pytest.mark.parametrize(("scenario", "overrides"), [("edge", SMALL_EDGE), (CROWDED, None)])
def test_each_device_is_paid_for_its_tasks_and_a_team_is_scored_on_that_view(scenario, overrides):
    env = skedge.parallel_env(scenario, overrides=overrides, split="score")
    played, scored = Earliest(env), Earliest(env)
    steps = play(env, played, seed=5)
    result = skedge.run(scenario, scored, overrides=overrides, seed=5, tasks=True)
    assert np.array_equal(played.seen, scored.seen)
    tasks = result.tasks()
    for agent in env.possible_agents:
        own = tasks[tasks["source"] == agent]
        penalized = own["response"] * np.where(own["outcome"] == "completed", 1, 2)
        assert sum(step[1][agent] for step in steps) == pytest.approx(-penalized.sum() / len(tasks))
        ended = [task.task for step in steps for task in step[4][agent]["ended"]]
        assert sorted(ended) == own["id"].tolist()
    assert set(steps[-1][2].values()) == {True}
    assert set(steps[-1][3].values()) == {False}


def test_a_device_is_charged_while_its_task_waits():
    scenario = {"devices": {"d": {"count": 2}}, "nodes": {"only": {"speed": 10}}}
    trace = {"arrival": [0, 1, 5], "work": [30, 10, 20], "source": ["d0", "d1", "d0"]}
    env = skedge.parallel_env(scenario, trace=trace, split="all")
    rewards = [list(step[1].values()) for step in play(env, Earliest(env))]
    assert np.allclose(rewards, np.array([[-1, 0], [-2, -3], [-2, 0]]) / 3)


def test_a_lane_sees_what_a_lone_dispatcher_of_that_device_would():
    overrides = {
        **SMALL_EDGE,
        "devices.device.lanes": 1,
        "observe": {"scope": "device", "delay": 1},
    }
    team, single = (create("edge", overrides=overrides) for create in (skedge.parallel_env, make))
    observations, infos = team.reset(seed=1)
    shown, info = single.reset(seed=1)
    compared = 0
    while team.agents:
        actions = {name: [number % 3] for number, name in enumerate(team.agents)}
        for name in team.agents:
            if infos[name]["task"][0] >= 0:
                assert infos[name]["task"][0] == info["task"]
                assert np.allclose(observations[name][0], [1, *shown], atol=1e-5)
                shown, *_, info = single.step(actions[name][0])
                compared += 1
            else:
                assert not observations[name].any()
        observations, *_, infos = team.step(actions)
    assert compared > 30


def test_a_stateful_team_is_reset_for_each_run():
    policy = Earliest(skedge.parallel_env("edge", overrides=SMALL_EDGE))
    result = skedge.compare("edge", ["random", policy], overrides=SMALL_EDGE, seeds=3)
    assert policy.resets == 3
    assert list(result) == ["Earliest", "random"]
    assert result.to_dict()["results"][0]["kind"] == "agent"


def test_the_state_shows_the_whole_system():
    env = skedge.parallel_env("edge", overrides=SMALL_EDGE)
    env.reset(seed=1)
    for _ in range(10):
        *_, infos = env.step({agent: [2] * 4 for agent in env.agents})
    state = env.state()
    assert state in env.state_space
    assert np.flatnonzero(state[env.state_parts["node_held"]]).tolist() == [2]
    assert state[env.state_parts["link_use"]].any()
    tasks = np.concatenate([info["task"] for info in infos.values()])
    assert np.array_equal(state[env.state_parts["lane_work"]] > 0, tasks >= 0)


def test_max_cycles_truncates_and_a_pickle_goes_on():
    env = skedge.parallel_env("edge", overrides=SMALL_EDGE, max_cycles=8)
    env.reset(seed=1)
    actions = {agent: [0, 3, 10, 7] for agent in env.agents}
    for _ in range(7):
        env.step(actions)
    twin = pickle.loads(pickle.dumps(env))
    step = env.step(actions)
    assert data_equivalence(step, twin.step(actions), exact=True)
    assert (set(step[2].values()), set(step[3].values()), env.agents) == ({False}, {True}, [])


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ({"big": [1, 1, 1], "small": [1]}, "small, lane 0: action 1 is masked: 'local'"),
        ({"big": [1, 1, 2], "small": [0]}, "big, lane 2: action 2 is out of range"),
        ({"big": [1, 1], "small": [0]}, r"actions of big must be integers of shape \(3,\)"),
        ({"big": [1, 1, 1]}, "small has a task, and was given no action"),
        ({"huge": [0]}, "no device called 'huge'"),
        ([0, 0], "dict by device"),
    ],
)
def test_bad_actions_are_refused(actions, cause):
    overrides = {"workload.arrivals": {"process": "periodic", "every": 1}}
    env = skedge.parallel_env(CROWDED, overrides=overrides)
    _, infos = env.reset(seed=1)
    assert np.array(infos["small"]["action_mask"]).tolist() == [[1, 0]]
    with pytest.raises(ValueError, match=cause):
        env.step(actions)

    class Bad:
        def act(self, observations, infos):
            return actions

    with pytest.raises(ValueError, match=cause):
        skedge.run(CROWDED, Bad(), overrides=overrides)
    good = {"big": [1, 1, 1], "small": 0}
    assert env.step(good)[4]["big"]["task"].tolist() == [4, 5, 6]
    env.close()
    with pytest.raises(RuntimeError, match="closed"):
        env.step(good)
