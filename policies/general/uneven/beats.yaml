# Batches of about as many tasks as nodes, with a light tail.
extends: pool
workload:
  load: 0.75
  arrivals: {process: batches, every: 0.4 s}
  work: {distribution: lognormal, mean: 150, sigma: 0.8}
