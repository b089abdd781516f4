# The same on a few nodes that are nearly full.
extends: cloud
nodes:
  vm: {count: 6, speed: [300, 450, 600]}
workload:
  arrivals: {rate: 6.5}
