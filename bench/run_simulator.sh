#!/usr/bin/env bash
# CPU time per task through the command, for each rule and discipline, on small and large inputs.
set -euo pipefail
build=$1
. "$(dirname "$0")/timing.sh"

nanoseconds() {
    local rate
    rate=$(task_rate "$@") && calculate %.0f "1e9 / $rate"
}

bare=$("$build/bench_bare_loop")
echo "a bare loop of the same arithmetic as poisson under random-by-speed: $bare"

echo "ns per task on poisson: 10 nodes, 10,000 nodes, 10,000 nodes of distinct speeds"
distinct=$(awk 'BEGIN { srand(1); for (i = 0; i < 10000; i++) printf "%s%.3f", i ? "," : "[", 200 + 400 * rand() }')]
for policy in random-by-speed round-robin two-choices shortest-queue least-wait earliest-finish central-sjf ranker-general; do
    run=(poisson --policy "$policy" --set workload.tasks=400000)
    large=("${run[@]}" --set nodes.server.count=10000)
    echo "  $policy: $(nanoseconds "${run[@]}"), $(nanoseconds "${large[@]}")," \
        "$(nanoseconds "${large[@]}" --set "nodes.server.speed=$distinct")"
done

echo "ns per task under earliest-finish, on one node at loads 1.001, 1.01, 1.1 and 1000"
for discipline in fifo sjf edf ps per-sender; do
    echo "  $discipline:" $(for load in 1.001 1.01 1.1 1000; do
        nanoseconds poisson --policy earliest-finish --set workload.load=$load \
            --set "nodes.server={speed: 1, discipline: $discipline}"
        echo
    done)
done

echo "edge-direct under random, against 2,300 to 4,900 tasks/s for Tang and Wong's environment"
run=(edge-direct --policy random)
rate=$(task_rate "${run[@]}" --set workload.duration=20000)
echo "  $rate tasks/s, $(calculate %.0f "$rate / 4900")x to $(calculate %.0f "$rate / 2300")x"
echo "  ns per task: 80 devices and 10 edges" \
    "$(nanoseconds "${run[@]}" --set devices.device.count=80 --set nodes.edge.count=10 --set workload.duration=5000);" \
    "10,000 and 1,000" \
    "$(nanoseconds "${run[@]}" --set devices.device.count=10000 --set nodes.edge.count=1000 --set workload.duration=40)"

for nodes in 10 100000; do
    /usr/bin/time -f "100 million tasks on $nodes nodes: %U s, %M kB" "$build/skedge" run poisson \
        --policy random-by-speed --set workload.tasks=1e8 --set nodes.server.count=$nodes >/dev/null
done
echo "run cloud --policy random, whole process: $(cpu_seconds "$build/skedge" run cloud --policy random) s"
