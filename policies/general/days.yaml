# Batch jobs: sizes over many decades, and busy spells that outlast all but the largest.
extends: pool
workload:
  arrivals: {process: bursty, burst_ratio: 4, burst_length: 40 s, calm_length: 60 s}
  work: {distribution: lognormal, mean: 150, sigma: 2.2, max: 15000}
