"""Compares dqn's explorations on `cloud`, paired by training seed.

explorations.py SKEDGE
"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SEEDS = range(1, 11)
T_95 = 2.262  # Student's t for nine degrees of freedom


def train(folder, seed, settings):
    """The work rate while learning, and that of the greedy policy on unseen tasks."""
    policy, curve = folder / "policy.safetensors", folder / "curve.csv"
    command = [
        sys.argv[1],
        "train",
        "cloud",
        "--agent",
        "dqn",
        "--seed",
        str(seed),
        "--no-score",
    ]
    command += ["--set", f"agents.dqn={{{settings}}}", "-o", policy, "--curve", curve]
    subprocess.run(command, check=True, capture_output=True)
    with curve.open() as rows:
        learning = 100 * statistics.mean(float(row["reward"]) for row in csv.DictReader(rows))
    command = [
        sys.argv[1],
        "compare",
        "cloud",
        "--policies",
        policy,
        "--format",
        "json",
    ]
    results = json.loads(subprocess.check_output(command))["results"]
    return learning, results[0]["metrics"]["work_rate"]["mean"]


def interval(values, sign=""):
    half = T_95 * statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):{sign}.2f} ± {half:.2f}"


def main():
    print("| explore_for | Exploration | While learning | against ε | Greedy | against ε | Worst |")
    with tempfile.TemporaryDirectory() as folder:
        for share in 0.7, 0.1:
            baseline = None
            for name in "epsilon-greedy", "ucb-boltzmann", "ucb", "boltzmann":
                settings = f"exploration: {name}, explore_for: {share}"
                scores = list(zip(*(train(Path(folder), s, settings) for s in SEEDS), strict=True))
                baseline = baseline or scores
                cells = [str(share), f"`{name}`"]
                for ours, theirs in zip(scores, baseline, strict=True):
                    changes = [a - b for a, b in zip(ours, theirs, strict=True)]
                    cells += [
                        interval(ours),
                        "" if ours is theirs else interval(changes, "+"),
                    ]
                print("| " + " | ".join(cells) + f" | {min(scores[1]):.1f} |", flush=True)


if __name__ == "__main__":
    main()
