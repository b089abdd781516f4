import copy
import math
import pickle
import warnings

import numpy as np
import pytest
from cases import (
    NARROW,
    ONE_NODE,
    SHORT,
    SMALL_EDGE,
    THREE_TASKS,
    earliest,
    make,
    play,
    poisson_trace,
)
from gymnasium.utils.env_checker import check_env, data_equivalence

import skedge


@pytest.mark.parametrize("scenario", ["cloud", "pool", "edge", "edge-direct"])
def test_gymnasium_finds_nothing_to_warn_of(scenario):
    with warnings.catch_warnings(action="error"):
        check_env(make(scenario).unwrapped)


def test_response_is_charged_as_it_passes_and_each_task_is_listed_when_it_ends():
    rewards, infos = play(make(ONE_NODE, trace=THREE_TASKS, split="all"))
    # One task waits over 0-1; two over 1-3 and one over 3-4; one over 5-7. Each is a third.
    assert rewards == pytest.approx([-1 / 3, -5 / 3, -2 / 3])
    assert [info["task"] for info in infos] == [1, 2, -1]
    ended = [[(task.task, task.response, task.reward) for task in info["ended"]] for info in infos]
    assert ended == [[], [(0, 3, -1), (1, 3, -1)], [(2, 2, pytest.approx(-2 / 3))]]
    assert infos[-1]["objective"] == pytest.approx(8 / 3)


def test_a_dropped_task_is_charged_what_the_objective_counts():
    overrides = {"objective": "penalized_response", "workload.deadline": 2.5}
    rewards, infos = play(make(ONE_NODE, overrides=overrides, trace=THREE_TASKS, split="all"))
    first = infos[1]["ended"][0]
    assert (first.task, first.dropped, first.outcome) == (0, True, "deadline")
    assert first.reward == pytest.approx(-2 * 2.5 / 3)
    assert sum(rewards) == pytest.approx(-(5 + 2.5 + 2) / 3)


@pytest.mark.parametrize(
    ("scenario", "overrides", "sign", "has_shares"),
    [
        ("cloud", SHORT, 1, True),
        ("pool", SHORT, -1, True),
        ("edge", SMALL_EDGE, -1, True),
        ("pool", {**SHORT, "objective": "mean_slowdown"}, -1, True),
        ("cloud", {**SHORT, "objective": {"cost": 0.001, "mean_response": 2}}, -1, True),
        ("pool", {**SHORT, "objective": "p99_response"}, -1, False),
        ("pool", {**SHORT, "objective": "makespan"}, -1, False),
    ],
)
def test_rewards_add_up_to_the_objective_of_the_same_run(scenario, overrides, sign, has_shares):
    rewards, infos = play(make(scenario, overrides=overrides, split="score"), seed=7)
    scored = skedge.run(scenario, earliest, overrides=overrides, seed=7)["earliest"]
    assert sum(rewards) == pytest.approx(sign * scored["objective"].mean, rel=1e-9)
    ended = [task for info in infos for task in info["ended"]]
    assert sorted(task.task for task in ended) == list(range(int(scored["tasks"].mean)))
    shares = sum(task.reward for task in ended)
    assert shares == pytest.approx(sum(rewards) if has_shares else 0, rel=1e-9)


def test_losing_tasks_does_not_pay_when_the_objective_ignores_drops():
    overrides = {**SHORT, "objective": "cost", "workload.deadline": 3}
    env = make("cloud", overrides=overrides)
    careful, careful_infos = play(env)
    careless, infos = play(env, lambda decision: 0)
    metrics = infos[-1]["metrics"]
    assert metrics["cost"] < careful_infos[-1]["metrics"]["cost"]
    assert sum(careless) < sum(careful)
    charges = metrics["dropped"] * env.unwrapped.drop_charge
    assert sum(careless) == pytest.approx(-metrics["cost"] - charges)


def test_features_are_named_and_are_the_scaled_decision():
    env = make("cloud", features=["work", "finish", "held"]).unwrapped
    env.reset(seed=1)
    for _ in range(20):
        observation, *_ = env.step(0)
    shown, decision = dict(zip(env.feature_names, observation, strict=True)), env.decision
    assert len(shown) == 21
    assert env.features["work"] == pytest.approx(150, rel=0.01)
    for name, value in {
        "work": decision.work / env.features["work"],
        "finish[vm1]": decision.predicted_finish[1] / env.features["finish"],
        "held[vm0]": decision.held[0],
    }.items():
        assert shown[name] == pytest.approx(math.log1p(value), abs=1e-5)
        assert shown[name] > 0
    assert np.array_equal(decision.observation, observation)


def test_every_feature_stays_within_the_space():
    names = "work cpu_share data urgency cores compute_wait send_wait wait run transfer finish"
    features = [*names.split(), "held", "speed", "backlog", "cost", "energy"]
    for scenario in "edge-direct", "pool", NARROW:
        env = make(scenario, features=features)
        observation, _ = env.reset(seed=1)
        for _ in range(40):
            assert observation in env.observation_space
            observation, *_ = env.step(earliest(env.unwrapped.decision))


