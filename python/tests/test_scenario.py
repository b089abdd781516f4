import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cases import ONE_NODE, THREE_TASKS, poisson_trace

import skedge


def responses(scenario, **options):
    return skedge.run(scenario, "random", tasks=True, **options).tasks()["response"].tolist()


def test_a_name_a_path_and_a_dict_give_the_same_scenario():
    Path("mine.yaml").write_text("extends: pool\nworkload: {load: 0.5}\n")
    forms = [
        skedge.Scenario("pool", {"workload.load": np.float32(0.5)}),
        skedge.Scenario("pool", {"workload.load": "0.5"}),
        skedge.Scenario(Path("mine.yaml")),
        skedge.Scenario({"extends": "pool", "workload": {"load": 0.5}}),
        skedge.Scenario(skedge.Scenario("pool"), {"workload.load": 0.5}),
    ]
    assert all(form.to_dict() == forms[0].to_dict() for form in forms)
    assert forms[0].to_dict()["workload"]["load"] == 0.5
    assert forms[0].candidates == [f"server{i}" for i in range(10)]


def test_python_values_are_read_as_their_yaml_would_be():
    scenario = {
        "nodes": {"né😀": {"count": np.int64(2), "speed": np.array([1e-5, 2e22])}},
        "network": {"access": {"rate": "14 Mbit/s", "reserve": True}},
        "workload": {"tasks": 5, "load": 0.5, "work": 1, "data": "1 Mbit", "deadline": 4},
    }
    resolved = skedge.Scenario(scenario, {"workload.deadline": None}).to_dict()
    assert resolved["nodes"] == {"né😀": {"count": 2, "speed": [1e-5, 2e22]}}
    assert "deadline" not in resolved["workload"]


START = pd.Timestamp("2024-03-01 12:00:00.25")
SECONDS = pd.to_timedelta([0, 1, 5], unit="s")


@pytest.mark.parametrize(
    "trace",
    [
        THREE_TASKS,
        pd.DataFrame(THREE_TASKS)[::-1],
        pd.DataFrame(THREE_TASKS).to_records(index=False),
        pd.DataFrame(THREE_TASKS).set_index("arrival"),
        pd.DataFrame(THREE_TASKS).astype("Int64").assign(note=["a", None, "c"]),
        pd.DataFrame(THREE_TASKS).astype(str),
        pd.DataFrame({"arrival": START + SECONDS, "work": [30, 10, 20]}),
        pd.DataFrame({"arrival": (START + SECONDS).tz_localize("UTC"), "work": [30, 10, 20]}),
        pd.DataFrame({"arrival": SECONDS, "duration": pd.to_timedelta([3, 1, 2], unit="s")}),
        {"arrival_ms": SECONDS, "duration_ms": pd.to_timedelta([3, 1, 2], unit="s")},
        pd.DataFrame(THREE_TASKS).assign(note="a").set_index(["note", "arrival"]),
        {"Arrival (ms)": np.array([0, 1000, 5000], np.uint16), "work": np.float32([30, 10, 20])},
    ],
)
def test_a_trace_in_memory_gives_the_responses_worked_out_by_hand(trace):
    assert responses(ONE_NODE, trace=trace) == pytest.approx([3, 3, 2])


def test_a_dataframe_scores_as_its_file_does(command):
    frame = pd.DataFrame(poisson_trace(500))
    frame.to_csv("trace.csv", index=False)
    rules = "random,earliest-finish"
    printed = command("compare", "pool", "--trace=trace.csv", "--policies", rules, "--format=csv")
    assert skedge.compare("pool", rules, trace=frame).to_text("csv") == printed
    assert skedge.compare("pool", rules, trace=Path("trace.csv")).to_text("csv") == printed


def test_the_tasks_of_a_run_replay_under_recorded():
    tasks = skedge.run("pool", "random", overrides={"workload.tasks": 300}, tasks=True).tasks()
    replayed = skedge.run(skedge.Scenario("pool"), "recorded", trace=tasks, tasks=True).tasks()
    assert replayed["finish"].tolist() == pytest.approx(tasks["finish"].tolist())


