# Larger batches that drain before the next.
extends: pool
nodes:
  server: {count: 7, speed: [150, 400, 700]}
workload:
  load: 0.55
  arrivals: {process: batches, every: 2 s}
  work: {distribution: exponential, mean: 150}
