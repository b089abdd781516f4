#!/bin/sh
# run_readers.sh BUILD [PATTERN]: each trace reader through each interface. Targets: 100 MB/s, no
# slower than pandas on native CSV, and at most 12 times as long on a file ten times as large.
exec "$(dirname "$0")/python.sh" readers.py "$@"