@pytest.mark.parametrize(
    ("policies", "replays"),
    [
        ({"as logged": "recorded"}, True),
        ({"as logged": skedge.rule("recorded")}, True),
        ({"recorded": "random"}, False),
    ],
)
def test_recorded_replays_unscaled_under_any_name(policies, replays):
    tasks = skedge.run("pool", "random", overrides={"workload.tasks": 300}, tasks=True).tasks()
    result = skedge.compare("pool", policies, trace=tasks, baseline=next(iter(policies)))
    assert (result.to_dict()["trace"]["scale"] == 1) == replays


@pytest.mark.parametrize("column", [list, pd.Series, pd.Categorical])
@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_text_that_spells_a_missing_value_is_not_missing(column, gap):
    trace = {**THREE_TASKS, "class": column(["None", "nan", gap])}
    classes = skedge.run(ONE_NODE, "random", trace=trace, tasks=True).tasks()["class"]
    assert classes.fillna("missing").tolist() == ["None", "nan", "missing"]


@pytest.mark.parametrize("column", [list, np.array, lambda values: pd.array(values, "Int64")])
def test_nanoseconds_since_1970_keep_every_digit(column):
    trace = {"arrival_ns": column([17 * 10**17 + ns for ns in (0, 100, 200)]), "work": [1e-5] * 3}
    assert responses(ONE_NODE, trace=trace) == pytest.approx([1e-6, 1.9e-6, 2.8e-6])


def test_a_pickle_opens_from_another_folder(monkeypatch):
    Path("mine.yaml").write_text("nodes: {only: {speed: 10}}\n")
    pd.DataFrame(THREE_TASKS).to_csv("trace.csv")
    pickled = pickle.dumps(skedge.Scenario("mine.yaml", trace="trace.csv"))
    monkeypatch.chdir("/")
    assert responses(pickle.loads(pickled)) == [3, 3, 2]


def test_what_the_command_warns_of_is_a_warning():
    with pytest.warns(UserWarning, match="the trace replaces workload.tasks"):
        skedge.Scenario("pool", {"workload.tasks": 5}, trace=THREE_TASKS)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("pol", {}, "did you mean 'pool'"),
        ("missing.yaml", {}, "cannot open the scenario missing.yaml"),
        ({"extends": "pool", "nodez": {}}, {}, "did you mean 'nodes'"),
        ({"nodes": {1, 2}}, {}, "numbers, text, lists and dicts"),
        (5, {}, "a name, a path or a dict"),
        ("pool\0", {}, "null"),
        ("pool", {"overrides": {"workload.load": -1}}, "workload.load"),
        ("pool", {"overrides": ["workload.load=1"]}, "overrides are a dict"),
        ("pool", {"trace": {"arrival": [0, 1], "work": [1]}}, "'work' has 1 values"),
        ("pool", {"trace": {"arrival": [0, 1], "work": [1, -1]}}, "memory:2: .*work"),
        ("pool", {"trace": {"arrival": [[0, 1]]}}, r"shape \(1, 2\)"),
        ("pool", {"trace": {"when": [0], "what": [1]}}, "arrival"),
        ("pool", {"trace": {"arrival": [], "work": []}}, "memory"),
        ("pool", {"trace": np.zeros((3, 2))}, "dict of arrays"),
    ],
)
def test_bad_input_raises_value_error_with_its_cause(source, options, cause):
    with pytest.raises(ValueError, match=cause):
        skedge.Scenario(source, **options)


def test_a_masked_value_is_missing():
    work = np.ma.array([1, 9999, 3], mask=[False, True, False])
    with pytest.raises(ValueError, match=":2: work is missing"):
        skedge.Scenario("pool", trace={"arrival": [0, 1, 2], "work": work})
