# A few tasks bring most of the work, and tasks come in batches.
extends: pool
workload:
  load: 0.9
  arrivals: {process: batches, every: 2 s}
  work: {distribution: lognormal, mean: 150, sigma: 2.2, max: 30000}
