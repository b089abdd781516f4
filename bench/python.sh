#!/bin/sh
# python.sh SCRIPT BUILD [ARGUMENT...]: runs a script of this folder with the package just built.
set -eu
script=$(dirname "$0")/$1
shift
OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="$1/python" \
    exec "$1/venv/bin/python" "$script" "$@"
