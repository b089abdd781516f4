#!/bin/sh
# The Python environments on one core, beside Gymnasium's CartPole.
exec "$(dirname "$0")/python.sh" environments.py "$@"
