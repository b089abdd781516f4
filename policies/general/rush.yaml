# Sizes that are more alike, in short and violent bursts.
extends: pool
workload:
  arrivals: {process: bursty, burst_ratio: 30, burst_length: 3 s, calm_length: 20 s}
  work: {distribution: lognormal, mean: 150, sigma: 0.8}
