# Sizes that are hardly known, on a small pool with room to spare.
extends: pool
nodes:
  server: {count: 5, speed: [150, 400, 800]}
workload: {load: 0.6}
observe: {work: noisy, work_error: 1}
