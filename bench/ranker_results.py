"""Trains the ranker and tunes the rules on each case, and prints them side by side.

ranker_results.py SKEDGE [CASE...]
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
DATA = Path(os.environ.get("SKEDGE_TEST_DATA", "../shared")) / "data"
TRAIN_SEEDS = int(os.environ.get("TRAIN_SEEDS", "3"))
PLAIN = ["earliest-finish", "least-wait", "shortest-queue", "weighted-shortest-queue", "min-min"]
SIZE_AWARE = ["sita", "fpi", "dice", "card"]
COST_AWARE = ["least-cost", "lyapunov", "fpi"]
TRACES = {
    "nasa": "swf/NASA-iPSC-1993-3.1-cln.swf.gz",
    "hpc2n": "swf/hpc2n.swf",
    "azure-llm": "azure_llm/AzureLLMInferenceTrace_code.csv",
    "alibaba-batch": "alibaba/batch_task_v2018.csv",
    "alibaba-gpu": "alibaba/openb_pod_list_default.csv",
    "alibaba-genai": "alibaba/genai_lora_request_trace.csv",
    "mooncake": "mooncake/conversation_trace.jsonl",
    "xdmod": "sacct/xdmod_phillips.log",
}


def changed(scenario, *settings):
    return [scenario] + [word for one in settings for word in ("--set", one)]


# Each case: the scenario with its options, and the rules to tune on it.
CASES = {
    "pool": (["pool"], SIZE_AWARE),
    "hold": (changed("pool", "agents.ranker.hold=true"), []),
    "p99": (changed("pool", "objective=p99_response"), SIZE_AWARE),
    "noisy": (changed("pool", "observe={work: noisy, work_error: 0.5}"), SIZE_AWARE),
    "unknown": (changed("pool", "observe.work=estimated"), SIZE_AWARE),
    "ps": (changed("pool", "nodes.server.discipline=ps"), SIZE_AWARE),
    "sjf": (changed("pool", "nodes.server.discipline=sjf"), SIZE_AWARE),
    **{
        f"load-{load}": (changed("pool", f"workload.load={load}"), SIZE_AWARE)
        for load in (0.5, 0.7, 0.9, 0.95)
    },
    "cloud": (["cloud"], COST_AWARE),
    "cloud-10": (changed("cloud", "workload.arrivals.rate=10"), COST_AWARE),
    **{name: ([name], COST_AWARE) for name in ("edge", "edge-single", "edge-direct")},
    **{name: ([str(EXAMPLES / f"{name}.yaml")], COST_AWARE) for name in ("energy", "outages")},
    **{name: (["pool", "--trace", str(DATA / path)], SIZE_AWARE) for name, path in TRACES.items()},
}
# Where tasks arrive together, each rule is tuned for both orders of taking them.
BATCHED = ["cloud", "cloud-10", "edge", "edge-single", "edge-direct", *TRACES]
OUTSIDE_THE_MIX = ["poisson"] + [
    str(EXAMPLES / f"{name}.yaml")
    for name in [
        "batching-gpus",
        "class-speeds",
        "cloud-tier",
        "continuous-edge",
        "links",
        "radio",
        "random-waypoint",
        "shared-queue",
        "stale-reports",
        "unlike-devices",
        "wide-tasks",
    ]
]


def skedge(*arguments):
    ran = subprocess.run([sys.argv[1], *arguments], capture_output=True, check=False)
    if ran.returncode:
        sys.exit(ran.stderr.decode())
    return ran.stdout


def trained(path, scenario, agent, seed=1):
    if not path.exists():
        options = ["--agent", agent, "--seed", str(seed), "--no-score", "-o", path]
        skedge("train", *scenario, *options)
    return str(path)


def compared(path, scenario, policies, *options):
    """Each policy's result by name, and the CPU seconds that the comparison took."""
    if not path.exists():
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        options = ["--policies", ",".join(policies), "--format", "json", *options]
        output = json.loads(skedge("compare", *scenario, *options))
        output["cpu"] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        path.write_text(json.dumps(output))
    output = json.loads(path.read_text())
    return {Path(one["policy"]).stem: one for one in output["results"]}, output["cpu"]


def value(result):
    return f"{result['objective']['mean']:.4g}"


def change(result):
    versus = result["vs_best_rule"]
    text = f"{versus['change']:+.1%}"
    if versus["ci95"]:
        text += " ({:+.1%} to {:+.1%})".format(*versus["ci95"])
    return text


