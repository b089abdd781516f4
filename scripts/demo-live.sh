#!/bin/bash
# demo-live.sh BUILD: real requests through a real HAProxy, with and without skedge.
. "$(dirname "$0")/../bench/testbed/rig.sh"
. "$rig/contest.sh"
tasks=${TASKS:-8000} policy=${POLICY:-ranker}

write_pool "$work/pool.yaml" "$tasks" 10 fifo exact
write_pool "$work/blind.yaml" "$tasks" 10 fifo estimated
for name in pool blind; do
    echo "Training $policy in the simulator, $([ $name = pool ] && echo with || echo without) sizes"
    "$build/skedge" train "$work/$name.yaml" --agent "$policy" --set workload.tasks=200000 \
        --no-score -o "$work/$name.safetensors" >/dev/null
done

haproxy_alone leastconn "$work/pool.yaml" shortest-queue ''
haproxy_alone roundrobin "$work/pool.yaml" round-robin 's/leastconn/roundrobin/'
with_skedge "skedge, no hints" "$work/blind.yaml" "$work/blind.safetensors" none
with_skedge "skedge, size hints" "$work/pool.yaml" "$work/pool.safetensors" proportional

echo "Sending $tasks heavy-tailed requests at load 0.8 through each HAProxy, to ten unequal backends"
echo "that serve one at a time. This takes about $((tasks / 130)) s."
contest "$work/pool.yaml"
