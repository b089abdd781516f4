"""Writes scenarios that combine traits at random, for ranker-general to learn from or be tried on.

make_mixed.py FOLDER SEED COUNT
"""

import json
import random
import sys
from pathlib import Path


def arrivals(draw):
    kind = draw.choice(["poisson", "bursty", "batches"])
    if kind == "batches":
        return {"process": kind, "every": draw.choice([0.2, 0.6, 2])}
    if kind == "bursty":
        length = draw.choice([0.5, 2, 8])
        ratio = draw.choice([4, 15, 100])
        return {
            "process": kind,
            "burst_ratio": ratio,
            "burst_length": length,
            "calm_length": 6 * length,
        }
    return {"process": kind}


def scenario(draw):
    """Tasks take 0.375 s on average, as on pool."""
    count = draw.choice([3, 5, 8, 10, 16, 24, 48, 100])
    nodes = {
        "count": count,
        "speed": draw.choice([[400], [200, 400, 600], [100, 300, 800], [300, 500]]),
        "cores": draw.choice([1, 1, 1, 1, 2, 4]) if count < 24 else 1,
        "discipline": draw.choice(["fifo", "fifo", "ps", "sjf"]),
    }
    workload = {
        "tasks": 20000,
        "load": draw.choice([0.4, 0.6, 0.7, 0.8, 0.9]),
        "arrivals": arrivals(draw),
        "work": {"distribution": "lognormal", "mean": 150, "sigma": draw.choice([0.4, 0.9, 1.5])},
    }
    observe = draw.choice(
        [{"work": "exact"}] * 3
        + [{"work": "noisy", "work_error": draw.choice([0.3, 0.7])}, {"work": "estimated"}]
        + [{"work": "exact", "refresh": draw.choice([0.3, 2])}]
    )
    whole = {"nodes": {"server": nodes}, "workload": workload, "observe": observe}
    if draw.random() < 0.3:
        whole["network"] = {"access": {"rate": "1 Gbit/s", "discipline": "parallel"}}
        workload["data"] = {
            "distribution": "exponential",
            "mean": draw.choice(["2 Mbit", "50 Mbit"]),
        }
    return whole


def family(whole):
    """A name for the set of weights that the scenario uses."""
    nodes = whole["nodes"]["server"]
    pace = "steady" if whole["workload"]["arrivals"]["process"] == "poisson" else "uneven"
    plain = nodes["cores"] == 1 and nodes["count"] <= 32 and "network" not in whole
    if nodes["discipline"] == "fifo" and not (plain and whole["observe"] == {"work": "exact"}):
        return f"{pace}-mixed"
    return f"{pace}-{nodes['discipline']}"


def main():
    folder, draw = Path(sys.argv[1]), random.Random(int(sys.argv[2]))
    folder.mkdir(exist_ok=True)
    for index in range(int(sys.argv[3])):
        whole = scenario(draw)
        (folder / f"{family(whole)}-{index:03}.yaml").write_text(json.dumps(whole))


main()
