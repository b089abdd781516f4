# Unknown sizes with a light tail.
extends: pool
nodes:
  server: {count: 6, speed: [200, 400, 800]}
workload:
  load: 0.7
  work: {distribution: exponential, mean: 150}
observe: {work: estimated}
