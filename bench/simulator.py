"""simulator.py BUILD [SECTION...]: whole runs of the command on one thread, in CPU time."""

import json
import os
import random
import sys
from functools import partial
from pathlib import Path

from measure import execute, least_of, with_peak_megabytes

HERE = Path(__file__).parent
TURNS = 3


def run_command(build, scenario, policy, *settings):
    options = [f"--set={setting}" for setting in settings]
    words = "run", scenario, "--policy", policy, "--threads=1", "--format=json"
    return build / "skedge", *words, *options


def nanoseconds(build, *case):
    usage = execute(*run_command(build, *case))
    tasks = json.loads(usage.output)["results"][0]["metrics"]["tasks"]["mean"]
    return 1e9 * usage.seconds / tasks


def least_nanoseconds(build, *cases, turns=TURNS):
    return least_of(turns, *(partial(nanoseconds, build, *case) for case in cases))


def poisson(policy, tasks, nodes=10, *settings):
    return "poisson", policy, f"workload.tasks={tasks}", f"nodes.server.count={nodes}", *settings


def simgrid(build):
    """poisson under random-by-speed; targets: 30x SimGrid on 10 nodes, 60x on 1,000"""
    source = Path(os.environ.get("SKEDGE_TEST_DATA", ""), "peers/simgrid_dispatch.cpp")
    if not source.exists():
        print("  skipped: the SimGrid program is looked for in SKEDGE_TEST_DATA/peers")
        return
    for path in source, HERE / "simgrid_energy.cpp":
        execute("c++", "-O2", "-std=c++17", path, "-o", build / path.stem, "-lsimgrid")

    def peer(nodes):
        """By its own count of CPU time, which leaves out its set-up."""
        return 1e9 / float(execute(build / source.stem, "bench", nodes, 300_000).output.split()[-1])

    for nodes in 10, 1000:
        ours = partial(nanoseconds, build, *poisson("random-by-speed", 10**7, nodes))
        # With no deadlines, edf serves as fifo does, but through events.
        edf = poisson("random-by-speed", 3 * 10**6, nodes, "nodes.server.discipline=edf")
        times = least_of(TURNS, partial(peer, nodes), ours, partial(nanoseconds, build, *edf))
        for name, time in zip(("SimGrid", "skedge", "skedge through events"), times, strict=True):
            print(f"  {nodes} nodes, {name}: {1e9 / time:,.0f} tasks/s ({times[0] / time:.1f}x)")
    print("  a bare loop:", execute(build / "bench_bare_loop").output.strip())
    energy = execute(build / "simgrid_energy", "--log=root.thres:error").output.strip()
    print("  SimGrid's energy case:", energy)


def nodes(build):
    """ns a task on 10 nodes, 10,000, and 10,000 of distinct speeds; target: within 10x"""
    chance = random.Random(1)
    distinct = f"nodes.server.speed={[round(chance.uniform(200, 600), 3) for _ in range(10**4)]}"
    for policy in "shortest-queue", "least-wait", "earliest-finish", "ranker-general":
        many = poisson(policy, 300_000, 10**4)
        few, *large = least_nanoseconds(build, poisson(policy, 10**6), many, (*many, distinct))
        print(f"  {policy}: {few:.0f}", *(f"{x:.0f} ({x / few:.1f}x)" for x in large), sep=", ")


def depth(build):
    """ns a task under earliest-finish on one node, up to 10,000 and a million tasks deep"""
    for discipline in "fifo", "sjf", "edf", "ps", "per-sender":
        node = f"nodes.server={{speed: 1, discipline: {discipline}}}"
        cases = [("poisson", "earliest-finish", node, f"workload.load={x}") for x in (1.01, 1000)]
        times = least_nanoseconds(build, *cases, turns=1)
        print(f"  {discipline}:", ", ".join(f"{time:.0f}" for time in times))


def growth(build):
    """ten times as much; target: at most 12x the time and the memory"""
    cases = {
        "tasks": lambda x: poisson("earliest-finish", 300_000 * x),
        "nodes": lambda x: poisson("earliest-finish", 300_000, 10**4 * x),
        "nodes, with one task": lambda x: poisson("earliest-finish", 1, 10**5 * x),
        "devices and edges": lambda x: (
            *("edge-direct", "earliest-finish", "workload.duration=5"),
            *(f"devices.device.count={1000 * x}", f"nodes.edge.count={100 * x}"),
        ),
    }
    for name, case in cases.items():
        jobs = [partial(with_peak_megabytes, *run_command(build, *case(x))) for x in (1, 10)]
        (small, less), (large, more) = least_of(TURNS, *jobs)
        print(f"  {name}: {large.seconds / small.seconds:.1f}x, {more / less:.1f}x")


def extremes(build):
    """the largest and the smallest run; targets: under 1 GB, about 10 ms"""
    for count in 10, 10**5:
        words = run_command(build, *poisson("random-by-speed", 10**8, count))
        usage, megabytes = with_peak_megabytes(*words)
        print(f"  100 million tasks on {count:,} nodes: {usage.seconds:.1f} s, {megabytes:.0f} MB")
    (least,) = least_of(10, lambda: execute(*run_command(build, "cloud", "random")).seconds)
    print(f"  run cloud --policy random, the whole process: {1000 * least:.1f} ms")


def others(build):
    """ns a task"""
    greedy, pool = "earliest-finish", "workload.tasks=100000"
    wide = "nodes.server={count: 10, speed: 1, cores: 2000}", "workload.load=1.5"
    cases = {
        "edge-direct under random": ("edge-direct", "random", "workload.duration=10000"),
        "edge": ("edge", greedy, "workload.duration=50"),
        "pool with ps nodes": ("pool", greedy, pool, "nodes.server.discipline=ps"),
        "pool with full nodes of 2,000 cores": ("pool", greedy, pool, *wide),
        "edge with reports every 10 s": ("edge", greedy, "observe.refresh=10"),
    }
    for name, time in zip(cases, least_nanoseconds(build, *cases.values()), strict=True):
        print(f"  {name}: {time:,.0f}")


def main(build, *chosen):
    for section in simgrid, nodes, depth, growth, extremes, others:
        if not chosen or section.__name__ in chosen:
            print(f"{section.__name__}: {section.__doc__}")
            section(Path(build).resolve())


if __name__ == "__main__":
    main(*sys.argv[1:])
