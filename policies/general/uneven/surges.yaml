# The log of surges from make_logs.py.
extends: pool
nodes:
  server: {count: 14, speed: [100, 250, 500, 800]}
workload: {trace: ../surges.csv, load: 0.45}
