# The shortest first, through surges, with sizes that are known roughly.
extends: pool
nodes:
  server: {count: 6, speed: [200, 400, 800], discipline: sjf}
workload:
  load: 0.7
  arrivals: {process: bursty, burst_ratio: 5, burst_length: 10 s, calm_length: 40 s}
  work: {distribution: lognormal, mean: 150, sigma: 1}
observe: {work: noisy, work_error: 0.5}
