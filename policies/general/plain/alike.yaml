# Tasks of much the same size, with room to spare.
extends: pool
nodes:
  server: {count: 8, speed: [250, 400, 700, 900]}
workload:
  load: 0.65
  work: {distribution: lognormal, mean: 150, sigma: 0.4}
