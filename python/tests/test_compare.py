import json
import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from cases import NARROW, SHORT, SMALL_EDGE, earliest, poisson_trace
from safetensors import safe_open

import skedge


# The rule breaks ties at random, and on cloud the nodes that tie need not be alike.
@pytest.mark.parametrize(
    ("scenario", "overrides", "tolerance"),
    [
        ("pool", {}, 1e-12),
        ("cloud", {"nodes.vm.speed": list(range(200, 700, 50))}, 1e-12),
        ("cloud", {}, 1e-3),
    ],
)
def test_the_least_predicted_finish_scores_as_earliest_finish_does(scenario, overrides, tolerance):
    overrides = {**overrides, "workload.tasks": 3000}
    result = skedge.compare(scenario, ["earliest-finish", earliest], overrides=overrides, seeds=3)
    for figure in "objective", "mean_response", "mean_slowdown", "makespan":
        ours, rule = result["earliest"][figure], result["earliest-finish"][figure]
        assert ours.mean == pytest.approx(rule.mean, rel=tolerance)


def test_python_and_the_command_print_the_same(command):
    policies = "random,earliest-finish,central-sjf,dqn"
    overrides = {**SHORT, "agents.dqn.episodes": 3}
    ours = skedge.compare(
        "cloud", policies.split(","), overrides=overrides, seeds=3, seed=0, baseline="round-robin"
    )
    for format in "json", "csv", "table":
        assert ours.to_text(format) == command(
            *("compare", "cloud", "--policies", policies, "--format", format),
            *(f"--set={key}={value}" for key, value in overrides.items()),
            *("--seeds=3", "--seed=0", "--baseline=round-robin"),
        )


def test_run_gives_the_commands_figures_and_tasks(command):
    ours = skedge.run("pool", "two-choices", overrides=SHORT, seed=9, tasks=True)
    arguments = "run", "pool", "--policy=two-choices", "--set=workload.tasks=400", "--seed=9"
    assert ours.to_dict() == json.loads(command(*arguments, "--format=json", "--tasks=tasks.csv"))
    responses = np.genfromtxt("tasks.csv", delimiter=",", names=True)["response"]
    assert ours.tasks()["response"].tolist() == responses.tolist()


def test_results_come_as_figures_a_dataframe_and_a_report():
    result = skedge.compare("pool", {"=1+1": earliest, "NA": "random"}, overrides=SHORT, seeds=2)
    frame = result.to_pandas()
    assert frame["policy"].tolist() == list(result) == ["=1+1", "NA"]
    assert frame["mean_response_high"][1] == result["NA"]["mean_response"].high
    assert frame["change"][1] == result["NA"]["change"].mean > 0
    assert math.isnan(result["NA"]["link_utilization"].mean)
    result.report("report.html")
    assert "skedge.compare(" in Path("report.html").read_text()
    with pytest.raises(ValueError, match="no format called 'xml'"):
        result.to_text("xml")


def test_a_function_sees_what_the_scenario_lets_a_policy_know():
    def seen_and_true(overrides):
        seen = []
        result = skedge.run(
            "pool", lambda d: seen.append(d.work) or 0, overrides=SHORT | overrides, tasks=True
        )
        return seen, result.tasks()["work"].tolist()

    seen, true = seen_and_true({})
    assert seen == true
    seen, same = seen_and_true({"observe": {"work": "noisy", "work_error": 0.5}})
    assert same == true
    assert np.log(np.divide(seen, true)).std() == pytest.approx(0.5, rel=0.2)


def test_a_decision_has_the_values_worked_out_by_hand():
    scenario = {
        "nodes": {"a": {"speed": 10, "price_per_work": 2}, "b": {"speed": 5, "cores": 2}},
        "network": {"access": {"rate": "1 Mbit/s", "discipline": "parallel", "reserve": True}},
    }
    trace = {"arrival": [0, 1], "work": [30, 10], "data_mbit": [0, 0.5], "deadline": [50, 60]}
    expected = {
        **{"task": 1, "now": 1, "arrival": 1, "work": 10, "data": 5e5, "deadline": 60, "hint": 0},
        **{"cpu_share": 1, "cores": 1, "class_index": 0, "source": 0, "lane": 0, "count": 2},
        **{"node_count": 2, "may_hold": False, "allowed": [True, True], "speed": [10, 5]},
        **{"held": [1, 0], "free_cores": [0, 2], "backlog": [2, 0], "predicted_cost": [20, 0]},
        **{"predicted_transfer": [0.5, 0.5], "predicted_wait": [2, 0.5], "predicted_run": [1, 2]},
        **{"predicted_finish": [3, 2.5], "predicted_energy": [0, 0]},
    }
    seen = {}

    def look(decision):
        seen.update({name: np.asarray(getattr(decision, name)).tolist() for name in expected})
        return 0

    skedge.run(scenario, look, trace=trace)
    assert seen == expected


