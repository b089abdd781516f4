#!/bin/sh
# Sets up BUILD/venv for the Python tests and benchmarks, on $PYTHON. PyPI's PyTorch brings several
# gigabytes of GPU libraries, so if that Python has one, such as Debian's, pip is held to it and to
# the NumPy that it was built for.
set -eu
venv=$1/venv
wanted=$(dirname "$0")/../python/tests/requirements.txt
recipe=$(echo "$PYTHON" && cat "$wanted" "$0")
[ "$recipe" != "$(cat "$venv/recipe" 2>/dev/null)" ] || exit 0
echo "Setting up $venv" >&2
"$PYTHON" -c 'import torch' 2>/dev/null || "$(dirname "$0")/setup.sh" torch ||
    echo "This system has no package of PyTorch, so it comes from PyPI" >&2
"$PYTHON" -m venv --clear --system-site-packages "$venv"
"$venv/bin/pip" list --format freeze | grep -iE '^(torch|numpy)==' >"$venv/held.txt" || true
"$venv/bin/pip" install --quiet --no-compile --requirement "$wanted" --constraint "$venv/held.txt"
# It asks for a newer PyTorch than Debian 12 has, but all that the tests use runs on that one.
"$venv/bin/pip" install --quiet --no-compile --no-deps stable-baselines3==2.9.2
echo "$recipe" >"$venv/recipe"
