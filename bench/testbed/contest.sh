# Sends the same requests through several HAProxy set-ups at once, each with backends of its own,
# and tabulates their response times beside the simulator's. Source it after rig.sh.
seed=${SEED:-1}
labels=() targets=() predictions=()

# write_pool FILE TASKS SPEED_UP DISCIPLINE WORK: the `pool` scenario, made faster.
write_pool() {
    cat >"$1" <<END
extends: pool
nodes:
  server:
    speed: [$((200 * $3)), $((300 * $3)), $((400 * $3)), $((500 * $3)), $((600 * $3))]
    discipline: $4
workload: {tasks: $2}
observe: {work: $5}
END
}

# enter LABEL SCENARIO POLICY HINT: POLICY is what the simulator runs to predict it.
enter() {
    start_haproxy "$folder"
    predictions+=("$("$build/skedge" run "$2" --policy "$3" --seed "$seed" --format json |
        awk '/"mean_response": *{/ { inside = 1 } inside && /"mean":/ && !done++ { print $2 + 0 }')")
    targets+=("${#labels[@]}=$front$4")
    labels+=("$1")
}

# haproxy_alone LABEL SCENARIO POLICY SED_SCRIPT
haproxy_alone() {
    folder=$work/${#labels[@]}
    prepare "$folder" "$2"
    without_skedge "$folder" "$4"
    enter "$1" "$2" "$3" ,hint
}

# with_skedge LABEL SCENARIO POLICY learned|proportional|none
with_skedge() {
    folder=$work/${#labels[@]}
    prepare "$folder" "$2"
    start_skedge "$folder" "scenario: $2" "policy: $3" "hints: ${4/none/learned}"
    enter "$1" "$2" "$3" "$([ "$4" = none ] || echo ,hint)"
}

# contest SCENARIO: each row is compared with the last one above it, or itself, called leastconn.
contest() {
    "$build/testbed" load "$1" "$seed" "${targets[@]}" >"$work/results"
    while read -r row figures; do
        printf '%s\t%s\t%s\n' "${labels[row]}" "${figures// /$'\t'}" "${predictions[row]}"
    done <"$work/results" | awk -F '\t' '
        BEGIN {
            printf "%-44s %9s %9s %9s %7s %12s %12s %6s\n", "", "mean ms", "p50 ms", "p99 ms",
                "failed", "vs leastconn", "simulated ms", "off by"
        }
        $1 ~ /(^|: )leastconn$/ { base = $4 }
        {
            printf "%-44s %9.1f %9.1f %9.1f %7d %11.2fx %12.1f %+5.0f%%\n", $1, 1000 * $4,
                1000 * $5, 1000 * $6, $3, $4 / base, 1000 * $7, 100 * ($7 / $4 - 1)
            failed += $3
        }
        END { exit failed > 0 }'
}
