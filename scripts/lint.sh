#!/bin/sh
# Layering, format and static checks of all the code. Takes a build folder configured with
# the tests and the Python package.
set -eu
build=$1
cd "$(dirname "$0")/.."
scripts/check-layers.sh
sources=$(find src include tests bench examples python -name '*.[ch]' 2>/dev/null)
clang-format --dry-run --Werror $sources
echo "$sources" | grep '\.c$' | xargs -P "$(nproc)" -n 8 clang-tidy --quiet -p "$build" 2>&1 |
    grep -v 'warnings\? generated' >"$build/tidy.log" || true
if [ -s "$build/tidy.log" ]; then
    cat "$build/tidy.log"
    exit 1
fi
tools=$build/lint-venv
[ -x "$tools/bin/mypy" ] || { "${PYTHON:-python3}" -m venv "$tools" &&
    "$tools/bin/pip" install --quiet --no-compile --requirement python/lint-requirements.txt; }
"$tools/bin/ruff" format --check .
"$tools/bin/ruff" check .
"$tools/bin/mypy"
