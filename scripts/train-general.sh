#!/bin/sh
# Rebuilds the shipped policy, in about six CPU-minutes. Build skedge again to embed it.
# Usage: scripts/train-general.sh [BUILD_FOLDER [OPTIONS of skedge train]]
set -eu
skedge=$(realpath "${1:-build}")/skedge
[ $# -eq 0 ] || shift
cd "$(dirname "$0")/../policies"

# edge has the most to learn, so it goes first alone, and then counts twice.
"$skedge" train edge -o edge.safetensors --no-score "$@" --set \
    'agents.ranker={from_general: false, effort: 120000000, generations: 300, learning_rate: 0.015}'
"$skedge" train pool edge edge general/*.yaml --from edge.safetensors \
    -o ranker-general.safetensors --no-score "$@" --set \
    'agents.ranker={effort: 330000000, learning_rate: 0.02}'
rm edge.safetensors
