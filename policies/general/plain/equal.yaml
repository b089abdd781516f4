# A few equal nodes, nearly full, with light tails.
extends: pool
nodes:
  server: {count: 4, speed: 400}
workload:
  load: 0.9
  work: {distribution: exponential, mean: 150}
