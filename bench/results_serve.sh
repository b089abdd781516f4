#!/bin/bash
# results_serve.sh BUILD: the live table of docs/deployment.md. It takes 25 minutes, mostly asleep:
# requests are long, so that a busy machine adds little to them.
. "$(dirname "$0")/testbed/rig.sh"
. "$rig/contest.sh"
tasks=${TASKS:-30000} policy=${POLICY:-ranker} speed_up=${SPEED_UP:-1}
policies=${POLICIES:-$work} # a folder, to keep the trained policies between runs

for sizes in exact estimated; do
    write_pool "$work/fifo-$sizes.yaml" "$tasks" "$speed_up" fifo $sizes
    write_pool "$work/ps-$sizes.yaml" "$tasks" "$speed_up" ps $sizes
    [ -e "$policies/fifo-$sizes.safetensors" ] ||
        "$build/skedge" train "$work/fifo-$sizes.yaml" --agent "$policy" --no-score \
            --set workload.tasks=200000 -o "$policies/fifo-$sizes.safetensors" >/dev/null
done

# Servers 0 to 4 have speeds in the ratio 2 to 6, and so have 5 to 9. `balance first` goes by id.
weighted='' fastest_first='s/leastconn/first/; s/default-server/& maxconn 1/;'
for i in $(seq 0 9); do
    weighted+="s/server server$i .*/& weight $((20 + 10 * (i % 5)))/;"
    fastest_first+="s/server server$i .*/& id $((1 + 2 * (4 - i % 5) + i / 5))/;"
done
by_hint='/balance/a http-request set-priority-class req.hdr(x-size-hint),field(1,.),div(4)'

known=$work/fifo-exact.yaml blind=$work/fifo-estimated.yaml
haproxy_alone leastconn "$known" shortest-queue ''
haproxy_alone "leastconn, weighted" "$known" weighted-shortest-queue "$weighted"
haproxy_alone "first, maxconn 1" "$known" central-fifo "$fastest_first"
haproxy_alone "first, maxconn 1, priority by hint" "$known" central-sjf "$fastest_first $by_hint"
with_skedge "skedge $policy, no hints" "$blind" "$policies/fifo-estimated.safetensors" none
with_skedge "skedge earliest-finish, learned hints" "$known" earliest-finish learned
with_skedge "skedge $policy, learned hints" "$known" "$policies/fifo-exact.safetensors" learned
with_skedge "skedge $policy, proportional hints" "$known" "$policies/fifo-exact.safetensors" \
    proportional

known=$work/ps-exact.yaml blind=$work/ps-estimated.yaml
haproxy_alone "shared CPU: leastconn" "$known" shortest-queue ''
haproxy_alone "shared CPU: leastconn, weighted" "$known" weighted-shortest-queue "$weighted"
with_skedge "shared CPU: skedge earliest-finish, no hints" "$blind" earliest-finish none
with_skedge "shared CPU: skedge earliest-finish, hints" "$known" earliest-finish learned

contest "$known"
