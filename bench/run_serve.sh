#!/bin/bash
# run_serve.sh BUILD: the API beside nginx, the delay added to a request in HAProxy, and memory.
. "$(dirname "$0")/testbed/rig.sh"
requests=${REQUESTS:-1000000} seconds=${SECONDS_EACH:-3} policy=${POLICY:-earliest-finish}

# field PROCESS FILE PROGRAM: a figure from /proc, by awk.
field() { awk "$3" "/proc/$1/$2"; }
cpu_nanoseconds() { field "$1" schedstat '{ print $1 }'; }
resident_kilobytes() { field "$1" status '/^VmRSS/ { print $2 }'; }

# Questions alternate with the ends of earlier tasks, as from a job queue.
cat >"$work/tasks.lua" <<'END'
local ring, at = {}, 0
function init()
    for i = 0, 4095 do
        local ask = string.format('{"id":"t%d","class":"c%d","hint":%d}', i, i % 20, 1 + i * 37 % 999)
        ring[2 * i] = wrk.format("POST", "/v1/decide", nil, ask)
        ring[2 * i + 1] = wrk.format("POST", "/v1/end", nil, '{"id":"t' .. (i - 40) % 4096 .. '"}')
    end
end
function request()
    at = (at + 1) % 8192
    return ring[at]
end
END

# hammer PORT PROCESS: prints requests, requests a second, and the server's CPU microseconds each.
hammer() {
    local before
    before=$(cpu_nanoseconds "$2")
    wrk -t1 -c32 -d"${seconds}s" -s "$work/tasks.lua" "http://127.0.0.1:$1" >"$work/wrk"
    ! grep -E 'Non-2xx|Socket errors' "$work/wrk" >&2 || exit 1
    awk -v cpu=$(($(cpu_nanoseconds "$2") - before)) '/requests in/ { count = $1 }
        /^Requests\/sec/ { print count, $2, cpu / 1000 / count }' "$work/wrk"
}

# Ten backends whose work takes microseconds, at 500 requests a second.
cat >"$work/quick.yaml" <<END
nodes: {server: {count: 10, speed: [2e7, 3e7, 4e7, 5e7, 6e7]}}
workload:
  tasks: $((seconds * 500))
  arrivals: {process: poisson, rate: 500}
  work: {distribution: lognormal, mean: 150, sigma: 1.5}
END

prepare "$work/api" "$work/quick.yaml"
start_skedge "$work/api" "scenario: pool" "policy: $policy"
cat >"$work/nginx.conf" <<END
daemon off; master_process off; pid $work/nginx.pid; error_log $work/nginx.log;
events {}
http {
    access_log off; keepalive_requests 100000000;
    client_body_temp_path $work; proxy_temp_path $work; fastcgi_temp_path $work;
    uwsgi_temp_path $work; scgi_temp_path $work;
    server {
        listen 127.0.0.1:$front; default_type application/json;
        return 200 '{"id":"t1234","node":"server3","advice":"server3"}';
    }
}
END
spawn "$work/nginx.out" nginx -e "$work/nginx.log" -c "$work/nginx.conf"
nginx_process=$!
await answers "$front/" server3

total=0 first_memory=
for round in $(seq 100); do
    [ "$round" -gt 3 ] || hammer "$front" $nginx_process >>"$work/nginx.rounds"
    hammer "$api" "$skedge_process" >>"$work/skedge.rounds"
    [ -z "$first_memory" ] || total=$((total + $(awk 'END { print $1 }' "$work/skedge.rounds")))
    first_memory=${first_memory:-$(resident_kilobytes "$skedge_process")}
    [ "$round" -lt 3 ] || [ $total -lt "$requests" ] || break
done
# median NAME COLUMN: of the first three rounds.
median() { head -3 "$work/$1.rounds" | cut -d' ' -f"$2" | sort -g | sed -n 2p; }
awk -v ours="$(median skedge 2)" -v theirs="$(median nginx 2)" -v our_cpu="$(median skedge 3)" \
    -v their_cpu="$(median nginx 3)" -v policy="$policy" 'BEGIN {
    printf "nginx, fixed reply: %.0f requests/s, %.1f us of CPU each\n", theirs, their_cpu
    printf "skedge API, %s: %.0f requests/s, %.1f us of CPU each\n", policy, ours, our_cpu
    printf "ratio to nginx: %.2fx by requests/s, %.2fx by CPU\n", ours / theirs, their_cpu / our_cpu
}'
echo "memory: $first_memory kB, and $(resident_kilobytes "$skedge_process") kB $total requests later"

prepare "$work/plain" "$work/quick.yaml"
without_skedge "$work/plain" ''
start_haproxy "$work/plain"
plain=$front
prepare "$work/steered" "$work/quick.yaml"
start_skedge "$work/steered" "scenario: $work/quick.yaml" "policy: $policy"
start_haproxy "$work/steered"
before=$(cpu_nanoseconds "$skedge_process")
for round in 1 2 3; do
    "$build/testbed" load "$work/quick.yaml" $round plain="$plain",hint >>"$work/plain.rounds"
    "$build/testbed" load "$work/quick.yaml" $round steered="$front",hint >>"$work/steered.rounds"
done
cpu=$(($(cpu_nanoseconds "$skedge_process") - before))
steered=$(curl -s --noproxy '*' "http://127.0.0.1:$api/metrics" | awk '/kind="steered"/ { print $2 }')
awk -v cpu=$cpu -v steered="$steered" -v p50="$(median plain 5)" -v p99="$(median plain 6)" \
    -v our_p50="$(median steered 5)" -v our_p99="$(median steered 6)" '
    { sent += $2; failed += $3 }
    END {
        printf "HAProxy alone: p50 %.3f ms, p99 %.3f ms\n", 1000 * p50, 1000 * p99
        printf "added by skedge: %.3f ms at p50, %.3f ms at p99, %.0f us of its CPU each\n",
            1000 * (our_p50 - p50), 1000 * (our_p99 - p99), cpu / 1000 / sent
        printf "of %d requests, %d failed; skedge steered %d with the warm-up\n", sent, failed, steered
    }' "$work/steered.rounds"
