#!/bin/bash
# Fuzzes each parser in turn, seeded from the project's samples, and prints a line for each.
#
#     tests/fuzz/run.sh BUILD SECONDS [TARGET | TARGET:FORMAT]...
#
# With no name it takes every target, then every format. BUILD/fuzz/NAME keeps the corpus for the
# next run, the log and any input that failed; `BUILD/fuzz_TARGET INPUT` repeats a failure, with
# SKEDGE_FUZZ_FORMAT set to the format.
set -euo pipefail
shopt -s nullglob
root=$(realpath "$(dirname "$0")/../..")
samples=$root/tests/fuzz/samples
build=$(realpath "$1")
seconds=$2
shift 2

all_names() {
    basename -s .c "$root"/tests/fuzz/fuzz_*.c | cut -c6-
    sed -n 's/^    {"\([a-z0-9-]*\)", .*/trace:\1/p' "$root/src/input/trace/layouts.c"
    echo trace:{jsonl,mapped} topology:{gml,graphml,raycloudsim,positions}
}

# seed TARGET FORMAT: fills ./corpus.
seed() {
    local kept=$root/tests/learn/version-1 sweep=$root/tests/cli/version-1/sweep files=()
    case $1 in
    scenario)
        cp "$root"/examples/*.{csv,gml} .
        files=("$root"/{scenarios,examples,policies/general/*}/*.yaml "$kept"/*.yaml) ;;
    config) files=("$root"/{deploy,examples}/dispatcher.yaml) ;;
    policy) files=("$kept"/*.safetensors "$root"/policies/*.safetensors) ;;
    checkpoint) files=("$root"/tests/learn/version-*/*.checkpoint) ;;
    sweep)
        printf '%s\f%s\f%s' "$(<"$sweep/manifest.json")" "$(head -1 "$sweep/index.jsonl")" \
            "$(cat "$sweep"/cells/55/*)" >corpus/kept ;;
    topology) files=("$root"/examples/*.{gml,csv} "$samples/$1/$2"*) ;;
    trace)
        gzip -cn "$samples/trace/native.csv" >corpus/gzip
        iconv -f UTF-8 -t UTF-16 "$samples/trace/native.csv" >corpus/utf-16
        files=("$samples/$1/$2"*) ;;
    *) files=("$samples/$1"/*) ;;
    esac
    for file in "${files[@]}"; do cp "$file" "corpus/$(basename "$(dirname "$file")")-${file##*/}"; done
}

# fuzz NAME: fails on a finding.
fuzz() (
    local target=${1%%:*} format="" failed=0 TIMEFORMAT='time: %R %U %S'
    [[ $1 != *:* ]] || format=${1#*:}
    mkdir -p "$build/fuzz/${1/:/-}/corpus"
    cd "$build/fuzz/${1/:/-}"
    seed "$target" "$format"
    { time SKEDGE_FUZZ_FORMAT=$format "$build/fuzz_$target" corpus -max_total_time="$seconds" \
        -timeout="${FUZZ_TIMEOUT:-60}" -entropic_scale_per_exec_time=1 \
        -print_final_stats=1; } >log 2>&1 || failed=1
    awk -v name="$1" -v failed=$failed '
        /^#[0-9]+.* cov: / { for (i = 1; i < NF; i++) if ($i == "cov:") edges = $(i + 1) }
        /^stat::number_of_executed_units/ { runs = $2 }
        /^time: / { wall = $2; cpu = $3 + $4 }
        /Test unit written to/ && !/slow-unit/ { input = $NF }
        END { printf "%-22s %5.0f s wall %5.0f s CPU %9d runs %5d edges  %s\n", name, wall, cpu,
                     runs, edges, failed ? "FAILED " input : "no finding" }' log
    return $failed
)

status=0
for name in ${*:-$(all_names)}; do fuzz "$name" || status=1; done
exit $status
