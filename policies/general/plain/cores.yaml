# A few nodes of several cores, and tasks that take more than one.
extends: pool
nodes:
  server: {count: 6, speed: [200, 350, 500], cores: [8, 4]}
workload:
  load: 0.7
  work: {distribution: lognormal, mean: 150, sigma: 1}
  cores: {distribution: uniform, min: 1, max: 3, step: 1}
