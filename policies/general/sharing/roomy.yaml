# Shared cores with room to spare, and a light tail.
extends: pool
nodes:
  server: {count: 6, speed: [100, 400, 1000], discipline: ps}
workload:
  load: 0.6
  work: {distribution: exponential, mean: 150}
