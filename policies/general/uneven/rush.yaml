# Short and violent bursts, with a light tail.
extends: pool
workload:
  load: 0.7
  arrivals: {process: bursty, burst_ratio: 200, burst_length: 4 s, calm_length: 36 s}
  work: {distribution: exponential, mean: 150}
