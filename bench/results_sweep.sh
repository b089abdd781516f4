#!/bin/bash
# results_sweep.sh BUILD: what a sweep costs beyond its simulations, and how it uses two cores.
# Targets: under 5% of a 1,000-cell sweep outside simulation, and 1.8x on two cores.
set -eu
skedge=$(realpath "${1:-build}")/skedge
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
TIMEFORMAT='%R %U %S'

# sweep FOLDER OPTIONS...: prints the wall and CPU seconds of a sweep of three rules on ten seeds.
sweep() {
    { time "$skedge" sweep pool --policies two-choices,shortest-queue,earliest-finish \
        --out "$work/$1" "${@:2}" >/dev/null 2>&1; } 2>&1 | awk '{ print $1, $2 + $3 }'
}
thousand="--vary workload.load=0.5..0.89:0.01 --vary nodes.server.count=6..30"
hundred="--vary workload.load=0.5..0.89:0.01 --vary nodes.server.count=9,10,11"
tasks="--set workload.tasks=20000"

# With one task a run there is nothing to simulate, so all of that sweep's time is outside.
read -r bare_wall bare_cpu < <(sweep bare $thousand --set workload.tasks=1 --threads 1)
read -r wall cpu < <(sweep full $thousand $tasks --threads 1)
read -r _ again_cpu < <(sweep full $thousand $tasks --threads 1)
read -r one _ < <(sweep one $hundred $tasks --threads 1)
read -r two _ < <(sweep two $hundred $tasks --threads 2)
diff -r "$work/one" "$work/two"

awk -v kb="$(du -sk "$work/full" | cut -f1)" "BEGIN {
    print \"1,000 cells of 30 runs of 20,000 tasks, one thread, per cell:\"
    printf \"  in all: %.1f ms of CPU, %.1f ms of wall time, %.0f kB on disk\n\", $cpu, $wall, kb / 1000
    printf \"  outside simulation: %.2f ms of CPU (%.1f%%), %.2f ms of wall time (%.1f%%)\n\",
        $bare_cpu, 100 * $bare_cpu / $cpu, $bare_wall, 100 * $bare_wall / $wall
    printf \"  run again, with nothing to do: %.2f ms of CPU\n\", $again_cpu
    printf \"120 cells: two threads are %.2fx one, with the same bytes\n\", $one / $two
}"
