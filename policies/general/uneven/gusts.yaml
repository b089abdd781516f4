# Brief bursts of tasks that are much alike.
extends: pool
nodes:
  server: {count: 8, speed: [250, 400, 550]}
workload:
  load: 0.55
  arrivals: {process: bursty, burst_ratio: 60, burst_length: 1 s, calm_length: 8 s}
  work: {distribution: lognormal, mean: 150, sigma: 0.6}
