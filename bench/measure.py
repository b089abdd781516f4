"""The CPU time and peak memory of other programs, and the best of several turns."""

import os
import subprocess
import tempfile
from typing import NamedTuple

BAD_INPUT = 2


class Refused(Exception):
    """skedge does not take this input."""


class Usage(NamedTuple):
    seconds: float
    output: str


def execute(*words):
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen([str(word) for word in words], stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0), err.seek(0)
        if process.returncode:
            kind = Refused if process.returncode == BAD_INPUT else RuntimeError
            raise kind(f"{' '.join(process.args)[:300]}: {err.read()}")
        return Usage(usage.ru_utime + usage.ru_stime, out.read())


def with_peak_megabytes(*words):
    """A child's own count would start from this process's memory, so `time` stands between."""
    with tempfile.NamedTemporaryFile("r") as peak:
        usage = execute("/usr/bin/time", "-f", "%M", "-o", peak.name, *words)
        return usage, int(peak.read()) / 1000


def least_of(turns, *jobs):
    """Each job's least result. They take turns, so that a busy spell falls on all alike."""
    results = [[job() for job in jobs] for _ in range(turns)]
    return [min(column) for column in zip(*results, strict=True)]
