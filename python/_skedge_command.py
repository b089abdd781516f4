"""Starts the `skedge` command. It stands outside the package so that NumPy is not imported."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "skedge", "bin", "skedge")
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, ["skedge", *sys.argv[1:]])
