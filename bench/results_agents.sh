#!/bin/sh
# The tables of docs/agents.md. Takes about fifteen minutes of CPU.
set -eu
skedge=$1/skedge
"$PYTHON" "$(dirname "$0")/explorations.py" "$skedge"
"$skedge" compare edge --policies random,earliest-finish,wolpertinger,gru-dqn,gat-dqn \
    --train-seeds 3 --baseline gru-dqn
"$skedge" compare edge-single --policies random,earliest-finish,lstm-dqn,gru-dqn,gat-dqn \
    --train-seeds 3 --baseline gru-dqn
