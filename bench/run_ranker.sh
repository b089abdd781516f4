#!/bin/sh
# The time of one decision of the ranker, from 10 to 10,000 nodes.
set -eu
cmake --build "$1" --target bench_ranker >/dev/null
"$1/bench_ranker"
