# The calm log of make_logs.py.
extends: pool
nodes:
  server: {count: 7, speed: [100, 250, 500, 800]}
workload: {trace: ../calm.csv, load: 0.35}