def show_case(keep, name):
    scenario, rules = CASES[name]
    if "--trace" in scenario and not Path(scenario[-1]).exists():
        print(f"| {name} | skipped: no {scenario[-1]} |")
        return
    folder = keep / name
    folder.mkdir(exist_ok=True)
    orders = {"": "false", "-sorted": "true"} if name in BATCHED else {"": "false"}
    policies = [
        trained(
            folder / f"{rule}{suffix}.safetensors",
            [*scenario, "--set", f"agents.{rule}.shortest_first={order}"],
            rule,
        )
        for rule in rules
        for suffix, order in orders.items()
    ]
    rules = [Path(path).stem for path in policies]
    policies += [*PLAIN, "central-sjf", "ranker-general", "ranker"]
    options = ["--train-seeds", str(TRAIN_SEEDS)]
    options += ["--baseline", "central-sjf"] if name == "hold" else []
    results, cpu = compared(folder / f"results-{TRAIN_SEEDS}.json", scenario, policies, *options)
    ranker, metrics = results["ranker"], results["ranker"]["metrics"]
    best = Path(ranker["vs_best_rule"]["rule"]).stem
    cells = [name, value(results["earliest-finish"])]
    cells += [", ".join(f"{rule} {value(results[rule])}" for rule in rules)]
    cells += [f"{best} {value(results[best])}", value(results["ranker-general"])]
    cells += [value(ranker), change(ranker), value(results["central-sjf"])]
    cells += [f"{metrics[m]['mean']:.4g}" for m in ("mean_response", "drop_rate")]
    print("|", " | ".join([*cells, str(ranker["trainings"]), f"{cpu:.0f}"]), "|")


def show_larger_clusters(keep):
    policies = [
        trained(keep / f"pool-{seed}.safetensors", ["pool"], "ranker", seed)
        for seed in range(1, TRAIN_SEEDS + 1)
    ]
    for count in 100, 1000:
        scenario = changed("pool", f"nodes.server.count={count}")
        named = ["earliest-finish", *policies]
        results, _ = compared(keep / f"nodes-{count}-{TRAIN_SEEDS}.json", scenario, named)
        greedy = results.pop("earliest-finish")
        each = "; ".join(f"{value(one)}, {change(one)}" for one in results.values())
        print(f"{count} nodes: earliest-finish {value(greedy)}; pool policies {each}")


def show_general(keep):
    for scenario in OUTSIDE_THE_MIX:
        name, named = Path(scenario).stem, ["earliest-finish", "ranker-general"]
        results, _ = compared(keep / f"general-{name}.json", [scenario], named)
        greedy, general = (results[policy] for policy in named)
        print(f"| {name} | {value(greedy)} | {value(general)} | {change(general)} |")


def show_mixed(keep):
    """ranker-general on random scenarios of another seed than it learned from."""
    folder, ratios = keep / "mixed", []
    maker = EXAMPLES.parent / "policies" / "general" / "make_mixed.py"
    subprocess.run([sys.executable, maker, folder, "3", "200"], check=True)
    named = ["earliest-finish", "ranker-general"]
    for path in sorted(folder.glob("*.yaml")):
        results, _ = compared(path.with_suffix(".json"), [path], named, "--seeds", "3")
        greedy, general = (results[policy]["objective"]["mean"] for policy in named)
        ratios.append(general / greedy)
    print(
        f"{len(ratios)} random scenarios: {statistics.geometric_mean(ratios):.3f}x greedy; "
        f"{sum(r < 0.98 for r in ratios)} are over 2% better and "
        f"{sum(r > 1.02 for r in ratios)} over 2% worse, the worst at {max(ratios):.2f}x"
    )


def main():
    sys.stdout.reconfigure(line_buffering=True)
    others = {"larger": show_larger_clusters, "general": show_general, "mixed": show_mixed}
    print(
        "| Case | earliest-finish | Tuned rules | Best rule | ranker-general | ranker "
        "| against the best rule | central-sjf | Its mean | Its drops | Trainings | CPU s |"
    )
    with tempfile.TemporaryDirectory() as scratch:
        keep = Path(os.environ.get("KEEP", scratch))
        for name in sys.argv[2:] or [*CASES, *others]:
            if name in others:
                others[name](keep)
            else:
                show_case(keep, name)


if __name__ == "__main__":
    main()
