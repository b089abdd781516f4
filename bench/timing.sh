# Shared by the benchmark scripts, which set $build.

# The least CPU seconds of three runs of a command.
cpu_seconds() {
    local TIMEFORMAT='%3U %3S'
    for _ in 1 2 3; do { time "$@" >/dev/null 2>&1 || echo failed; } 2>&1; done |
        awk '/failed/ { exit 1 } NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least }'
}

# Tasks per CPU-second of `skedge run` with these arguments: the whole process, on one thread.
task_rate() {
    local tasks seconds
    tasks=$("$build/skedge" run "$@" --threads 1 --format json 2>/dev/null |
        tr -d ' \n' | sed -E 's/.*"tasks":\{"mean":([0-9.e+]+).*/\1/') || return
    seconds=$(cpu_seconds "$build/skedge" run "$@" --threads 1) || return
    awk "BEGIN { printf \"%.0f\", $tasks / $seconds }"
}

calculate() {
    awk "BEGIN { printf \"$1\", $2 }"
}
