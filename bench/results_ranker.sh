#!/bin/sh
# The tables of docs/ranker.md, in about fifty CPU-minutes. Traces come from $SKEDGE_TEST_DATA.
# results_ranker.sh BUILD [CASE...]; what is finished is kept in $KEEP, if that names a folder.
set -eu
build=$1
shift
exec "$PYTHON" "$(dirname "$0")/ranker_results.py" "$build/skedge" "$@"
