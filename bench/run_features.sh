#!/bin/sh
# run_features.sh BUILD [PATTERN]: every policy, discipline and report through each interface.
exec "$(dirname "$0")/python.sh" features.py "$@"
