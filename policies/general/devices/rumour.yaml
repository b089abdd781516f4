# Direct access, with old reports.
extends: edge-direct
devices:
  device: {count: 36}
nodes:
  edge: {count: 4}
observe: {refresh: 0.5 s, delay: 100 ms, scope: device}
