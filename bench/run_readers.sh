#!/bin/sh
# Trace readers on one thread. Targets: 100 MB/s, no slower than pandas on native CSV, and at most
# 1.2 times the time per byte on a file ten times as large.
set -eu
build=${1:-build}
cmake --build "$build" --target bench_readers >/dev/null
"${PYTHON:-python3}" "$(dirname "$0")/readers.py" "$build/bench_readers"