def test_chance_in_a_policy_repeats_with_the_seed():
    class Seeded:
        def reset(self, seed):
            self.rng = np.random.RandomState(seed)

        def __call__(self, decision):
            return self.rng.randint(decision.count)

    def drawn(decision):
        return int(decision.random() * decision.count)

    first, again = (
        skedge.compare("pool", ["random", drawn, Seeded()], overrides=SHORT) for _ in range(2)
    )
    assert first.to_dict() == again.to_dict()
    assert first["drawn"]["objective"].mean == pytest.approx(first["random"]["objective"].mean)


def test_only_a_late_binding_policy_may_hold():
    def central(decision):
        free = decision.free_cores > 0
        if not free.any() and decision.may_hold:
            return skedge.HOLD
        return (decision.speed * free).argmax()

    policies = ["central-fifo", skedge.Entrant(central, kind="late-binding")]
    result = skedge.compare("pool", policies, overrides=SHORT, seeds=2)
    assert result["central"]["objective"].mean == pytest.approx(
        result["central-fifo"]["objective"].mean
    )
    with pytest.raises(ValueError, match="only a policy of kind 'late-binding' may hold"):
        skedge.run("pool", lambda decision: skedge.HOLD)


def test_a_trained_policy_is_the_commands_and_acts_alike_wherever_it_is_called(trained, command):
    trained.save("ours.safetensors")
    command("train", "cloud", "--agent=dqn", "--set=workload.tasks=1500", "-o", "its.safetensors")
    assert Path("ours.safetensors").read_bytes() == Path("its.safetensors").read_bytes()
    with safe_open("ours.safetensors", "numpy") as file:
        assert file.metadata()["agent"] == "dqn"
        assert all(np.isfinite(file.get_tensor(name)).all() for name in file.keys())  # noqa: SIM118
        assert file.keys()
    loaded = skedge.load("ours.safetensors")
    policies = [
        trained,
        Path("its.safetensors"),
        loaded,
        skedge.Entrant(pickle.loads(pickle.dumps(trained)), "pickled"),
        lambda decision: loaded(decision),
    ]
    result = skedge.compare("cloud", policies, overrides=SHORT, seeds=2)
    assert len(result) == 5
    means = [figures["objective"].mean for figures in result.values()]
    assert means == pytest.approx([means[0]] * 5)


def test_a_function_can_pass_its_decision_to_a_policy_that_reads_the_whole_system():
    overrides = {**SMALL_EDGE, "agents.gat-dqn": {"episodes": 3, "warm_up": 64}}
    policy = skedge.train("edge", "gat-dqn", overrides=overrides, threads=1)
    result = skedge.compare("edge", [policy, lambda d: policy(d)], overrides=overrides, seeds=2)
    assert result["<lambda>"]["objective"] == result["gat-dqn"]["objective"]
    with pytest.raises(ValueError, match="node"):
        skedge.run(NARROW, lambda decision: policy(decision))


def test_checkpoints_stand_as_the_training_seeds_of_one_policy(trained):
    trained.save("saved.safetensors")
    seeds = ["saved.safetensors", earliest, "random"]
    result = skedge.compare("cloud", [*seeds, skedge.Entrant(seeds, "all")], overrides=SHORT)
    means = [figures["work_rate"].mean for name, figures in result.items() if name != "all"]
    together = result["all"]["work_rate"]
    assert together.mean == pytest.approx(np.mean(means))
    assert together.low < min(means) and together.high > max(means)
    trainings = {row["policy"]: row["trainings"] for row in result.to_dict()["results"]}
    assert trainings["all"] == 3


def test_a_policy_is_not_scored_on_the_tasks_that_it_was_trained_on():
    scenario = skedge.Scenario("pool", {"agents.dqn.episodes": 2}, trace=poisson_trace(2000))
    policy = skedge.train(scenario, "dqn", holdout=0.1)
    assert skedge.compare(scenario, [policy], holdout=0.1)["dqn"]["tasks"].mean == 200
    for entrant in policy, ["random", policy]:
        with pytest.raises(ValueError, match="trained on the first 1800"):
            skedge.compare(scenario, [entrant])
    policy.save("seen.safetensors")
    with pytest.raises(ValueError, match="trained on the first 1800"):
        skedge.train(scenario, "dqn", start_from="seen.safetensors")
    with pytest.warns(UserWarning, match="mean_response"):
        skedge.compare("pool", [policy], overrides={**SHORT, "objective": "work_rate"})


def test_an_exception_in_a_policy_comes_out_as_it_was_raised():
    def fragile(decision):
        return 1 // (7 - decision.task)

    class Unready:
        def reset(self):
            raise OSError("no weights")

        def __call__(self, decision):
            return 0

    with pytest.raises(ZeroDivisionError) as caught:
        skedge.compare("pool", ["random", fragile], overrides=SHORT)
    assert caught.traceback[-1].name == "fragile"
    with pytest.raises(OSError, match="no weights"):
        skedge.compare("pool", [Unready()])


