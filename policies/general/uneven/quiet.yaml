# Mild bursts, and room to spare.
extends: pool
workload:
  load: 0.35
  arrivals: {process: bursty, burst_ratio: 3, burst_length: 5 s, calm_length: 15 s}
  work: {distribution: lognormal, mean: 150, sigma: 1}
