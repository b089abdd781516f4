#!/bin/sh
# An update and a decision of dqn and gat-dqn on one thread, beside PyTorch and beside the same code
# on OpenBLAS. Fails if an update does not agree with PyTorch's.
set -eu
build=$1
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --build "$build" --target bench_learning bench_learning_cblas >"$work/log" ||
    { cat "$work/log" >&2; exit 1; }

for agent in dqn gat-dqn; do
    ours=$("$build/bench_learning" $agent "$work/update")
    blas=$("$build/bench_learning_cblas" $agent)
    torch=$("$PYTHON" "$here/peers/torch_learning.py" "$work/update")
    "$PYTHON" - $agent "$ours" "$blas" "$torch" <<'END'
import json, sys
agent, (ours, blas, torch) = sys.argv[1], map(json.loads, sys.argv[2:])
for what in "update", "decision":
    us, on_blas, on_torch = (figures[what + "_us"] for figures in (ours, blas, torch))
    print(f"{agent} {what}: {us:.2f} us; PyTorch {on_torch:.0f} us ({on_torch / us:.0f}x); "
          f"on OpenBLAS {on_blas:.2f} us ({on_blas / us:.2f}x)")
print(f"{agent} update agrees with PyTorch to {torch['disagreement']:.1e}")
END
done
