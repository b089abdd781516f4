#!/bin/bash
# demo-live.sh BUILD: real requests through a real HAProxy, with and without skedge.
. "$(dirname "$0")/../bench/testbed/rig.sh"
. "$rig/contest.sh"
tasks=${TASKS:-8000} policy=${POLICY:-ranker-general}

write_pool "$work/pool.yaml" "$tasks" 10 fifo exact
write_pool "$work/blind.yaml" "$tasks" 10 fifo estimated

haproxy_alone leastconn "$work/pool.yaml" shortest-queue ''
haproxy_alone roundrobin "$work/pool.yaml" round-robin 's/leastconn/roundrobin/'
with_skedge "skedge $policy, no hints" "$work/blind.yaml" "$policy" none
with_skedge "skedge $policy, size hints" "$work/pool.yaml" "$policy" proportional

echo "Sending $tasks heavy-tailed requests at load 0.8 through each HAProxy, to ten unequal backends"
echo "that serve one at a time. This takes about $((tasks / 130)) s."
contest "$work/pool.yaml"
