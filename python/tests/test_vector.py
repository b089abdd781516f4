import pickle

import gymnasium as gym
import numpy as np
import pytest
from cases import NARROW, ONE_NODE, SMALL_EDGE, THREE_TASKS, make_vec

import skedge


def test_it_is_batched_in_c_and_declares_its_autoreset_mode():
    envs = make_vec(3, "pool")
    assert isinstance(envs, skedge.DispatchVectorEnv)
    assert envs.metadata["autoreset_mode"] is gym.vector.AutoresetMode.NEXT_STEP
    assert envs.reset(seed=1)[0] in envs.observation_space


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ("pool", {"episode_tasks": 70}),
        ("cloud", {"episode_tasks": 70, "reward_scale": 5}),
        ("pool", {"max_episode_steps": 45}),
        ("edge", {"overrides": {**SMALL_EDGE, "workload.duration": 1}}),
    ],
)
def test_it_steps_as_single_environments_do_through_resets(scenario, options):
    batch = make_vec(5, scenario, **options)
    singles = make_vec(5, scenario, vectorization_mode="sync", **options)
    assert np.allclose(batch.reset(seed=4)[0], singles.reset(seed=4)[0])
    batch.action_space.seed(1)
    endings = 0
    for _ in range(160):
        actions = batch.action_space.sample()
        *ours, info = batch.step(actions)
        *theirs, their_info = singles.step(actions)
        for mine, other, tolerance in zip(ours, theirs, [1e-5, 1e-9, 0, 0], strict=True):
            assert mine.dtype == other.dtype
            assert np.allclose(mine, other, rtol=tolerance, atol=tolerance / 10)
        for key in "action_mask", "task":
            assert np.array_equal(info[key], their_info[key])
        for row, listed in zip(info["ended"], their_info["ended"], strict=True):
            row = row[row["task"] >= 0]
            assert dict(zip(row["task"], row["reward"], strict=True)) == pytest.approx(
                {task.task: task.reward for task in listed}
            )
        if ours[2].any():
            assert np.array_equal(info["_objective"], ours[2])
            assert np.allclose(info["objective"], their_info["objective"])
        endings += (ours[2] | ours[3]).sum()
    assert endings >= 5


def test_foreseen_ends_are_kept_back_until_their_time():
    envs = make_vec(1, ONE_NODE, trace=THREE_TASKS, split="all")
    envs.reset(seed=1)
    steps = [envs.step([0]) for _ in range(3)]
    assert [step[1][0] for step in steps] == pytest.approx([-1 / 3, -5 / 3, -2 / 3])
    assert [step[4]["ended"]["task"].tolist() for step in steps] == [[[]], [[0, 1]], [[2]]]


def test_scoring_episodes_go_through_the_seeds_without_repeats():
    envs = make_vec(2, "pool", split="score", episode_tasks=1)
    envs.reset(seed=1)
    found = [*envs.step([0, 0])[4]["objective"]]
    envs.step([0, 0])
    found += [*envs.step([0, 0])[4]["objective"]]
    runs = [
        skedge.run("pool", first, overrides={"workload.tasks": 1}, seed=s) for s in (1, 2, 3, 4)
    ]
    assert found == pytest.approx([run["first"]["objective"].mean for run in runs])


def first(decision):
    return 0


def test_gymnasium_wrappers_take_its_infos():
    envs = gym.wrappers.vector.RecordEpisodeStatistics(make_vec(3, "pool", episode_tasks=4))
    envs = gym.wrappers.vector.DictInfoToList(envs)
    envs.reset(seed=1)
    for _ in range(4):
        *_, infos = envs.step([0, 1, 2])
    assert [info["episode"]["r"] for info in infos] == pytest.approx(
        [-info["metrics"]["mean_response"] for info in infos]
    )


def test_a_pickle_goes_on_from_where_the_original_is():
    envs = make_vec(4, "pool", episode_tasks=20)
    envs.reset(seed=[5, None, 7, 8])
    for step in range(30):
        envs.step((np.arange(4) + step) % 10)
    twin = pickle.loads(pickle.dumps(envs))
    for _ in range(30):
        for ours, theirs in zip(envs.step([1] * 4)[:4], twin.step([1] * 4), strict=False):
            assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([2, 2], r"shape \(3,\), not int64 of shape \(2,\)"),
        ([[2], [2], [2]], r"shape \(3, 1\)"),
        ([2.0, 2.0, 2.0], "not float64"),
        ([2, 2, 3], "environment 2: action 3 is out of range"),
        ([2, 1, 2], "environment 1: action 1 is masked"),
    ],
)
def test_bad_actions_are_refused_and_nothing_is_stepped(actions, cause):
    envs = make_vec(3, NARROW)
    envs.reset(seed=1)
    assert envs.action_masks().tolist() == [[False, False, True]] * 3
    with pytest.raises(ValueError, match=cause):
        envs.step(actions)
    assert envs.step(np.full(3, 2, np.uint8))[4]["task"].tolist() == [1, 1, 1]


def test_steps_out_of_order_are_refused():
    envs = make_vec(5, "pool")
    with pytest.raises(RuntimeError, match="no episode has begun"):
        envs.step([0] * 5)
    envs.reset()
    envs.close()
    with pytest.raises(RuntimeError, match="closed"):
        envs.step([0] * 5)
