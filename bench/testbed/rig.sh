# Starts backends, HAProxy and skedge on loopback, and stops them when the script ends.
# Source it from bash, with the build folder as $1.
set -euo pipefail
build=$(cd "$1" && pwd)
rig=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$PATH:/usr/sbin
work=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null; wait; rm -rf "$work"' EXIT

# spawn LOG COMMAND...: runs it in the background; $! is its process.
spawn() {
    "${@:2}" >"$1" 2>&1 &
    started+=($!)
}

# await COMMAND...
await() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    tail -n 5 "$work"/*/*.log >&2
    exit 1
}

# prepare FOLDER SCENARIO: starts its backends, and sets $front and $api to the ports to use.
prepare() {
    mkdir "$1"
    spawn "$1/backends" "$build/testbed" backends "$2"
    await test -s "$1/backends"
    "$rig/configure.sh" "$build" "$1"
    read -r front api _ <"$1/ports"
}

# without_skedge FOLDER SED_SCRIPT: makes its haproxy.cfg a plain one, then edits it.
without_skedge() {
    sed -i -e '/^backend skedge/,$d' -e '/^ *log/d' -e '/skedge/d' "$1/haproxy.cfg"
    sed -i -E -e "$2" "$1/haproxy.cfg"
}

answers() {
    curl -s --noproxy '*' "http://127.0.0.1:$1" | grep "$2" >/dev/null
}

# start_skedge FOLDER YAML_LINE...
start_skedge() {
    printf '%s\n' "${@:2}" | cat - "$1/sockets.yaml" >"$1/dispatcher.yaml"
    spawn "$1/skedge.log" "$build/skedge" serve "$1/dispatcher.yaml"
    skedge_process=$!
    await answers "$api/health" ok
}

# start_haproxy FOLDER
start_haproxy() {
    spawn "$1/haproxy.log" haproxy -db -f "$1/haproxy.cfg"
    haproxy_process=$!
    await answers "$front/" server
    [ ! -e "$1/dispatcher.yaml" ] || await answers "$api/metrics" '^skedge_hears_haproxy 1'
}
