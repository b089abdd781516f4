# Direct access for a minute, with time to spare.
extends: edge-direct
devices:
  device: {count: 24, speed: 3 GHz}
nodes:
  edge: {count: 3, speed: 30 GHz}
workload:
  duration: 60 s
  deadline: 2 s
