#!/usr/bin/env bash
# Tasks per CPU-second beside a tuned SimGrid program on the same cluster and workload.
set -euo pipefail
build=$1
. "$(dirname "$0")/timing.sh"
peer=${SKEDGE_TEST_DATA:-}/peers/simgrid_dispatch.cpp
if [ ! -f "$peer" ]; then
    echo "skipped: the SimGrid program is looked for in SKEDGE_TEST_DATA/peers"
    exit 0
fi
c++ -O2 -std=c++17 "$peer" -o "$build/simgrid_dispatch" -lsimgrid
c++ -O2 -std=c++17 "$(dirname "$0")/simgrid_energy.cpp" -o "$build/simgrid_energy" -lsimgrid

for nodes in 10 1000; do
    theirs=$(for _ in 1 2 3; do "$build/simgrid_dispatch" bench $nodes 300000 2>/dev/null | tail -1; done | sort -n | tail -1)
    run=(poisson --policy random-by-speed --set nodes.server.count=$nodes)
    ours=$(task_rate "${run[@]}" --set workload.tasks=10000000)
    # Without a deadline or other tasks to reorder, edf serves as fifo does, but through events.
    events=$(task_rate "${run[@]}" --set workload.tasks=3000000 --set nodes.server.discipline=edf)
    echo "$nodes nodes: SimGrid $theirs tasks/s;" \
        "skedge $ours ($(calculate %.1f "$ours / $theirs")x);" \
        "skedge through events $events ($(calculate %.1f "$events / $theirs")x)"
done
echo "SimGrid's energy case: $("$build/simgrid_energy" --log=root.thres:error)"
