"""The package as a guest in a process: signals, threads, forks and memory."""

import contextlib
import ctypes
import gc
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from cases import NARROW, SMALL_EDGE, THREE_TASKS, earliest, make, make_vec

import skedge

ENDLESS = {"workload.tasks": 10**13}


@pytest.mark.parametrize(
    "call",
    [
        lambda: skedge.compare("pool", ["earliest-finish"], overrides=ENDLESS),
        lambda: skedge.compare("pool", [earliest], overrides=ENDLESS),
        lambda: skedge.train("cloud", "dqn", overrides=ENDLESS),
        lambda: skedge.sweep("pool", {"workload.load": [0.5, 0.6]}, "out", overrides=ENDLESS),
    ],
)
def test_another_thread_runs_during_a_long_call_and_ctrl_c_stops_it(call):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only send the signal if the call lets go of the GIL.
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
        assert skedge.run("pool", "random", overrides={"workload.tasks": 9})["random"]
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)


def test_threads_share_a_scenario():
    scenario, found = skedge.Scenario("pool", {"workload.tasks": 2000}), []

    def work():
        found.append(skedge.compare(scenario, ["random", earliest], seeds=3).to_text("json"))

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    work()
    for thread in threads:
        thread.join()
    assert found == found[:1] * 4


def test_environments_on_threads_share_a_scenario_with_a_comparison():
    scenario = skedge.Scenario("pool", {"workload.tasks": 300})

    def play(_):
        envs = make_vec(4, scenario)
        envs.reset(seed=1)
        return [envs.step([step % 10] * 4)[1].tolist() for step in range(400)]

    with ThreadPoolExecutor(3) as pool:
        played = pool.map(play, range(3))
        skedge.compare(scenario, ["random", "ranker-general"], seeds=6)
        assert list(played) == [play(0)] * 3


def test_a_forked_child_can_use_threads_after_its_parent_has():
    script = """if True:
        import os, signal, skedge
        def work(): skedge.compare("pool", ["random"], overrides={"workload.tasks": 99}, threads=2)
        work()
        if not os.fork():
            signal.alarm(120)
            work()
            os._exit(0)
        raise SystemExit(os.wait()[1] != 0)"""
    subprocess.run([sys.executable, "-c", script], check=True)


class HeapFigures(ctypes.Structure):
    _fields_ = [("figures", ctypes.c_size_t * 10)]


def in_use():
    """Bytes from malloc, and Python's own blocks."""
    gc.collect()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = HeapFigures
    figures = mallinfo().figures
    return figures[4] + figures[7], sys.getallocatedblocks()


class Lost:
    def act(self, observations, infos):
        return {}


def use_and_misuse():
    rule = skedge.rule("round-robin")
    env, envs = make(NARROW), make_vec(2, "pool", episode_tasks=2)
    team = skedge.parallel_env("edge", overrides=SMALL_EDGE, max_cycles=2)
    calls = [
        *(env.reset, envs.reset, team.reset, team.state),
        lambda: [env.step(rule(env.unwrapped.decision)) for _ in range(99)],
        lambda: [envs.step([0, 1]) for _ in range(4)],
        lambda: [team.step({agent: [0] * 4 for agent in team.possible_agents}) for _ in range(3)],
        lambda: envs.step([0, 99]),
        lambda: env.step("x"),
        lambda: skedge.run(NARROW, lambda decision: rule(decision), tasks=True),
        lambda: skedge.compare(NARROW, [lambda decision: 1 / 0], threads=1),
        lambda: skedge.compare(NARROW, [lambda decision: decision.held], threads=1),
        lambda: skedge.run(NARROW, Lost()),
        lambda: skedge.Scenario("pool", trace={**THREE_TASKS, "class": ["a"]}),
        lambda: skedge.Scenario("pool", {"workload.load": -1}),
    ]
    for call in calls:
        with contextlib.suppress(ValueError, TypeError, RuntimeError, ZeroDivisionError):
            call()


@pytest.mark.heap
def test_neither_use_nor_errors_leak():
    rounds = 200
    for _ in range(rounds):
        use_and_misuse()
    before = in_use()
    for _ in range(rounds):
        use_and_misuse()
    grown = [after - earlier for after, earlier in zip(in_use(), before, strict=True)]
    assert grown[0] < 64 * rounds
    assert grown[1] < rounds