def test_a_seed_gives_the_same_episodes_whatever_came_before():
    env = make("pool", overrides=SHORT)
    first, second = play(env, seed=1)[0], play(env, seed=None)[0]
    env.reset(seed=2)
    env.step(0)
    assert (play(env, seed=1)[0], play(env, seed=None)[0]) == (first, second)
    assert first != second
    assert first != play(env, seed=2)[0]
    assert play(make("pool", overrides=SHORT), seed=None)[0] != first


def test_the_splits_of_a_workload_share_no_tasks():
    totals = {
        sum(play(make("pool", overrides=SHORT, split=split))[0])
        for split in ("train", "validate", "score")
    }
    assert len(totals) == 3
    trace = poisson_trace(1000)

    def arrivals(**options):
        seen = []
        play(make("pool", trace=trace, **options), lambda d: seen.append(d.arrival) or 0)
        return (np.searchsorted(trace["arrival"], np.add(seen, -1e-9))).tolist()

    assert arrivals(split="train") == list(range(450))
    assert arrivals(split="validate") == list(range(450, 600))
    assert arrivals(split="score") == list(range(600, 1000))
    window = arrivals(episode_tasks=50)
    assert window == list(range(window[0], window[0] + 50))
    assert 0 < window[0] <= 400


def test_a_limit_on_steps_truncates_and_the_last_task_terminates():
    env = make("pool", episode_tasks=3)
    env.reset(seed=1)
    steps = [env.step(0) for _ in range(3)]
    assert [step[2:4] for step in steps] == [(False, False), (False, False), (True, False)]
    assert all(type(step[2]) is type(step[3]) is bool and type(step[1]) is float for step in steps)
    env = make("pool", max_episode_steps=1)
    env.reset(seed=1)
    observation, _, terminated, truncated, _ = env.step(0)
    assert (terminated, truncated) == (False, True)
    assert observation.any()


def test_observations_are_copies():
    env = make("pool")
    first, info = env.reset(seed=1)
    kept = first.copy()
    second, *_, later = env.step(0)
    assert np.array_equal(first, kept)
    assert not np.shares_memory(first, second)
    assert not np.shares_memory(info["action_mask"], later["action_mask"])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_from_where_the_original_is(clone):
    env = make({"extends": "pool", "nodes": {"server": {"count": 300}}})
    clone(env).reset(seed=1)
    env.reset(seed=1)
    for action in range(0, 300, 3):
        env.step(action)
    twin = clone(env)
    for action in range(0, 300, 6):
        assert data_equivalence(env.step(action), twin.step(action), exact=True)
    assert np.array_equal(env.reset()[0], twin.reset()[0])


def test_a_built_in_policy_can_drive_the_environment(trained):
    for policy in trained, skedge.rule("two-choices"):
        rewards, _ = play(make("cloud", overrides=SHORT, split="score"), policy, seed=3)
        scored = skedge.run("cloud", policy, overrides=SHORT, seed=3)[policy.name]
        assert sum(rewards) == pytest.approx(scored["work_rate"].mean, rel=1e-9)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (3, "out of range: the candidates are 0 to 2"),
        (-1, "out of range"),
        (2**70, "index of one candidate"),
        (0, "masked: 'narrow0' cannot take"),
        (1.0, "index of one candidate, not 1.0"),
        (None, "not None"),
        (np.array([2, 2]), r"not array\(\[2, 2\]\)"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, cause):
    env, untouched = make(NARROW), make(NARROW)
    _, info = env.reset(seed=1)
    untouched.reset(seed=1)
    assert info["action_mask"].tolist() == [0, 0, 1]
    assert env.unwrapped.action_masks().tolist() == [False, False, True]
    with pytest.raises(ValueError, match=cause):
        env.step(action)
    assert data_equivalence(env.step(2), untouched.step(np.array(2)), exact=True)


def test_steps_out_of_order_are_refused():
    env = make("pool", episode_tasks=1).unwrapped
    with pytest.raises(RuntimeError, match="no episode has begun"):
        env.step(0)
    env.reset(seed=1)
    env.step(0)
    assert env.decision is None
    with pytest.raises(RuntimeError, match="episode has ended"):
        env.step(0)
    env.reset()
    decision = env.decision
    env.close()
    env.close()
    for call in lambda: env.step(0), env.action_masks:
        with pytest.raises(RuntimeError, match="closed"):
            call()
    with pytest.raises(RuntimeError, match="has been answered"):
        _ = decision.held
    env.reset()
    assert env.step(0)[2]


def test_an_episode_with_nothing_to_decide_ends_at_its_first_step():
    env = make(NARROW, overrides={"workload.cores": 3})
    env.reset(seed=1)
    *_, terminated, _, info = env.step(0)
    assert terminated
    assert [task.outcome for task in info["ended"]] == ["fits-nowhere"] * 50


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"features": ["wiat"]}, "did you mean 'wait'"),
        ({"features": ["wait", "wait"]}, "named twice"),
        ({"features": {"wait": -1}}, "positive"),
        ({"split": "test"}, "no split called 'test'"),
        ({"episode_tasks": 0}, "whole number from 1"),
        ({"reward_scale": math.nan}, "positive"),
        ({"trace": THREE_TASKS}, "split 'all' takes the whole"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        make("pool", **options)


@pytest.mark.parametrize("seed", [-1, 2**53, 1.5])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ValueError, match="a seed is a whole number"):
        make("pool").reset(seed=seed)
