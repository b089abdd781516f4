import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from cases import THREE_TASKS, earliest
from distributed import Client, LocalCluster

import skedge

VARY = {"workload.load": "0.3..0.8:0.1", "nodes.server.count": range(5, 7)}
OPTIONS = {"policies": ["random", "least-wait"], "seeds": 2, "overrides": {"workload.tasks": 500}}


def stored(folder):
    """The bytes of the results and of every cell."""
    files = [Path(folder, "results.csv"), *Path(folder, "cells").rglob("*.json")]
    assert len(files) > 1
    return {file.relative_to(folder): file.read_bytes() for file in files}


def test_it_writes_what_the_command_does_and_each_resumes_the_other(command):
    command(
        *("sweep", "pool", "--vary=workload.load=0.3..0.8:0.1", "--vary=nodes.server.count=5,6"),
        *("--policies=random,least-wait", "--seeds=2", "--set=workload.tasks=500", "--out=its"),
    )
    ours = skedge.sweep("pool", VARY, "ours", **OPTIONS)
    assert (ours.ran, ours.reused) == (12, 0)
    assert stored("ours") == stored("its")
    wider = skedge.sweep("pool", {**VARY, "nodes.server.count": [5, 6, 7]}, "its", **OPTIONS)
    assert (wider.ran, wider.reused) == (6, 12)
    assert wider.to_pandas().groupby("nodes.server.count").size().to_dict() == {5: 12, 6: 12, 7: 12}
    wider.report("report.html")
    assert "workload.load" in Path("report.html").read_text()


@pytest.mark.parametrize(
    "create",
    [ThreadPoolExecutor, lambda count: ProcessPoolExecutor(count, multiprocessing.get_context())],
)
def test_an_executor_gives_the_same_bytes_and_is_given_only_missing_cells(create):
    skedge.sweep("pool", VARY, "alone", **OPTIONS)
    with create(2) as executor:
        assert skedge.sweep("pool", VARY, "spread", executor=executor, **OPTIONS).ran == 12
        next(Path("spread/cells").rglob("*.json")).unlink()
        assert skedge.sweep("pool", VARY, "spread", executor=executor, **OPTIONS).ran == 1
    assert stored("spread") == stored("alone")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_dask_run_that_loses_a_worker_gives_the_same_bytes():
    options = {**OPTIONS, "overrides": {"workload.tasks": 300_000}}
    skedge.sweep("pool", VARY, "alone", **options)
    cluster = LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        for nanny in cluster.workers.values():
            nanny.auto_restart = False
        victim, process = next(iter(client.run(os.getpid).items()))
        lost = []

        def kill_while_it_works():
            while not Path("spread/results.csv").exists():
                held = len(cluster.scheduler.workers[victim].processing)
                if held and any(Path("spread/cells").rglob("*.json")):
                    os.kill(process, signal.SIGKILL)
                    return lost.append(held)
                time.sleep(0.005)

        killer = threading.Thread(target=kill_while_it_works, daemon=True)
        killer.start()
        done = skedge.sweep("pool", VARY, "spread", executor=client, **options)
        killer.join()
        assert lost
        assert victim not in cluster.scheduler.workers
    assert done.ran == 12
    assert stored("spread") == stored("alone")


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)])
def test_a_failing_cell_is_reported_and_the_rest_go_on(executor):
    # Each cell's scenario is sound, but one of them cannot hold the task that `recorded` sends it.
    Path("trace.csv").write_text("arrival,work,cores,node\n0,1,2,a\n")
    scenario = {"nodes": {"a": {"speed": 1}, "b": {"speed": 1, "cores": 2}}}
    options = {"policies": ["recorded"], "trace": "trace.csv", "executor": executor}
    with (
        pytest.warns(UserWarning, match="nodes.a.cores=1: task 0 of the trace ran on 'a'"),
        pytest.raises(RuntimeError, match="1 of the 3 cells failed"),
    ):
        skedge.sweep(scenario, {"nodes.a.cores": [2, 1, 3]}, "out", **options)
    assert len(stored("out")) == 1 + 2


@pytest.mark.parametrize(
    ("vary", "options", "cause"),
    [
        ({"workload.load": [0.5, -1]}, {}, "the cell with workload.load=-1"),
        ({"workload.load": []}, {}, "give some values"),
        ({}, {}, "from 1 to"),
        (VARY, {"policies": [earliest]}, "could not tell when 'earliest' changes"),
        (VARY, {"trace": THREE_TASKS}, "must be a file"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(vary, options, cause):
    with pytest.raises(ValueError, match=cause):
        skedge.sweep("pool", vary, "out", **options)
    assert not Path("out").exists()


def test_listed_text_is_stored_as_the_command_stores_it():
    typed = {"nodes.server.discipline": "fifo,ps", "observe.refresh": "100 ms,null"}
    listed = {"nodes.server.discipline": ["fifo", "ps"], "observe.refresh": ["100 ms", None]}
    skedge.sweep("poisson", typed, "typed", **OPTIONS)
    frame = skedge.sweep("poisson", listed, "listed", **OPTIONS).to_pandas()
    assert set(frame["nodes.server.discipline"]) == {"fifo", "ps"}
    assert stored("listed") == stored("typed")
