#!/bin/sh
# configure.sh BUILD FOLDER: fits the files of deploy/ to the backends listed in FOLDER/backends,
# on free loopback ports. Writes haproxy.cfg, sockets.yaml (the dispatcher's `api` and `haproxy`)
# and `ports` (HAProxy's, then the API's, SPOE's and the log's).
set -eu
deploy=$(cd "$(dirname "$0")/../../deploy" && pwd)
folder=$(cd "$2" && pwd)
"$1/testbed" ports 4 | xargs >"$folder/ports"
read -r front api spoe log <"$folder/ports"
fit() {
    sed -e "s|:8080|:$front|; s|:7700|:$api|; s|:7701|:$spoe|; s|:7702|:$log|" \
        -e "s|/run/haproxy|$folder|; s|/etc/haproxy|$folder|; s| group haproxy level| level|" "$1"
}
cp "$deploy/skedge-spoe.conf" "$folder"
fit "$deploy/dispatcher.yaml" | sed -n '/^api:/,$p' >"$folder/sockets.yaml"
fit "$deploy/haproxy.cfg" | awk -v folder="$folder" '
    /^ *(user|group) haproxy|^ *log \/dev\/log/ { next }
    /^ *server server/ {
        while ((getline <(folder "/backends")) > 0)
            print "    server " $1 " 127.0.0.1:" $2
        next
    }
    /timeout (client|server) 60s/ { $0 = "    timeout " $2 " 1h" }
    { print }
    /^defaults/ { print "    timeout queue 1h" }
    /^global/ {
        print "    stats socket " folder "/admin.sock level admin expose-fd listeners"
        print "    nbthread 1"
    }' >"$folder/haproxy.cfg"
