# The same with room to spare, on other nodes.
extends: cloud
nodes:
  vm: {count: 8, speed: [250, 400, 550, 700]}
workload:
  arrivals: {rate: 3}
