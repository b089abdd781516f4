#!/bin/sh
# run_simulator.sh BUILD [SECTION...]: the simulator against SimGrid and its targets for growth.
exec "$(dirname "$0")/python.sh" simulator.py "$@"
