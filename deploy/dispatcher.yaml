# skedge behind the HAProxy of haproxy.cfg. Paths are relative to this file.
scenario: mine.yaml      # from `skedge init`; its nodes have the names of HAProxy's servers
policy: mine.safetensors # from `skedge train`; or a rule, such as earliest-finish
mode: shadow             # then trial, then live; `systemctl reload skedge` applies a change
record: /var/lib/skedge/traffic.csv
expire: 90 s             # longer than HAProxy lets a request take
api:
  listen: 127.0.0.1:7700
haproxy:
  backend: pool
  socket: /run/haproxy/skedge.sock
  spoe: 127.0.0.1:7701
  log: 127.0.0.1:7702