def test_a_decision_that_is_kept_cannot_be_read():
    kept = []
    skedge.run("pool", lambda decision: kept.append(decision) or 0, overrides=SHORT)
    for read in lambda: kept[0].held, lambda: kept[-1].work, lambda: skedge.rule("random")(kept[0]):
        with pytest.raises(RuntimeError, match="has been answered"):
            read()
    with pytest.raises(TypeError):
        skedge.Decision()
    with pytest.raises(TypeError, match=r"such as env\.decision"):
        skedge.rule("random")(np.zeros(3))


def test_a_policy_may_run_a_comparison_and_keeps_its_floating_point_mode():
    def nested(decision):
        assert np.float64(5e-324) * 2 > 0
        inner = skedge.run("pool", earliest, overrides={"workload.tasks": 3})
        return int(inner["earliest"]["tasks"].mean)

    tasks = skedge.run("pool", nested, overrides={"workload.tasks": 4}, tasks=True).tasks()
    assert tasks["node"].tolist() == ["server3"] * 4


@pytest.mark.parametrize(
    ("policies", "options", "cause"),
    [
        ([lambda decision: 0], {}, "at task 0, action 0 is masked"),
        ([lambda decision: 3], {}, "out of range"),
        ([lambda decision: -3], {}, "out of range"),
        ([lambda decision: None], {}, "not None"),
        ([lambda decision: decision.speed], {}, "not array"),
        (["earliest-finsh"], {}, "did you mean 'earliest-finish'"),
        (["random", "random"], {}, "named twice"),
        ([5], {}, "5 is no policy"),
        ([], {}, "at least one"),
        ([[]], {}, "at least one"),
        ([skedge.Entrant(earliest, kind="best")], {}, "kind is"),
        (["random"], {"seeds": 0}, "seeds must be a whole number"),
        (["random"], {"seed": -1}, "a seed is"),
        (["random"], {"holdout": 2}, "holdout"),
        (["random"], {"time_limit": -1}, "time_limit"),
    ],
)
def test_bad_policies_and_options_raise_value_error(policies, options, cause):
    with pytest.raises(ValueError, match=cause):
        skedge.compare(NARROW, policies, **options)


def test_bad_training_and_policy_files_raise_value_error(trained):
    trained.save("whole.safetensors")
    Path("cut.safetensors").write_bytes(Path("whole.safetensors").read_bytes()[:-9])
    for call, cause in [
        (lambda: skedge.load("cut.safetensors"), "cut.safetensors"),
        (lambda: skedge.train("pool", "dqm"), "did you mean 'dqn'"),
        (lambda: skedge.rule("randon"), "did you mean 'random'"),
        (lambda: skedge.rule("random").save("rule.safetensors"), "only a trained or loaded"),
        (lambda: skedge.compare(NARROW, [trained], overrides={"objective": "work_rate"}), "node"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_a_renamed_policy_scores_as_under_its_own_name():
    overrides = {**SHORT, "agents.dqn.decisions": 2000}
    names = ["dqn", "ranker-general", "random"]
    policies = {**{name: name for name in names}, **{f"../my {name}": name for name in names}}
    result = skedge.compare("pool", policies, overrides=overrides, seeds=2, train_seeds=2)
    for name in names:
        assert result[f"../my {name}"]["objective"] == result[name]["objective"]
    result.report("report.html")
    assert sorted(path.name for path in Path().iterdir()) == ["report-figures", "report.html"]
    assert len(list(Path("report-figures").glob("*-learning-loss.svg"))) == 2
    with pytest.raises(ValueError, match=r"pass what skedge\.train gives"):
        skedge.compare("pool", [["dqn", "dqn"]])


def test_labels_may_be_numbers_and_the_baseline_may_be_the_policy_itself():
    def first(decision):
        return 0

    result = skedge.compare("pool", {0: earliest, 0.5: first}, baseline=first, overrides=SHORT)
    assert list(result) == ["0", "0.5"]
    assert result["0.5"]["change"].mean == 0
    result = skedge.compare("pool", ["random"], baseline=earliest, overrides=SHORT)
    assert result.to_dict()["results"][0]["vs_best_rule"]["rule"] == "earliest"


def test_a_comparison_comes_back_from_another_process():
    result = skedge.run("pool", "random", overrides=SHORT, tasks=True)
    copy = pickle.loads(pickle.dumps(result))
    assert copy["random"]["mean_response"].mean == result["random"]["mean_response"].mean
    assert copy.to_text("latex") == result.to_text("latex")
    assert copy.to_pandas().equals(result.to_pandas())
    assert copy.tasks().equals(result.tasks())
    with pytest.raises(RuntimeError, match="write the report where"):
        copy.report("report.html")
