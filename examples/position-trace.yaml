# Two buses follow recorded routes along a road with three roadside nodes.
nodes:
  roadside: {speed: 10 GHz, positions: [[0, 20], [500, 20], [1000, 20]]}
devices:
  bus: {count: 2, speed: 1 GHz}
mobility: {trace: bus-routes.csv}
network:
  access: {rate: 20 Mbit/s}
  backbone: {links: [[roadside0, roadside1], [roadside1, roadside2]], rate: 100 Mbit/s}
workload:
  duration: 2 min
  arrivals: {rate: 4}
  data: 2 Mbit
  work: {distribution: exponential, mean: 1 Gcycles}
policies: [nearest, earliest-finish]
