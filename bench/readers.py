"""readers.py BUILD [PATTERN]: each trace reader alone, and as each interface loads a scenario."""

import json
import re
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
from interfaces import Command, Library, Python, side_by_side
from measure import execute, least_of
from trace_samples import SAMPLES, write

MEGABYTES = 1, 10


def read(build, path):
    return float(execute(build / "bench_readers", path, 3).output.split()[0])


def read_with_pandas(path):
    start = time.process_time()
    pd.read_csv(path)
    return time.process_time() - start


def time_sample(build, interfaces, folder, name):
    paths = [folder / f"{size}.trace" for size in MEGABYTES]
    for path, size in zip(paths, MEGABYTES, strict=True):
        write(path, *SAMPLES[name], size)
    small, large = least_of(2, *(partial(read, build, path) for path in paths))
    scenario = folder / "scenario.yaml"
    devices = {"n": {"count": 25}} if name == "raycloudsim" else None
    scenario.write_text(
        json.dumps({"extends": "pool", "devices": devices, "workload": {"trace": str(paths[1])}})
    )
    seconds = large, *side_by_side(interfaces, "load", scenario).values()
    line = f"{name:20}" + "".join(f"{MEGABYTES[1] / each:9.0f}" for each in seconds)
    line += f"{large / small:13.1f}x"
    if name.startswith("native") and "JSON" not in name:
        line += f"{least_of(3, partial(read_with_pandas, paths[1]))[0] / large:12.2f}x"
    print(line, flush=True)


def main(build, pattern=""):
    warnings.simplefilter("ignore")
    build = Path(build).resolve()
    command = Command(build)
    interfaces = command, Library(build), Python()
    if lacking := set(command.listed("trace-formats")) - {name.split(",")[0] for name in SAMPLES}:
        sys.exit(f"bench/trace_samples.py has no sample of {', '.join(sorted(lacking))}")
    names = "".join(f"{name:>9}" for name in ("reader", *(each.name for each in interfaces)))
    print(f"{'MB/s':20}{names}{'10x the file':>14}{'over pandas':>13}")
    with tempfile.TemporaryDirectory() as folder:
        for name in SAMPLES:
            if re.search(pattern, name):
                time_sample(build, interfaces, Path(folder), name)


if __name__ == "__main__":
    main(*sys.argv[1:])
