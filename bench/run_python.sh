#!/bin/sh
# The Python environments on one core, beside Gymnasium's CartPole.
set -eu
build=$1
OPENBLAS_NUM_THREADS=1 PYTHONPATH="$build/python" "$build/venv/bin/python" "$(dirname "$0")/environments.py"
