# Very unequal nodes with room to spare.
extends: pool
nodes:
  server: {count: 14, speed: [50, 100, 200, 400, 1000]}
workload:
  load: 0.5
  work: {distribution: lognormal, mean: 150, sigma: 1}
