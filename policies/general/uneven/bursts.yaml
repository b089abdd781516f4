# Heavy tails, in bursts that overload the pool.
extends: pool
workload:
  arrivals: {process: bursty, burst_ratio: 8, burst_length: 15 s, calm_length: 45 s}
