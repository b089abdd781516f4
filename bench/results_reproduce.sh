#!/bin/sh
# results_reproduce.sh BUILD: the tables of docs/reproduction.md, in about four minutes of CPU time.
# EPISODES=500 makes the edge run the full one.
set -eu
"$1/skedge" reproduce cloud --out "$1/papers" --report "$1/papers/cloud.html"
"$1/skedge" reproduce edge --episodes "${EPISODES:-30}" --timing --out "$1/papers" \
    --report "$1/papers/edge.html"
